#include <array>

#include "api/athena/operations.h"
#include "catalog/catalog.h"

namespace firn::api::athena {
namespace {

using sql::WorkGroup;

constexpr int64_t kLowestScanLimit = 10'000'000;

void ReadManagedResults(const Json& managed, WorkGroup& group) {
  RefuseMembers(managed, {"EncryptionConfiguration"});
  managed.AllowOnly({"Enabled", "RemoveEncryptionConfiguration"});
  group.managed_results = managed.GetOr("Enabled", group.managed_results);
}

// The members that creating and updating share.
void ReadSettings(const Json& settings, WorkGroup& group) {
  RefuseMembers(settings, {"AdditionalConfiguration", "CustomerContentEncryptionConfiguration", "EngineConfiguration",
                           "ExecutionRole", "IdentityCenterConfiguration", "MonitoringConfiguration",
                           "QueryResultsS3AccessGrantsConfiguration", "SystemTableStatuses"});
  for (const std::string_view key :
       {"EnableMinimumEncryptionConfiguration", "PublishCloudWatchMetricsEnabled", "RequesterPaysEnabled"}) {
    if (settings.GetOr(key, false)) settings.At(key).Reject("is not implemented, and must be false");
  }
  group.enforced = settings.GetOr("EnforceWorkGroupConfiguration", group.enforced);
  if (const auto limit = settings.Find("BytesScannedCutoffPerQuery")) {
    group.max_bytes_scanned = json_rpc::BoundedInteger(*limit, kLowestScanLimit, INT64_MAX);
  }
  if (const auto version = settings.Find("EngineVersion")) {
    version->AllowOnly({"SelectedEngineVersion", "EffectiveEngineVersion"});
    if (const auto selected = version->Find("SelectedEngineVersion"))
      group.engine_version = ReadEngineVersion(*selected);
  }
}

StringMap ReadTags(const Json& body) {
  StringMap tags;
  for (const Json& tag : body.ItemsOf("Tags")) {
    tag.AllowOnly({"Key", "Value"});
    if (!tags.emplace(tag.Get<std::string>("Key"), tag.GetOr<std::string>("Value")).second) tag.Reject("repeats a key");
  }
  return tags;
}

void CreateWorkGroup(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"Name", "Configuration", "Description", "Tags"});
  WorkGroup group{
      .name = sql::WorkGroupName::Checked(call.caller.account, call.region, call.body.Get<std::string>("Name")),
      .description = OptionalText(call.body, "Description", 0, 1024),
      .enforced = true};
  if (const auto settings = call.body.Find("Configuration")) {
    ReadSettings(*settings, group);
    settings->AllowOnly({"BytesScannedCutoffPerQuery", "EnableMinimumEncryptionConfiguration",
                         "EnforceWorkGroupConfiguration", "EngineVersion", "ManagedQueryResultsConfiguration",
                         "PublishCloudWatchMetricsEnabled", "RequesterPaysEnabled", "ResultConfiguration"});
    group.output = ReadResultConfiguration(*settings);
    if (const auto managed = settings->Find("ManagedQueryResultsConfiguration")) ReadManagedResults(*managed, group);
  }
  call.executions.workgroups().Create(call.caller, std::move(group), ReadTags(call.body));
}

// Whether the updates have RemoveX, where X is the key.
bool Removes(const Json& updates, std::string_view key) {
  const bool removes = updates.GetOr(fmt::format("Remove{}", key), false);
  if (removes && updates.Find(key)) updates.At(key).Reject("is both set and removed");
  return removes;
}

void ApplyUpdates(const Json& updates, WorkGroup& group) {
  ReadSettings(updates, group);
  updates.AllowOnly({"BytesScannedCutoffPerQuery", "EnableMinimumEncryptionConfiguration",
                     "EnforceWorkGroupConfiguration", "EngineVersion", "ManagedQueryResultsConfigurationUpdates",
                     "PublishCloudWatchMetricsEnabled", "RemoveBytesScannedCutoffPerQuery",
                     "RemoveCustomerContentEncryptionConfiguration", "RequesterPaysEnabled",
                     "ResultConfigurationUpdates"});
  if (Removes(updates, "BytesScannedCutoffPerQuery")) group.max_bytes_scanned.reset();
  if (const auto managed = updates.Find("ManagedQueryResultsConfigurationUpdates")) ReadManagedResults(*managed, group);
  const std::optional<Json> output = updates.Find("ResultConfigurationUpdates");
  if (!output) return;
  ReadOutput(*output, group.output);
  output->AllowOnly({"AclConfiguration", "ExpectedBucketOwner", "OutputLocation", "RemoveAclConfiguration",
                     "RemoveEncryptionConfiguration", "RemoveExpectedBucketOwner", "RemoveOutputLocation"});
  if (Removes(*output, "OutputLocation")) group.output.location.reset();
  if (Removes(*output, "ExpectedBucketOwner")) group.output.expected_owner.reset();
  if (Removes(*output, "AclConfiguration")) group.output.owner_has_control = false;
}

