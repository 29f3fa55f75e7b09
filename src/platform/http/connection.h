#pragma once

#include <functional>
#include <string>

#include "platform/http/buffered_source.h"
#include "platform/http/handler.h"
#include "platform/http/socket.h"

namespace firn::http {

// The exchanges on one HTTP/1.1 connection.
class Connection {
 public:
  Connection(Socket& socket, Handler& handler, std::string peer, bool secure)
      : socket_(socket), input_(socket), handler_(handler), peer_(std::move(peer)), secure_(secure) {}

  // Whether a further request has arrived already.
  bool HasInput() const { return !input_.buffered().empty(); }

  // Reads one request and answers it. `stopping` is asked after the handler, so that a draining server says goodbye
  // in the reply. Returns whether the connection can carry another; throws if the reply cannot be sent.
  bool Exchange(const std::function<bool()>& stopping);

  // Reads one request and turns it away.
  void Refuse(const Error& error);

 private:
  Request NewRequest() const;
  void Send(const Request& request, const Response& response, bool keep_alive);

  Socket& socket_;
  BufferedSource input_;
  Handler& handler_;
  std::string peer_;
  bool secure_;
};

}  // namespace firn::http
