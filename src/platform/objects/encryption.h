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

// How the objects of one bucket are to be kept. What is absent is left to the store.
struct Placement {
  std::optional<Encryption> encryption;
  bool tiered = false;
};

// Each kind of store has one. It fails with the reason if the store cannot keep objects that way.
using EncryptionCheck = std::function<void(const Encryption&)>;

}  // namespace firn::objects
