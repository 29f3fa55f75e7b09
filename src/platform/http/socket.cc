#include "platform/http/socket.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <vector>

namespace firn::http {
namespace {

using std::chrono::steady_clock;

constexpr size_t kCopyBlockBytes = 128 << 10;
constexpr Millis kLingerTime{2000};

[[noreturn]] void FailAsLost() { Fail(Code::kIncompleteBody, "the connection was lost"); }

// Zero on a timeout.
int Poll(std::span<pollfd> watched, steady_clock::duration timeout) {
  const auto deadline = steady_clock::now() + timeout;
  while (true) {
    const auto left = std::chrono::ceil<Millis>(deadline - steady_clock::now());
    const int ready = poll(watched.data(), watched.size(), static_cast<int>(std::max<int64_t>(left.count(), 0)));
    if (ready >= 0) return ready;
    if (errno != EINTR) FailWithErrno("poll", "a connection");
  }
}

}  // namespace

Socket::Socket(int descriptor, const TlsContext& tls, Millis timeout)
    : descriptor_(descriptor),
      tls_(tls ? SSL_new(tls.get()) : nullptr, SSL_free),
      timeout_(timeout),
      patience_(timeout) {
  if (!tls) return;
  FIRN_CHECK(tls_ && SSL_set_fd(tls_.get(), descriptor) == 1);
  SSL_set_accept_state(tls_.get());  // The first read shakes hands.
}

template <typename Call>
size_t Socket::Transfer(short event, const Call& call) {
  while (true) {
    if (tls_) ERR_clear_error();
    const ssize_t count = call();
    if (count > 0) {
      patience_ = std::min(timeout_, patience_ + std::chrono::microseconds(count * 1'000'000 / 1024));
      return static_cast<size_t>(count);
    }
    if (tls_) {
      const int reason = SSL_get_error(tls_.get(), static_cast<int>(count));
      if (reason == SSL_ERROR_ZERO_RETURN) return 0;
      if (reason != SSL_ERROR_WANT_READ && reason != SSL_ERROR_WANT_WRITE) FailAsLost();
      Await(reason == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT);
    } else {
      if (count == 0) return 0;
      if (errno != EAGAIN && errno != EINTR) FailAsLost();
      Await(event);
    }
  }
}

void Socket::Await(short event) {
  std::array watched = {pollfd{descriptor_, event, 0}};
  const auto start = steady_clock::now();
  if (Poll(watched, patience_) == 0) {
    Fail(Code::kTimeout, "the connection stalled for {} s, or moved less than 1 KiB a second",
         std::chrono::duration<double>(timeout_).count());
  }
  patience_ -= std::chrono::duration_cast<std::chrono::microseconds>(steady_clock::now() - start);
}

size_t Socket::Read(std::span<char> into) {
  return Transfer(POLLIN, [&]() -> ssize_t {
    if (tls_) return SSL_read(tls_.get(), into.data(), static_cast<int>(std::min<size_t>(into.size(), INT_MAX)));
    return recv(descriptor_, into.data(), into.size(), 0);
  });
}

void Socket::WriteEncrypted(std::string_view bytes) {
  while (!bytes.empty()) {
    const int size = static_cast<int>(std::min(bytes.size(), kCopyBlockBytes));
    const size_t count = Transfer(POLLOUT, [&] { return SSL_write(tls_.get(), bytes.data(), size); });
    if (count == 0) FailAsLost();
    bytes.remove_prefix(count);
  }
}

void Socket::Write(std::span<const std::string_view> pieces) {
  if (tls_) {
    for (const std::string_view piece : pieces) WriteEncrypted(piece);
    return;
  }
  std::vector<iovec> vectors;
  for (const std::string_view piece : pieces) {
    if (!piece.empty()) vectors.push_back({const_cast<char*>(piece.data()), piece.size()});
  }
  std::span rest(vectors);
  while (!rest.empty()) {
    const msghdr message{.msg_iov = rest.data(), .msg_iovlen = std::min<size_t>(rest.size(), IOV_MAX)};
    size_t count = Transfer(POLLOUT, [&] { return sendmsg(descriptor_, &message, MSG_NOSIGNAL); });
    for (; !rest.empty() && count >= rest[0].iov_len; rest = rest.subspan(1)) count -= rest[0].iov_len;
    if (count > 0) rest[0] = {static_cast<char*>(rest[0].iov_base) + count, rest[0].iov_len - count};
  }
}

void Socket::Write(const BodySlice& slice) {
  const int file = slice.bytes->descriptor();
  if (!tls_ && file >= 0) {
    auto offset = static_cast<off_t>(slice.offset);
    for (uint64_t left = slice.length; left > 0;) {
      const size_t count = Transfer(POLLOUT, [&] { return sendfile(descriptor_, file, &offset, left); });
      if (count == 0) Fail(Code::kCorrupt, "a file ended while it was being sent");
      left -= count;
    }
    return;
  }
  RangeSource source(*slice.bytes, slice.offset, slice.length);
  std::string block(std::min<uint64_t>(slice.length, kCopyBlockBytes), '\0');
  while (const size_t count = source.Read(block)) Write(std::array{std::string_view(block.data(), count)});
}

bool Socket::AwaitInput(Millis timeout, int interrupt) {
  if (tls_ && SSL_has_pending(tls_.get()) == 1) return true;
  std::array watched = {pollfd{descriptor_, POLLIN, 0}, pollfd{interrupt, POLLIN, 0}};
  return Poll(watched, timeout) > 0 && watched[0].revents != 0;
}

void Socket::Linger() {
  if (tls_) SSL_shutdown(tls_.get());
  shutdown(descriptor_, SHUT_WR);
  const auto deadline = steady_clock::now() + kLingerTime;
  std::array watched = {pollfd{descriptor_, POLLIN, 0}};
  while (steady_clock::now() < deadline && Poll(watched, deadline - steady_clock::now()) > 0) {
    if (recv(descriptor_, nullptr, 16 << 20, MSG_TRUNC) <= 0) break;
  }
}

}  // namespace firn::http
