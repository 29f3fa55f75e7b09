#include "replication/rules.h"

#include "access/iam/pass_role.h"
#include "catalog/state/bucket_rows.h"
#include "platform/base/encoding.h"
#include "platform/base/random.h"
#include "replication/service_name.h"

namespace firn::replication {

struct Rules::Found {
  std::string arn;
  std::string id;
  catalog::BucketName bucket;
  std::optional<catalog::TableRecord> table;

  [[noreturn]] void FailAsAbsent() const {
    if (table) catalog::CheckWritable(*table);
    Fail(Code::kNoSuchEntity, "{} has no replication configuration", arn);
  }

  // A promoted table may go back to where it came from, since it takes that table's place.
  void CheckForCycles(db::Transaction& txn, const Rule& rule) const {
    const bool fails_back = table && !lineage_rows::Of(txn, table->id).history.empty();
    for (const Target& target : rule.targets) {
      if (target.bucket == bucket) Fail(Code::kInvalid, "{} cannot be its own destination", bucket.Arn());
      if (fails_back || !rule_rows::Leads(txn, target.bucket, bucket)) continue;
      Fail(Code::kInvalid, "that would be a cycle: {} replicates to {}", target.bucket.Arn(), bucket.Arn());
    }
  }

  std::vector<catalog::TableId> Tables(db::Transaction& txn) const {
    if (table) return {table->id};
    std::vector<catalog::TableId> ids;
    for (db::Row& row : txn.Query("SELECT id FROM tables WHERE bucket_id = $1 AND state = 'live'", {id})) {
      catalog::TableId covered(row.Text());
      if (!rule_rows::Find(txn, covered.value)) ids.push_back(std::move(covered));
    }
    return ids;
  }
};

Rules::Found Rules::Find(const access::Caller& caller, const Holder& holder, std::string_view verb) const {
  if (const auto* arn = std::get_if<catalog::TableArn>(&holder)) {
    const std::string action = fmt::format("s3tables:{}TableReplication", verb);
    return {arn->ToString(), arn->id.value, arn->bucket, catalog_.finder.Table(caller, *arn, {action})};
  }
  const auto& bucket = std::get<catalog::BucketName>(holder);
  const std::string action = fmt::format("s3tables:{}TableBucketReplication", verb);
  catalog_.finder.Authorize(caller, bucket, {action});
  const auto get = [&](db::Transaction& txn) { return catalog::bucket_rows::Get(txn, bucket).id.value; };
  return {bucket.Arn(), catalog_.context.database.Read(get), bucket};
}

void Rules::Change(const Found& found, const Token& token, const std::optional<Rule>& rule) const {
  catalog_.context.database.Write([&](db::Transaction& txn) {
    const std::optional<Rule> old = rule_rows::Find(txn, found.id);
    if (!old && (token || !rule)) found.FailAsAbsent();
    if (old && !token) Fail(Code::kInvalid, "{} has a replication configuration; give its versionToken", found.arn);
    if (old && old->token != token) Fail(Code::kConflict, "the version token is not that of the present configuration");
    if (rule) found.CheckForCycles(txn, *rule);
    rule ? rule_rows::Put(txn, found.id, *rule) : rule_rows::Remove(txn, found.id);
    for (const catalog::TableId& id : found.Tables(txn)) {
      if (const auto table = catalog::table_rows::FindById(txn, id)) links_.FollowRule(txn, *table);
    }
  });
  on_change_();
}

std::string Rules::Put(const access::Caller& caller, const Holder& holder, const Token& token, Rule rule) const {
  const Found found = Find(caller, holder, "Put");
  try {
    access::iam::CheckPassRole(catalog_.context.database, catalog_.context.authorizer, caller, rule.role, kServiceName,
                               found.arn);
  } catch (const Error& error) {
    // As at AWS, the role may come later, and the status says that it is missing.
    if (error.code() != Code::kNoSuchEntity) throw;
  }
  if (found.table) catalog::CheckWritable(*found.table);
  rule.token = ToHex(RandomBytes(10));
  Change(found, token, rule);
  return rule.token;
}

Rule Rules::Get(const access::Caller& caller, const Holder& holder) const {
  const Found found = Find(caller, holder, "Get");
  auto rule = catalog_.context.database.Read([&](db::Transaction& txn) { return rule_rows::Find(txn, found.id); });
  if (!rule) found.FailAsAbsent();
  return std::move(*rule);
}

void Rules::Delete(const access::Caller& caller, const Holder& holder, const Token& token) const {
  Change(Find(caller, holder, "Delete"), token, std::nullopt);
}

}  // namespace firn::replication
