#include "platform/http/listener.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <memory>
#include <thread>

#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::http {
namespace {

void Enable(const Descriptor& socket, int level, int option) {
  const int on = 1;
  setsockopt(socket.get(), level, option, &on, sizeof on);
}

Address Describe(const sockaddr_storage& address, socklen_t size) {
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  getnameinfo(reinterpret_cast<const sockaddr*>(&address), size, host.data(), host.size(), port.data(), port.size(),
              NI_NUMERICHOST | NI_NUMERICSERV);
  return {host.data(), ParseInteger<uint16_t>(port.data()).value_or(0)};
}

}  // namespace

Address Address::Parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  const auto port = colon == std::string_view::npos ? std::nullopt : ParseInteger<uint16_t>(text.substr(colon + 1));
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (!port || host.empty()) Fail(Code::kInvalid, "\"{}\" is not HOST:PORT, as in 127.0.0.1:8181", text);
  return {std::string(host), *port};
}

std::string Address::ToString() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

Listener::Listener(const Address& address) : address_(address) {
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found)) {
    Fail(Code::kInvalid, "cannot listen on {}: {}", address.ToString(), gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> guard(found, freeaddrinfo);
  socket_ = Descriptor(socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  Enable(socket_, SOL_SOCKET, SO_REUSEADDR);
  sockaddr_storage bound{};
  socklen_t size = sizeof bound;
  if (bind(socket_.get(), found->ai_addr, found->ai_addrlen) != 0 || listen(socket_.get(), SOMAXCONN) != 0 ||
      getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&bound), &size) != 0) {
    FailWithErrno("listen on", address.ToString());
  }
  address_.port = Describe(bound, size).port;
}

std::optional<Accepted> Listener::Accept(int interrupt) const {
  while (true) {
    std::array watched = {pollfd{socket_.get(), POLLIN, 0}, pollfd{interrupt, POLLIN, 0}};
    poll(watched.data(), watched.size(), -1);
    if (watched[1].revents != 0) return std::nullopt;
    sockaddr_storage peer{};
    socklen_t size = sizeof peer;
    Descriptor client(accept4(socket_.get(), reinterpret_cast<sockaddr*>(&peer), &size, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (client.get() >= 0) {
      Enable(client, IPPROTO_TCP, TCP_NODELAY);
      return Accepted{std::move(client), Describe(peer, size).host};
    }
    // Out of descriptors or memory: the client stays queued until some are given back.
    if (errno != EAGAIN && errno != ECONNABORTED) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace firn::http
