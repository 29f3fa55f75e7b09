#pragma once

#include "platform/http/message.h"

namespace firn::http {

// Called from many threads at once. Neither method throws.
class Handler {
 public:
  virtual ~Handler() = default;
  virtual Response Handle(const Request& request) = 0;
  // Answers a request that could not be read or taken on. It may be partly filled in, and has no body.
  virtual Response Refuse(const Request& request, const Error& error) = 0;
};

}  // namespace firn::http
