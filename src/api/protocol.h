#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "access/caller.h"
#include "platform/http/message.h"

namespace firn::api {

// What a protocol has learnt of a request so far, for the logs and the metrics.
struct Trace {
  std::string_view operation = "Unknown";
  std::string caller;
  std::shared_ptr<const access::Origin> origin;
  std::shared_ptr<access::Trail> trail;  // Null if the audit log is off.

  // For every caller, once proven: gives it the origin and the trail.
  void Identify(access::Caller& proven);
};

// Translates one wire protocol to the catalog's operations. Thread-safe.
class Protocol {
 public:
  virtual ~Protocol() = default;
  virtual std::string_view name() const = 0;
  // All that it performs, read from its route tables, by the names that it traces.
  virtual std::vector<std::string_view> Operations() const = 0;
  // May throw; the error then goes to Refuse.
  virtual http::Response Handle(const http::Request& request, Trace& trace) = 0;
  virtual http::Response Refuse(const http::Request& request, const Error& error) const = 0;
};

}  // namespace firn::api
