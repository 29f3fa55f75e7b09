#pragma once

#include <functional>
#include <optional>
#include <string>

namespace firn::objects {

// Encryption at rest, in S3's terms.
struct Encryption {
  std::string algorithm = "AES256";  // Or "aws:kms".
  std::optional<std::string> kms_key_arn;
};

// Each kind of store has one. It fails with the reason if the store cannot keep objects that way.
using EncryptionCheck = std::function<void(const Encryption&)>;

}  // namespace firn::objects
