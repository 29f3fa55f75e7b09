#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string_view>

#include "platform/base/clock.h"
#include "platform/http/message.h"
#include "platform/http/tls.h"

struct ssl_st;

namespace firn::http {

// A connected socket with blocking calls and optional TLS, for one thread. It does not own the descriptor.
//
// Waiting for the peer uses up patience, and each KiB moved earns a second of it back, up to the timeout. So both
// a stalled peer and one that trickles fail with kTimeout. A lost connection fails with kIncompleteBody.
class Socket final : public Source {
 public:
  Socket(int descriptor, const TlsContext& tls, Millis timeout);

  size_t Read(std::span<char> into) override;
  void Write(std::span<const std::string_view> pieces);
  void Write(const BodySlice& slice);

  // Waits for input, without using patience. False on a timeout, or when `interrupt` becomes readable first.
  bool AwaitInput(Millis timeout, int interrupt);
  void RenewPatience() { patience_ = timeout_; }

  // Ends the output, and discards input for a moment: closing with unread input would reset the connection, and the
  // peer could lose the reply.
  void Linger();

 private:
  // Repeats a non-blocking system call or TLS call until it moves bytes or meets the end.
  template <typename Call>
  size_t Transfer(short event, const Call& call);
  void Await(short event);
  void WriteEncrypted(std::string_view bytes);

  int descriptor_;
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> tls_;
  std::chrono::microseconds timeout_;
  std::chrono::microseconds patience_;
};

}  // namespace firn::http
