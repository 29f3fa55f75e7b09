#include "access/sessions/console_sessions.h"

#include <algorithm>

#include "platform/base/digest.h"
#include "platform/base/encoding.h"
#include "platform/base/error.h"
#include "platform/base/random.h"

namespace firn::access {
namespace {

std::string NewSecret() { return ToHex(RandomBytes(24)); }

// Binds a token to its row.
std::string PurposeOf(const std::string& id) { return "console session " + id; }

}  // namespace

std::string ConsoleSessions::MakeLink(const Caller& caller) {
  const std::scoped_lock lock(mutex_);
  return link_.emplace(NewSecret(), caller, clock_.Now() + kLinkLifetime).secret;
}

Caller ConsoleSessions::RedeemLink(std::string_view secret) {
  const std::scoped_lock lock(mutex_);
  if (!link_ || !SecretsEqual(secret, link_->secret) || link_->expires_at <= clock_.Now())
    Fail(Code::kBadToken, "the link has been used or has expired");
  Caller caller = std::move(link_->caller);
  link_.reset();
  return caller;
}

ConsoleSessions::Session ConsoleSessions::Begin(const Caller& caller) const {
  const BearerToken token = authenticator_.IssueToken(caller);
  const Instant now = clock_.Now();
  Session session{NewSecret(), caller, now + std::min(lifetime_, token.lifetime)};
  const std::string id = Sha256Hex(session.secret);
  const std::string sealed = ToBase64(vault_.Seal(PurposeOf(id), token.text));
  database_.Write([&](db::Transaction& txn) {
    txn.Execute("DELETE FROM console_sessions WHERE expires_at <= $1", {now});
    txn.Execute(
        "DELETE FROM console_sessions WHERE key_id = $1 AND id NOT IN "
        "(SELECT id FROM console_sessions WHERE key_id = $1 ORDER BY expires_at DESC LIMIT $2)",
        {caller.access_key_id, kMaxForOneKey - 1});
    txn.Execute("INSERT INTO console_sessions VALUES ($1, $2, $3, $4)",
                {id, caller.access_key_id, sealed, session.expires_at});
  });
  return session;
}

ConsoleSessions::Session ConsoleSessions::Find(std::string_view secret) const {
  const std::string id = Sha256Hex(secret);
  std::optional<db::Row> row = database_.Read([&](db::Transaction& txn) {
    return txn.QueryOne("SELECT token, expires_at FROM console_sessions WHERE id = $1 AND expires_at > $2",
                        {id, clock_.Now()});
  });
  const auto token = row ? vault_.Open(PurposeOf(id), FromBase64(row->Text()).value_or("")) : std::nullopt;
  if (!row || !token) Fail(Code::kBadToken, "the session has ended; sign in again");
  return {std::string(secret), authenticator_.FromToken(*token), row->Time()};
}

void ConsoleSessions::End(std::string_view secret) const {
  const std::string id = Sha256Hex(secret);
  database_.Write([&](db::Transaction& txn) { txn.Execute("DELETE FROM console_sessions WHERE id = $1", {id}); });
}

}  // namespace firn::access
