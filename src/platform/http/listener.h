#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "platform/base/file.h"

namespace firn::http {

struct Address {
  std::string host;
  uint16_t port = 0;

  // Reads HOST:PORT, with brackets around an IPv6 host.
  static Address Parse(std::string_view text);
  std::string ToString() const;
};

struct Accepted {
  Descriptor socket;  // Non-blocking.
  std::string peer;
};

// A listening TCP socket.
class Listener {
 public:
  // Port 0 takes a free one.
  explicit Listener(const Address& address);

  const Address& address() const { return address_; }

  // Waits for a client. Returns nothing once `interrupt` is readable.
  std::optional<Accepted> Accept(int interrupt) const;

  // Further clients are refused by the kernel.
  void Close() { socket_ = Descriptor(); }

 private:
  Descriptor socket_;
  Address address_;
};

}  // namespace firn::http
