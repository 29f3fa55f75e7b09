#include "sql/executions/workgroups.h"

#include <algorithm>

#include "access/policy/request_keys.h"
#include "catalog/state/tag_rows.h"
#include "platform/aws/arn.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"

namespace firn::sql {
namespace {

constexpr std::string_view kResourcePrefix = "workgroup/";

WorkGroup ReadRow(db::Row& row) {
  WorkGroup group{.name = WorkGroupName::FromArn(row.Text()), .created_at = row.Time()};
  const JsonDocument document(row.Text());
  const Json settings = document.root();
  group.description = settings.Optional<std::string>("description");
  group.enabled = settings.Get<bool>("enabled");
  group.output = OutputSettings::Read(settings);
  group.enforced = settings.Get<bool>("enforced");
  group.managed_results = settings.Get<bool>("managed-results");
  group.max_bytes_scanned = settings.Optional<int64_t>("max-bytes-scanned");
  group.engine_version = settings.Get<std::string>("engine-version");
  return group;
}

void Store(db::Transaction& txn, const WorkGroup& group) {
  if (group.managed_results && group.output.location) {
    Fail(Code::kInvalid, "a workgroup cannot have both managed query results and an OutputLocation");
  }
  JsonWriter out;
  out.BeginObject().Member("description", group.description).Member("enabled", group.enabled);
  group.output.WriteMembers(out);
  out.Member("enforced", group.enforced).Member("managed-results", group.managed_results);
  out.Member("max-bytes-scanned", group.max_bytes_scanned).Member("engine-version", group.engine_version);
  txn.Execute("INSERT INTO workgroups VALUES ($1, $2, $3) ON CONFLICT (arn) DO UPDATE SET settings = $3",
              {group.name.Arn(), group.created_at, out.EndObject().TakeText()});
}

std::optional<WorkGroup> Find(db::Transaction& txn, const WorkGroupName& name) {
  auto row = txn.QueryOne("SELECT arn, created_at, settings FROM workgroups WHERE arn = $1", {name.Arn()});
  if (row) return ReadRow(*row);
  return name.name == kPrimaryWorkGroup ? std::optional(WorkGroup{name}) : std::nullopt;
}

// Those of a region whose names come after `after.name`, in order.
std::vector<WorkGroup> ListAfter(db::Transaction& txn, const WorkGroupName& after, size_t limit) {
  std::vector<WorkGroup> groups;
  for (db::Row& row :
       txn.Query("SELECT arn, created_at, settings FROM workgroups WHERE arn > $1 AND arn < $2 ORDER BY arn LIMIT $3",
                 {after.Arn(), WorkGroupName{after.account, after.region, "~"}.Arn(), limit})) {
    groups.push_back(ReadRow(row));
  }
  const auto place = std::ranges::find_if(groups, [](const auto& one) { return one.name.name >= kPrimaryWorkGroup; });
  if (after.name < kPrimaryWorkGroup && (place == groups.end() || place->name.name != kPrimaryWorkGroup)) {
    groups.insert(place, WorkGroup{{after.account, after.region, std::string(kPrimaryWorkGroup)}});
  }
  groups.resize(std::min(groups.size(), limit));
  return groups;
}

int64_t CountBeside(db::Transaction& txn, const WorkGroupName& name) {
  const std::string prefix = WorkGroupName{name.account, name.region}.Arn();
  return txn.Query("SELECT COUNT(*) FROM workgroups WHERE arn > $1 AND arn < $2", {prefix, prefix + "~"})
      .at(0)
      .Integer();
}

}  // namespace

WorkGroupName WorkGroupName::Checked(std::string account, std::string region, std::string name) {
  if (name.empty() || name.size() > 128 || !HasOnly(AsciiLower(name), "abcdefghijklmnopqrstuvwxyz0123456789._-")) {
    Fail(Code::kInvalid, "\"{}\" is not a workgroup's name, which has 1 to 128 letters, digits, ., _ and -",
         Excerpt(name));
  }
  return {std::move(account), std::move(region), std::move(name)};
}

WorkGroupName WorkGroupName::FromArn(std::string_view arn) {
  const std::optional<aws::Arn> parsed = aws::Arn::Parse(arn);
  if (!parsed || parsed->service != "athena" || !parsed->resource.starts_with(kResourcePrefix)) {
    Fail(Code::kInvalid, "{} is not the ARN of a workgroup", Excerpt(arn));
  }
  return Checked(parsed->account, parsed->region, parsed->resource.substr(kResourcePrefix.size()));
}

std::string WorkGroupName::Arn() const {
  return aws::Arn{"athena", region, account, std::string(kResourcePrefix) + name}.ToString();
}

OutputSettings OutputSettings::Read(const Json& object) {
  return {object.Optional<std::string>("location"), object.Optional<std::string>("expected-owner"),
          object.Get<bool>("owner-has-control")};
}

void OutputSettings::WriteMembers(JsonWriter& out) const {
  out.Member("location", location).Member("expected-owner", expected_owner);
  out.Member("owner-has-control", owner_has_control);
}

WorkGroup WorkGroups::Require(db::Transaction& txn, const WorkGroupName& name) {
  std::optional<WorkGroup> group = Find(txn, name);
  if (!group) Fail(Code::kInvalid, "WorkGroup {} is not found", name.name);
  return std::move(*group);
}

WorkGroup WorkGroups::Use(const access::Caller& caller, std::string_view action, const WorkGroupName& name) const {
  context_.authorizer.Check(caller, action, name.AsResource());
  return context_.database.Read([&](db::Transaction& txn) { return Require(txn, name); });
}

void WorkGroups::Create(const access::Caller& caller, WorkGroup group, const StringMap& tags) {
  const access::Caller tagging = access::policy::SettingTags(caller, tags);
  context_.authorizer.Check(tagging, "athena:CreateWorkGroup", group.name.AsResource());
  if (!tags.empty()) context_.authorizer.Check(tagging, "athena:TagResource", group.name.AsResource());
  group.created_at = context_.clock.Now();
  context_.database.Write([&](db::Transaction& txn) {
    if (Find(txn, group.name)) Fail(Code::kAlreadyExists, "WorkGroup {} is already created", group.name.name);
    if (CountBeside(txn, group.name) >= kMaxWorkGroups) {
      Fail(Code::kInvalid, "an account has at most {} workgroups in a region", kMaxWorkGroups);
    }
    Store(txn, group);
    catalog::tag_rows::Merge(txn, group.name.Arn(), tags);
  });
}

void WorkGroups::Update(const access::Caller& caller, const WorkGroupName& name,
                        const std::function<void(WorkGroup&)>& change) {
  context_.authorizer.Check(caller, "athena:UpdateWorkGroup", name.AsResource());
  context_.database.Write([&](db::Transaction& txn) {
    WorkGroup group = Require(txn, name);
    change(group);
    Store(txn, group);
  });
}

catalog::Page<WorkGroup> WorkGroups::List(const access::Caller& caller, const std::string& region,
                                          const catalog::PageRequest& request) const {
  context_.authorizer.Check(caller, "athena:ListWorkGroups", {"*", caller.account});
  const WorkGroupName after{caller.account, region, request.After()};
  return catalog::MakePage(
      context_.database.Read([&](db::Transaction& txn) { return ListAfter(txn, after, request.limit + 1); }), request,
      [](const WorkGroup& group) { return group.name.name; });
}

StringMap WorkGroups::Tags(const access::Caller& caller, const WorkGroupName& name) const {
  Use(caller, "athena:ListTagsForResource", name);
  return context_.database.Read([&](db::Transaction& txn) { return catalog::tag_rows::Read(txn, name.Arn()); });
}

void WorkGroups::Tag(const access::Caller& caller, const WorkGroupName& name, const StringMap& tags) {
  context_.authorizer.Check(access::policy::SettingTags(caller, tags), "athena:TagResource", name.AsResource());
  context_.database.Write([&](db::Transaction& txn) {
    Require(txn, name);
    catalog::tag_rows::Merge(txn, name.Arn(), tags);
  });
}

void WorkGroups::Untag(const access::Caller& caller, const WorkGroupName& name, const std::vector<std::string>& keys) {
  Use(access::policy::RemovingTags(caller, keys), "athena:UntagResource", name);
  context_.database.Write([&](db::Transaction& txn) {
    for (const std::string& key : keys) catalog::tag_rows::Remove(txn, name.Arn(), key);
  });
}

void WorkGroups::Erase(db::Transaction& txn, const WorkGroupName& name) {
  txn.Execute("DELETE FROM workgroups WHERE arn = $1", {name.Arn()});
  txn.Execute("DELETE FROM tags WHERE resource_id = $1", {name.Arn()});
  txn.Execute("DELETE FROM prepared_statements WHERE workgroup = $1", {name.Arn()});
  txn.Execute("DELETE FROM named_queries WHERE workgroup = $1", {name.Arn()});
}

}  // namespace firn::sql
