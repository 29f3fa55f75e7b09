#pragma once

#include <string>
#include <string_view>

#include "platform/http/message.h"

namespace firn::api {

// What a protocol has learnt of a request so far, for the log and the metrics.
struct Trace {
  std::string_view operation = "Unknown";
  std::string caller;
};

// Translates one wire protocol to the catalog's operations. Thread-safe.
class Protocol {
 public:
  virtual ~Protocol() = default;
  virtual std::string_view name() const = 0;
  // May throw; the error then goes to Refuse.
  virtual http::Response Handle(const http::Request& request, Trace& trace) = 0;
  virtual http::Response Refuse(const http::Request& request, const Error& error) const = 0;
};

}  // namespace firn::api
