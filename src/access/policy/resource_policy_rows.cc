#include "access/policy/resource_policy_rows.h"

#include "access/iam/principal_rows.h"
#include "access/iam/revision.h"
#include "access/policy/holders.h"
#include "platform/base/error.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"

namespace firn::access::policy::resource_policy_rows {
namespace {

void ReplaceString(std::string& json, const std::string& from, const std::string& to) {
  const std::string old_literal = JsonWriter().Value(from).TakeText();
  const std::string new_literal = JsonWriter().Value(to).TakeText();
  for (size_t at = json.find(old_literal); at != std::string::npos; at = json.find(old_literal, at + 1)) {
    json.replace(at, old_literal.size(), new_literal);
  }
}

}  // namespace

std::optional<ResourcePolicy> Find(db::Transaction& txn, std::string_view holder) {
  std::optional<db::Row> row =
      txn.QueryOne("SELECT document, pins, created_at, updated_at FROM resource_policies WHERE holder = $1", {holder});
  if (!row) return std::nullopt;
  std::string document = row->Text();
  const JsonDocument pins(row->Text());
  return ResourcePolicy{std::move(document), pins.root().As<StringMap>(), row->Time(), row->Time()};
}

std::optional<ResourcePolicy> FindToShow(db::Transaction& txn, std::string_view holder) {
  std::optional<ResourcePolicy> policy = Find(txn, holder);
  if (!policy) return std::nullopt;
  // In two rounds, since one principal may have taken another's name.
  StringMap renamed;
  for (const auto& [arn, id] : policy->pins) {
    const std::optional<iam::Entity> entity = iam::FindEntityById(txn, id);
    if (entity && entity->Arn() == arn) continue;
    ReplaceString(policy->document, arn, id);
    if (entity) renamed.emplace(id, entity->Arn());
  }
  for (const auto& [id, arn] : renamed) ReplaceString(policy->document, id, arn);
  return policy;
}

void Put(db::Transaction& txn, std::string_view holder, std::string_view document, Instant now) {
  if (document.size() > ResourcePolicy::kMaxBytes) {
    Fail(Code::kOutOfRange, "the policy has {} bytes; the limit is {}", document.size(), ResourcePolicy::kMaxBytes);
  }
  const Document parsed = Document::Parse(document, Kind::kResource);
  CheckFitsHolder(parsed, holder);
  const std::string pins = JsonWriter().Value(iam::PinPrincipals(txn, parsed.NamedPrincipals())).TakeText();
  txn.Execute(
      "INSERT INTO resource_policies VALUES ($1, $2, $3, $4, $4) ON CONFLICT (holder) DO UPDATE SET document = $2, "
      "pins = $3, updated_at = $4",
      {holder, document, pins, now});
  iam::RaiseRevision(txn);
}

void Remove(db::Transaction& txn, std::string_view holder) {
  if (txn.Execute("DELETE FROM resource_policies WHERE holder = $1", {holder}) > 0) iam::RaiseRevision(txn);
}

}  // namespace firn::access::policy::resource_policy_rows
