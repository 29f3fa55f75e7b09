#include "platform/http/server.h"

#include <sys/eventfd.h>
#include <sys/socket.h>

#include "platform/base/log.h"
#include "platform/http/connection.h"

namespace firn::http {
namespace {

// Clients past the limit get a reply that says so, up to this many at a time; the rest are disconnected.
constexpr size_t kMaxBeingRefused = 256;

}  // namespace

Server::Server(Listener listener, Handler& handler, ServerOptions options)
    : listener_(std::move(listener)),
      handler_(handler),
      options_(std::move(options)),
      stop_event_(eventfd(0, EFD_CLOEXEC)) {
  if (stop_event_.get() < 0) FailWithErrno("create", "an event");
  acceptor_ = std::thread([this] { AcceptClients(); });
}

void Server::Drain(Millis grace) {
  if (stopping_.exchange(true)) return;
  eventfd_write(stop_event_.get(), 1);
  acceptor_.join();
  listener_.Close();
  std::unique_lock lock(mutex_);
  const auto all_left = [this] { return clients_.empty(); };
  if (!client_left_.wait_for(lock, grace, all_left)) {
    for (const Client& client : clients_) shutdown(client.accepted.socket.get(), SHUT_RDWR);
    client_left_.wait(lock, all_left);
  }
  lock.unlock();
  if (retired_.joinable()) retired_.join();
}

size_t Server::connections() const {
  const std::scoped_lock lock(mutex_);
  return clients_.size();
}

void Server::AcceptClients() {
  while (std::optional<Accepted> accepted = listener_.Accept(stop_event_.get())) Admit(std::move(*accepted));
}

void Server::Admit(Accepted accepted) {
  const std::scoped_lock lock(mutex_);
  if (clients_.size() >= options_.max_connections + kMaxBeingRefused) return;
  const bool overloaded = clients_.size() >= options_.max_connections && !CloseIdleConnection();
  const auto client = clients_.emplace(clients_.end(), std::move(accepted));
  try {
    client->thread = std::thread([this, client, overloaded] {
      Serve(*client, overloaded);
      Retire(client);
    });
  } catch (const std::system_error& error) {
    Log(LogLevel::kError, "cannot start a thread for a connection").With("error", error.what());
    clients_.erase(client);
  }
}

bool Server::CloseIdleConnection() {
  for (Client& client : clients_) {
    if (client.idle.exchange(false)) {
      shutdown(client.accepted.socket.get(), SHUT_RDWR);
      return true;
    }
  }
  return false;
}

void Server::Serve(Client& client, bool overloaded) {
  try {
    Socket socket(client.accepted.socket.get(), options_.tls, options_.stall_timeout);
    Connection connection(socket, handler_, client.accepted.peer, options_.tls != nullptr);
    if (!socket.AwaitInput(options_.stall_timeout, stop_event_.get())) return;
    if (overloaded) {
      connection.Refuse({Code::kBusy, fmt::format("the server is at its limit of {} connections; try again",
                                                  options_.max_connections)});
      return;
    }
    while (connection.Exchange([this] { return stopping_.load(); })) {
      if (connection.HasInput()) continue;
      client.idle = true;
      const bool ready = socket.AwaitInput(options_.idle_timeout, stop_event_.get());
      if (!client.idle.exchange(false) || !ready) return;
    }
  } catch (const std::exception& error) {
    Log(LogLevel::kInfo, "connection dropped").With("peer", client.accepted.peer).With("error", error.what());
  }
}

void Server::Retire(Clients::iterator client) {
  std::unique_lock lock(mutex_);
  std::thread previous = std::exchange(retired_, std::move(client->thread));
  clients_.erase(client);
  client_left_.notify_all();
  lock.unlock();
  if (previous.joinable()) previous.join();
}

}  // namespace firn::http
