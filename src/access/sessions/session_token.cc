#include "access/sessions/session_token.h"

#include "access/sessions/base64url.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"

namespace firn::access {
namespace {

constexpr std::string_view kPurpose = "session token";

using Texts = std::vector<std::string>;

}  // namespace

// The names are short because the token travels with every request.
std::string SealSessionToken(const Vault& vault, std::string_view key_id, const Identity& identity) {
  const SessionTerms& terms = identity.session.value();
  JsonWriter out;
  out.BeginObject().Member("key", key_id).Member("id", identity.id).Member("at", identity.warehouse);
  out.Member("from", EpochMillis(terms.issued_at)).Member("to", EpochMillis(terms.expires_at));
  out.Member("policy", terms.policy);
  const auto add = [&out](std::string_view name, const auto& value) {
    if (!value.empty()) out.Member(name, value);
  };
  add("name", terms.name);
  add("arns", terms.policy_arns);
  add("origin", terms.origin_key_id);
  add("roles", terms.origin_role_ids);
  add("provider", terms.origin_provider);
  out.BeginObject("claims");
  for (const auto& [name, values] : terms.claims) add(name, values);
  return ToBase64Url(vault.Seal(kPurpose, out.EndObject().EndObject().TakeText()));
}

std::optional<Identity> OpenSessionToken(const Vault& vault, std::string_view key_id, std::string_view token) {
  const std::optional<std::string> text = vault.Open(kPurpose, FromBase64Url(token).value_or(""));
  if (!text) return std::nullopt;
  const JsonDocument document(*text);
  const Json json = document.root();
  if (json.Get<std::string_view>("key") != key_id) return std::nullopt;
  SessionTerms terms{.name = json.GetOr<std::string>("name"),
                     .issued_at = FromEpochMillis(json.Get<int64_t>("from")),
                     .expires_at = FromEpochMillis(json.Get<int64_t>("to")),
                     .policy = json.Optional<std::string>("policy"),
                     .policy_arns = json.GetOr<Texts>("arns"),
                     .origin_key_id = json.GetOr<std::string>("origin"),
                     .origin_role_ids = json.GetOr<Texts>("roles"),
                     .origin_provider = json.GetOr<std::string>("provider")};
  for (const auto& [name, values] : json.At("claims").Members()) terms.claims.emplace(name, values.As<Texts>());
  return Identity{
      .id = json.Get<std::string>("id"), .session = std::move(terms), .warehouse = json.Optional<std::string>("at")};
}

}  // namespace firn::access
