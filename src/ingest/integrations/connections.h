#pragma once

#include <string>
#include <vector>

#include "ingest/context.h"
#include "platform/base/json.h"

namespace firn::ingest {

// How to reach a PostgreSQL database.
struct Login {
  std::string host;
  std::string port;
  std::string database;
  std::string user;
  std::string password;
  bool verifies_tls = false;
};

struct Connection {
  std::string name;
  std::string type;
  std::optional<std::string> description;
  StringMap properties;  // Without the password.
  Instant created_at;
  Instant updated_at;
};

// Glue's connections, of which Firn has those to PostgreSQL. Each operation takes its caller. Thread-safe.
class Connections {
 public:
  explicit Connections(const Context& context) : context_(context) {}

  // `input` is Glue's ConnectionInput. An update replaces all of it.
  void Put(const access::Caller& caller, const Json& input, bool is_new) const;
  Connection Get(const access::Caller& caller, const std::string& name) const;
  std::vector<Connection> List(const access::Caller& caller) const;
  void Delete(const access::Caller& caller, const std::string& name) const;

  // For the server's own work. Fails if the operator no longer allows the host.
  Login LoginOf(const std::string& arn) const;

 private:
  std::string Authorize(const access::Caller& caller, std::string_view action, const std::string& name) const;

  Context context_;
};

}  // namespace firn::ingest
