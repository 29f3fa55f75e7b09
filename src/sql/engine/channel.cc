#include "sql/engine/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <climits>

namespace firn::sql {
namespace {

struct Head {
  MessageKind kind;
  uint64_t bytes;
};

}  // namespace

bool Channel::Send(MessageKind kind, std::string_view content, Deadline deadline) const {
  const Head head{kind, content.size()};
  return Write({reinterpret_cast<const char*>(&head), sizeof head}, deadline) && Write(content, deadline);
}

std::optional<Message> Channel::Receive(Deadline deadline) const {
  Head head{};
  if (!Read({reinterpret_cast<char*>(&head), sizeof head}, deadline) || head.bytes > kMaxMessageBytes) {
    return std::nullopt;
  }
  Message message{head.kind, std::string(head.bytes, '\0')};
  if (!Read(message.content, deadline)) return std::nullopt;
  return message;
}

void Channel::Shut() const { shutdown(socket_.get(), SHUT_RDWR); }

bool Channel::ClosesWithin(std::chrono::milliseconds time) const {
  pollfd watched{.fd = socket_.get(), .events = POLLRDHUP};
  return poll(&watched, 1, static_cast<int>(time.count())) > 0;
}

bool Channel::Await(int16_t events, Deadline deadline) const {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now()).count();
  pollfd watched{.fd = socket_.get(), .events = events};
  return left > 0 && (poll(&watched, 1, static_cast<int>(std::min<int64_t>(left, INT_MAX))) >= 0 || errno == EINTR);
}

bool Channel::Write(std::string_view bytes, Deadline deadline) const {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes.remove_prefix(static_cast<size_t>(sent));
    } else if (errno != EAGAIN || !Await(POLLOUT, deadline)) {
      return false;
    }
  }
  return true;
}

bool Channel::Read(std::span<char> into, Deadline deadline) const {
  while (!into.empty()) {
    const ssize_t got = recv(socket_.get(), into.data(), into.size(), MSG_DONTWAIT);
    if (got > 0) {
      into = into.subspan(static_cast<size_t>(got));
    } else if (got == 0 || errno != EAGAIN || !Await(POLLIN, deadline)) {
      return false;
    }
  }
  return true;
}

}  // namespace firn::sql
