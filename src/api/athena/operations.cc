#include "api/athena/operations.h"

#include "platform/aws/arn.h"
#include "sql/executions/output_files.h"

namespace firn::api::athena {
namespace {

constexpr std::string_view kOwnerControl = "BUCKET_OWNER_FULL_CONTROL";

}  // namespace

sql::WorkGroupName Call::WorkGroup() const {
  return sql::WorkGroupName::Checked(caller.account, region,
                                     body.GetOr<std::string>("WorkGroup", std::string(sql::kPrimaryWorkGroup)));
}

catalog::PageRequest Call::Paging(int64_t most) const {
  const std::optional<Json> limit = body.Find("MaxResults");
  return {.token = body.GetOr<std::string>("NextToken"),
          .limit = static_cast<size_t>(limit ? json_rpc::BoundedInteger(*limit, 1, most) : most)};
}

catalog::PageRequest Call::PagingOfIds() const {
  if (body.Optional<int64_t>("MaxResults") != 0) return Paging();
  return {.token = body.GetOr<std::string>("NextToken"), .limit = kMaxListed};
}

std::optional<std::string> OptionalText(const Json& object, std::string_view key, size_t fewest, size_t most) {
  const std::optional<Json> member = object.Find(key);
  return member ? std::optional(json_rpc::BoundedText(*member, fewest, most)) : std::nullopt;
}

std::vector<Json> BoundedItems(const Json& list, size_t most) {
  std::vector<Json> items = list.Items();
  if (items.empty() || items.size() > most) list.Reject(fmt::format("must have from 1 to {} items", most));
  return items;
}

void WriteBatch(const Call& call, BatchNames names, JsonWriter& out,
                const std::function<void(const std::string& id)>& write) {
  const std::string ids = fmt::format("{}s", names.id);
  call.body.AllowOnly({ids});
  std::vector<std::pair<std::string, Error>> failures;
  out.BeginArray(names.found);
  for (const Json& item : BoundedItems(call.body.At(ids), kMaxListed)) {
    const std::string id = json_rpc::BoundedText(item, 1, 128);
    try {
      write(id);
    } catch (const Error& error) {
      if (error.code() != Code::kInvalid && error.code() != Code::kAccessDenied) throw;
      failures.emplace_back(id, error);
    }
  }
  out.EndArray().BeginArray("Unprocessed" + ids);
  for (const auto& [id, error] : failures) {
    out.BeginObject().Member(names.id, id).Member("ErrorMessage", error.what());
    out.Member("ErrorCode", error.code() == Code::kInvalid ? "INVALID_INPUT" : "ACCESS_DENIED").EndObject();
  }
  out.EndArray();
}

void RefuseMembers(const Json& object, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (const std::optional<Json> member = object.Find(key)) member->Reject("is not implemented");
  }
}

void ReadOutput(const Json& configuration, sql::OutputSettings& output) {
  RefuseMembers(configuration, {"EncryptionConfiguration"});
  if (const auto location = OptionalText(configuration, "OutputLocation", 1, objects::kMaxKeyBytes)) {
    sql::ParseOutputLocation(*location);
    output.location = location;
  }
  if (const std::optional<Json> owner = configuration.Find("ExpectedBucketOwner")) {
    if (!aws::IsAccountId(owner->As<std::string_view>())) owner->Reject("is not an account's id");
    output.expected_owner = owner->As<std::string>();
  }
  if (const std::optional<Json> acl = configuration.Find("AclConfiguration")) {
    acl->AllowOnly({"S3AclOption"});
    if (acl->Get<std::string_view>("S3AclOption") != kOwnerControl)
      acl->Reject(fmt::format("must be {}", kOwnerControl));
    output.owner_has_control = true;
  }
}

sql::OutputSettings ReadResultConfiguration(const Json& parent) {
  sql::OutputSettings output;
  if (const std::optional<Json> configuration = parent.Find("ResultConfiguration")) {
    ReadOutput(*configuration, output);
    configuration->AllowOnly({"OutputLocation", "ExpectedBucketOwner", "AclConfiguration"});
  }
  return output;
}

void WriteResultConfiguration(const sql::OutputSettings& output, JsonWriter& out) {
  out.BeginObject("ResultConfiguration");
  out.Member("OutputLocation", output.location).Member("ExpectedBucketOwner", output.expected_owner);
  if (output.owner_has_control) out.BeginObject("AclConfiguration").Member("S3AclOption", kOwnerControl).EndObject();
  out.EndObject();
}

std::string ReadEngineVersion(const Json& name) {
  auto version = name.As<std::string>();
  if (version != "AUTO" && version != kEngineVersion) name.Reject(fmt::format("must be AUTO or {}", kEngineVersion));
  return version;
}

void WriteEngineVersion(std::string_view selected, JsonWriter& out) {
  out.BeginObject().Member("SelectedEngineVersion", selected).Member("EffectiveEngineVersion", kEngineVersion);
  out.EndObject();
}

}  // namespace firn::api::athena
