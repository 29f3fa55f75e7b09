#include "replication/rule.h"

#include <algorithm>

#include "catalog/state/bucket_rows.h"
#include "catalog/state/setting_rows.h"
#include "platform/base/json_writer.h"

namespace firn::replication {
namespace {

constexpr std::string_view kSetting = "replication";

Target ReadTarget(const Json& json) {
  json.AllowOnly({"destinationTableBucketARN", "metrics"});
  Target target{catalog::BucketName::FromArn(json.Get<std::string_view>("destinationTableBucketARN"))};
  if (const std::optional<Json> metrics = json.Find("metrics")) {
    metrics->AllowOnly({"status"});
    const auto status = metrics->Get<std::string_view>("status");
    if (status != "enabled" && status != "disabled") metrics->At("status").Reject("must be enabled or disabled");
    target.measured = status == "enabled";
  }
  return target;
}

}  // namespace

Rule Rule::Read(const Json& configuration) {
  configuration.AllowOnly({"role", "rules"});
  Rule rule{configuration.Get<std::string>("role")};
  const std::vector<Json> rules = configuration.At("rules").Items();
  if (rules.size() != 1) configuration.At("rules").Reject("must hold exactly one rule");
  rules.front().AllowOnly({"destinations"});
  const Json list = rules.front().At("destinations");
  const std::vector<Json> destinations = list.Items();
  if (destinations.empty() || destinations.size() > kMaxDestinations) {
    list.Reject(fmt::format("must hold 1 to {} destinations", kMaxDestinations));
  }
  for (const Json& destination : destinations) {
    Target target = ReadTarget(destination);
    if (std::ranges::count(rule.targets, target.bucket, &Target::bucket) > 0) destination.Reject("is given twice");
    rule.targets.push_back(std::move(target));
  }
  return rule;
}

std::string Rule::Print() const {
  JsonWriter out;
  out.BeginObject().Member("role", role).BeginArray("rules").BeginObject().BeginArray("destinations");
  for (const Target& target : targets) {
    out.BeginObject().Member("destinationTableBucketARN", target.bucket.Arn());
    if (target.measured)
      out.BeginObject("metrics").Member("status", *target.measured ? "enabled" : "disabled").EndObject();
    out.EndObject();
  }
  return out.EndArray().EndObject().EndArray().EndObject().TakeText();
}

namespace rule_rows {

std::optional<Rule> Find(db::Transaction& txn, const std::string& resource_id) {
  const std::optional<std::string> stored = catalog::setting_rows::Find(txn, resource_id, kSetting);
  if (!stored) return std::nullopt;
  const JsonDocument document(*stored);
  Rule rule = Rule::Read(document.root().At("configuration"));
  rule.token = document.root().Get<std::string>("versionToken");
  return rule;
}

void Put(db::Transaction& txn, const std::string& resource_id, const Rule& rule) {
  JsonWriter out;
  out.BeginObject().Member("versionToken", rule.token).Key("configuration").Raw(rule.Print());
  catalog::setting_rows::Put(txn, resource_id, kSetting, out.EndObject().TakeText());
}

void Remove(db::Transaction& txn, const std::string& resource_id) {
  catalog::setting_rows::Remove(txn, resource_id, kSetting);
}

std::optional<Rule> InForce(db::Transaction& txn, const catalog::TableRecord& table) {
  if (table.replica_of || table.kind != catalog::Kind::kTable || table.state != catalog::State::kLive) {
    return std::nullopt;
  }
  if (std::optional<Rule> own = Find(txn, table.id.value)) return own;
  std::optional<Rule> rule = Find(txn, table.bucket_id.value);
  if (rule) rule->of_bucket = true;
  return rule;
}

bool Leads(db::Transaction& txn, const catalog::BucketName& from, const catalog::BucketName& to) {
  std::vector<catalog::BucketName> reached = {from};
  for (size_t next = 0; next < reached.size(); ++next) {
    if (reached[next] == to) return true;
    const auto bucket = catalog::bucket_rows::Find(txn, reached[next]);
    const std::optional<Rule> rule = bucket ? Find(txn, bucket->id.value) : std::nullopt;
    if (!rule) continue;
    for (const Target& target : rule->targets) {
      if (std::ranges::count(reached, target.bucket) == 0) reached.push_back(target.bucket);
    }
  }
  return false;
}

}  // namespace rule_rows
}  // namespace firn::replication
