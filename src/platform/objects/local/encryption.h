#pragma once

#include "platform/base/error.h"
#include "platform/objects/encryption.h"

namespace firn::objects {

// Files on local disk are written as they come, so AES256 stands for the volume's own encryption.
inline void CheckLocalEncryption(const Encryption& encryption) {
  if (encryption.algorithm == "AES256") return;
  Fail(Code::kInvalid,
       "the sseAlgorithm {} needs a key service, and this server keeps tables on local disk; "
       "use AES256 on an encrypted volume",
       encryption.algorithm);
}

}  // namespace firn::objects
