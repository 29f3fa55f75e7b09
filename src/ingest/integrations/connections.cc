#include "ingest/integrations/connections.h"

#include "access/secret_rows.h"
#include "ingest/integrations/integration.h"
#include "platform/base/encoding.h"

namespace firn::ingest {
namespace {

constexpr size_t kMaxConnections = 1000;
constexpr size_t kMaxPropertyBytes = 2048;

std::string Property(const StringMap& properties, std::string_view name, std::string_view fallback = {}) {
  const auto found = properties.find(name);
  return std::string(found == properties.end() ? fallback : found->second);
}

void ReadUrl(std::string_view url, Login& login) {
  if (!ConsumePrefix(url, "jdbc:postgresql://") || url.find_first_of("?;@") != std::string_view::npos) {
    Fail(Code::kInvalid, "JDBC_CONNECTION_URL must be jdbc:postgresql://HOST[:PORT]/DATABASE, without parameters");
  }
  const auto [address, database] = SplitOnce(url, '/');
  const size_t colon = address.ends_with(']') ? std::string_view::npos : address.rfind(':');
  login.host = address.substr(0, colon);
  if (colon != std::string_view::npos) login.port = address.substr(colon + 1);
  login.database = PercentDecode(database).value_or("");
}

Login LoginFrom(const StringMap& properties, const Options& options) {
  Login login{Property(properties, "HOST"), Property(properties, "PORT", "5432"), Property(properties, "DATABASE"),
              Property(properties, "USERNAME")};
  if (properties.contains("JDBC_CONNECTION_URL")) ReadUrl(Property(properties, "JDBC_CONNECTION_URL"), login);
  const std::string tls = AsciiLower(Property(properties, "JDBC_ENFORCE_SSL", "false"));
  if (tls != "true" && tls != "false") Fail(Code::kInvalid, "JDBC_ENFORCE_SSL must be true or false");
  login.verifies_tls = tls == "true";
  if (login.host.empty() || login.database.empty() || login.user.empty()) {
    Fail(Code::kInvalid, "a connection needs USERNAME, and HOST and DATABASE or else JDBC_CONNECTION_URL");
  }
  const std::string address = AsciiLower(login.host + ":" + login.port);
  if (std::ranges::count(options.postgres_hosts, address) == 0) {
    Fail(Code::kInvalid, "the operator has not allowed {}; see the setting postgres-hosts", Excerpt(address));
  }
  if (login.host.starts_with('[')) login.host = login.host.substr(1, login.host.size() - 2);
  return login;
}

StringMap ReadProperties(const Json& input) {
  const Json given = input.At("ConnectionProperties");
  given.AllowOnly({"HOST", "PORT", "DATABASE", "JDBC_CONNECTION_URL", "JDBC_ENFORCE_SSL", "USERNAME", "PASSWORD"});
  auto properties = given.As<StringMap>();
  if (const auto authentication = input.Find("AuthenticationConfiguration")) {
    authentication->AllowOnly({"AuthenticationType", "BasicAuthenticationCredentials"});
    if (authentication->GetOr<std::string_view>("AuthenticationType", "BASIC") != "BASIC") {
      authentication->At("AuthenticationType").Reject("must be BASIC");
    }
    const Json basic = authentication->At("BasicAuthenticationCredentials");
    properties["USERNAME"] = basic.Get<std::string>("Username");
    properties["PASSWORD"] = basic.GetOr<std::string>("Password");
  }
  for (const auto& [name, value] : properties) {
    if (value.size() > kMaxPropertyBytes || value.find('\0') != std::string::npos) {
      Fail(Code::kInvalid, "{} may have {} bytes, none of them zero", name, kMaxPropertyBytes);
    }
  }
  return properties;
}

std::vector<Connection> Select(db::Transaction& txn, const std::string& first, const std::string& last) {
  std::vector<Connection> connections;
  for (db::Row& row :
       txn.Query("SELECT details FROM connections WHERE arn >= $1 AND arn <= $2 ORDER BY arn", {first, last})) {
    const JsonDocument document(row.Text());
    const Json json = document.root();
    connections.push_back({json.Get<std::string>("name"), json.Get<std::string>("type"),
                           json.Optional<std::string>("description"), json.Get<StringMap>("properties"),
                           FromEpochMillis(json.Get<int64_t>("created_ms")),
                           FromEpochMillis(json.Get<int64_t>("updated_ms"))});
  }
  return connections;
}

std::vector<Connection> SelectAll(db::Transaction& txn, const access::Caller& caller) {
  const std::string scope = ScopeOf(caller, "glue");
  return Select(txn, scope, scope + "~");
}

Connection Require(db::Transaction& txn, const std::string& arn) {
  std::vector<Connection> found = Select(txn, arn, arn);
  if (found.empty()) Fail(Code::kNoSuchEntity, "the connection {} does not exist", Excerpt(arn));
  return std::move(found.front());
}

}  // namespace

std::string Connections::Authorize(const access::Caller& caller, std::string_view action,
                                   const std::string& name) const {
  std::string arn = ScopeOf(caller, "glue") + "connection/" + name;
  context_.Check(caller, action, arn);
  return arn;
}

void Connections::Put(const access::Caller& caller, const Json& input, bool is_new) const {
  constexpr size_t kMaxNameBytes = 255;
  input.AllowOnly({"Name", "Description", "ConnectionType", "ConnectionProperties", "AuthenticationConfiguration"});
  const auto name = input.Get<std::string>("Name");
  if (name.empty() || name.size() > kMaxNameBytes) input.At("Name").Reject("must have 1 to 255 bytes");
  const std::string arn = Authorize(caller, is_new ? "glue:CreateConnection" : "glue:UpdateConnection", name);
  const auto type = input.Get<std::string>("ConnectionType");
  if (type != "POSTGRESQL" && type != "JDBC") input.At("ConnectionType").Reject("must be POSTGRESQL or JDBC");
  const auto description = input.Optional<std::string>("Description");
  if (description.value_or("").size() > kMaxPropertyBytes) input.At("Description").Reject("is too long");
  StringMap properties = ReadProperties(input);
  LoginFrom(properties, context_.options);
  const std::string password = Property(properties, "PASSWORD");
  properties.erase("PASSWORD");

  const Instant now = context_.Now();
  context_.database().Write([&](db::Transaction& txn) {
    if (is_new && !Select(txn, arn, arn).empty()) Fail(Code::kAlreadyExists, "the connection {} exists already", name);
    if (is_new && SelectAll(txn, caller).size() >= kMaxConnections) {
      Fail(Code::kQuotaExceeded, "an account can have {} connections in a region", kMaxConnections);
    }
    JsonWriter out;
    out.BeginObject().Member("name", name).Member("type", type).Member("description", description);
    out.Member("created_ms", EpochMillis(is_new ? now : Require(txn, arn).created_at));
    out.Member("updated_ms", EpochMillis(now)).Member("properties", properties);
    txn.Execute("INSERT INTO connections VALUES ($1, $2) ON CONFLICT (arn) DO UPDATE SET details = $2",
                {arn, out.EndObject().TakeText()});
    access::secret_rows::Put(txn, context_.vault, arn, password);
  });
}

Connection Connections::Get(const access::Caller& caller, const std::string& name) const {
  const std::string arn = Authorize(caller, "glue:GetConnection", name);
  return context_.database().Read([&](db::Transaction& txn) { return Require(txn, arn); });
}

std::vector<Connection> Connections::List(const access::Caller& caller) const {
  Authorize(caller, "glue:GetConnections", "*");
  return context_.database().Read([&](db::Transaction& txn) { return SelectAll(txn, caller); });
}

void Connections::Delete(const access::Caller& caller, const std::string& name) const {
  const std::string arn = Authorize(caller, "glue:DeleteConnection", name);
  context_.database().Write([&](db::Transaction& txn) {
    Require(txn, arn);
    // Its slot could never be dropped.
    for (const Integration& one : integration_rows::List(txn, ScopeOf(caller, "glue"))) {
      if (one.source_arn == arn)
        Fail(Code::kInvalid, "the integration {} uses the connection; delete that first", one.arn);
    }
    txn.Execute("DELETE FROM connections WHERE arn = $1", {arn});
    access::secret_rows::Remove(txn, arn);
  });
}

Login Connections::LoginOf(const std::string& arn) const {
  return context_.database().Read([&](db::Transaction& txn) {
    Login login = LoginFrom(Require(txn, arn).properties, context_.options);
    const std::optional<std::string> password = access::secret_rows::Find(txn, context_.vault, arn);
    if (!password) Fail(Code::kInvalid, "the password of {} went with the master key; update the connection", arn);
    login.password = *password;
    return login;
  });
}

}  // namespace firn::ingest
