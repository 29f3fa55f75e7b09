#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "platform/base/text.h"

// IAM's policy language.
namespace firn::access::policy {

enum class Kind {
  kIdentity,  // Of a user, group or role: its statements name resources and no principal.
  kSession,   // The same in form; it narrows temporary keys.
  kResource,  // Its statements name principals and resources.
  kTrust,     // Of a role: its statements name principals and no resource.
};

struct Statement;

// A parsed policy. Immutable, and cheap to copy.
class Document {
 public:
  // Whoever stores a policy sets a lower limit.
  static constexpr size_t kMaxBytes = 128 << 10;

  // Fails with kMalformedPolicy, naming whatever Firn could not honour. `pins` gives, for ARNs of NamedPrincipals(),
  // the id that each had when the policy was put: such an ARN then never matches a namesake.
  static Document Parse(std::string_view text, Kind kind, const StringMap& pins = {});

  const std::vector<Statement>& statements() const { return *statements_; }

  // The ARNs of the users and roles that it names as principals, each once.
  std::vector<std::string> NamedPrincipals() const;

  // Whether it allows something to everyone, without a condition that ties the caller to fixed values.
  bool IsPublic() const;

 private:
  explicit Document(std::shared_ptr<const std::vector<Statement>> statements) : statements_(std::move(statements)) {}

  std::shared_ptr<const std::vector<Statement>> statements_;
};

}  // namespace firn::access::policy