std::string_view StateOf(bool enabled) { return enabled ? "ENABLED" : "DISABLED"; }

void UpdateWorkGroup(const Call& call, JsonWriter& /*out*/) {
  const Json& body = call.body;
  body.AllowOnly({"WorkGroup", "Description", "ConfigurationUpdates", "State"});
  call.executions.workgroups().Update(call.caller, call.WorkGroup(), [&](WorkGroup& group) {
    if (const auto description = OptionalText(body, "Description", 0, 1024)) group.description = description;
    if (const auto state = body.Find("State")) {
      group.enabled = state->As<std::string_view>() == StateOf(true);
      if (state->As<std::string_view>() != StateOf(group.enabled)) state->Reject("must be ENABLED or DISABLED");
    }
    if (const auto updates = body.Find("ConfigurationUpdates")) ApplyUpdates(*updates, group);
  });
}

void WriteSummary(const WorkGroup& group, JsonWriter& out) {
  out.Member("Name", group.name.name).Member("State", StateOf(group.enabled)).Member("Description", group.description);
  json_rpc::WriteTime(out, "CreationTime", group.created_at);
}

void GetWorkGroup(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"WorkGroup"});
  const WorkGroup group = call.executions.workgroups().Use(call.caller, "athena:GetWorkGroup", call.WorkGroup());
  WriteSummary(group, out.BeginObject("WorkGroup"));
  WriteResultConfiguration(group.output, out.BeginObject("Configuration"));
  out.BeginObject("ManagedQueryResultsConfiguration").Member("Enabled", group.managed_results).EndObject();
  out.Member("EnforceWorkGroupConfiguration", group.enforced);
  out.Member("BytesScannedCutoffPerQuery", group.max_bytes_scanned);
  out.Member("PublishCloudWatchMetricsEnabled", false).Member("RequesterPaysEnabled", false);
  WriteEngineVersion(group.engine_version, out.Key("EngineVersion"));
  out.EndObject().EndObject();
}

void ListWorkGroups(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"NextToken", "MaxResults"});
  const auto page = call.executions.workgroups().List(call.caller, call.region, call.Paging());
  out.BeginArray("WorkGroups");
  for (const WorkGroup& group : page.items) {
    WriteSummary(group, out.BeginObject());
    WriteEngineVersion(group.engine_version, out.Key("EngineVersion"));
    out.EndObject();
  }
  out.EndArray().Member("NextToken", page.next_token);
}

void DeleteWorkGroup(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"WorkGroup", "RecursiveDeleteOption"});
  call.executions.DeleteWorkGroup(call.caller, call.WorkGroup(), call.body.GetOr("RecursiveDeleteOption", false));
}

void ListEngineVersions(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"NextToken", "MaxResults"});
  call.catalog.context.authorizer.Check(call.caller, "athena:ListEngineVersions", {"*", call.caller.account});
  WriteEngineVersion(kEngineVersion, out.BeginArray("EngineVersions"));
  out.EndArray();
}

sql::WorkGroupName ResourceOf(const Call& call) {
  return sql::WorkGroupName::FromArn(call.body.Get<std::string_view>("ResourceARN"));
}

void TagResource(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"ResourceARN", "Tags"});
  call.executions.workgroups().Tag(call.caller, ResourceOf(call), ReadTags(call.body));
}

void UntagResource(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"ResourceARN", "TagKeys"});
  call.executions.workgroups().Untag(call.caller, ResourceOf(call), call.body.Get<std::vector<std::string>>("TagKeys"));
}

// The smallest page that the model allows holds them all.
void ListTagsForResource(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"ResourceARN", "NextToken", "MaxResults"});
  out.BeginArray("Tags");
  for (const auto& [key, value] : call.executions.workgroups().Tags(call.caller, ResourceOf(call))) {
    out.BeginObject().Member("Key", key).Member("Value", value).EndObject();
  }
  out.EndArray();
}

constexpr auto kOperations = std::to_array<Operation>({
    {"CreateWorkGroup", CreateWorkGroup},
    {"GetWorkGroup", GetWorkGroup},
    {"UpdateWorkGroup", UpdateWorkGroup},
    {"DeleteWorkGroup", DeleteWorkGroup},
    {"ListWorkGroups", ListWorkGroups},
    {"ListEngineVersions", ListEngineVersions},
    {"TagResource", TagResource},
    {"UntagResource", UntagResource},
    {"ListTagsForResource", ListTagsForResource},
});

}  // namespace

std::span<const Operation> WorkGroupOperations() { return kOperations; }

}  // namespace firn::api::athena
