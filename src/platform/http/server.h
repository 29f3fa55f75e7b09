#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "platform/base/clock.h"
#include "platform/http/handler.h"
#include "platform/http/listener.h"
#include "platform/http/tls.h"

namespace firn::http {

struct ServerOptions {
  TlsContext tls;
  Millis stall_timeout{10'000};  // See Socket.
  Millis idle_timeout{300'000};  // Between requests.
  size_t max_connections = 4096;
};

// Serves each connection on a thread of its own, so a request that waits, for a lock or a slow client, holds up no
// other. The process must ignore SIGPIPE.
class Server {
 public:
  Server(Listener listener, Handler& handler, ServerOptions options);
  ~Server() { Drain(Millis(0)); }

  // Takes no more requests, lets those under way finish, and after `grace` cuts their connections.
  // No handler is running when it returns.
  void Drain(Millis grace);

  size_t connections() const;

 private:
  struct Client {
    Accepted accepted;
    std::atomic<bool> idle = false;  // Between requests. Whoever clears it decides the connection's fate.
    std::thread thread;
  };
  using Clients = std::list<Client>;

  void AcceptClients();
  void Admit(Accepted accepted);
  bool CloseIdleConnection();
  void Serve(Client& client, bool overloaded);
  void Retire(Clients::iterator client);

  Listener listener_;
  Handler& handler_;
  const ServerOptions options_;
  Descriptor stop_event_;
  std::atomic<bool> stopping_ = false;

  mutable std::mutex mutex_;
  std::condition_variable client_left_;
  Clients clients_;
  std::thread retired_;  // The last thread to finish; the next one joins it.
  std::thread acceptor_;
};

}  // namespace firn::http
