#include <array>

#include "api/lakeformation/operations.h"
#include "catalog/catalog.h"
#include "catalog/grants/administrators.h"
#include "catalog/grants/authority.h"

namespace firn::api::lakeformation {
namespace {

using catalog::grants::kIamAllowedPrincipals;

// The settings that cannot be changed. A request may leave each out, or repeat it.
constexpr auto kDefaultPermissions =
    std::to_array<std::string_view>({"CreateDatabaseDefaultPermissions", "CreateTableDefaultPermissions"});
constexpr auto kSwitches = std::to_array<std::pair<std::string_view, bool>>(
    {{"AllowExternalDataFiltering", false}, {"AllowFullTableExternalDataAccess", true}});
constexpr auto kEmptyLists = std::to_array<std::string_view>(
    {"TrustedResourceOwners", "ExternalDataFilteringAllowList", "AuthorizedSessionTagValueList"});

bool LeavesAllToIam(const std::vector<Json>& permissions) {
  return permissions.size() == 1 && ReadPrincipal(permissions[0].At("Principal")) == kIamAllowedPrincipals &&
         permissions[0].Get<std::vector<std::string>>("Permissions") == std::vector<std::string>{"ALL"};
}

void CheckFixedSettings(const Json& settings) {
  for (const std::string_view key : kDefaultPermissions) {
    if (const auto given = settings.Find(key); given && !LeavesAllToIam(given->Items())) {
      given->Reject(fmt::format("must be ALL for {}: what IAM allows always holds", kIamAllowedPrincipals));
    }
  }
  for (const auto& [key, value] : kSwitches) {
    if (settings.GetOr(key, value) != value) settings.At(key).Reject(fmt::format("must be {}", value));
  }
  for (const std::string_view key : kEmptyLists) {
    if (!settings.ItemsOf(key).empty()) settings.At(key).Reject("is not supported");
  }
  if (const auto parameters = settings.Find("Parameters")) parameters->AllowOnly({});
}

std::vector<std::string> ReadPrincipals(const Json& settings, std::string_view key) {
  std::vector<std::string> arns;
  for (const Json& principal : settings.ItemsOf(key)) arns.push_back(ReadPrincipal(principal));
  return arns;
}

void WritePrincipals(JsonWriter& out, std::string_view key, const std::vector<std::string>& arns) {
  out.BeginArray(key);
  for (const std::string& arn : arns) WritePrincipal(out, arn);
  out.EndArray();
}

catalog::BucketName ReadLake(const Call& call) {
  catalog::BucketName lake = call.CatalogIn(call.body);
  if (!catalog::IsDefaultCatalog(lake))
    Fail(Code::kInvalid, "CatalogId must be an account: its catalogs share settings");
  return lake;
}

void GetDataLakeSettings(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogId"});
  const auto administrators = catalog::grants::GetAdministrators(call.catalog.context, call.caller, ReadLake(call));
  WritePrincipals(out.BeginObject("DataLakeSettings"), "DataLakeAdmins", administrators.full);
  WritePrincipals(out, "ReadOnlyAdmins", administrators.read_only);
  for (const std::string_view key : kDefaultPermissions) {
    WritePrincipal(out.BeginArray(key).BeginObject().Key("Principal"), kIamAllowedPrincipals);
    out.BeginArray("Permissions").Value("ALL").EndArray().EndObject().EndArray();
  }
  for (const auto& [key, value] : kSwitches) out.Member(key, value);
  out.EndObject();
}

void PutDataLakeSettings(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"CatalogId", "DataLakeSettings"});
  const Json settings = call.body.At("DataLakeSettings");
  settings.AllowOnly({"DataLakeAdmins", "ReadOnlyAdmins", "Parameters", kDefaultPermissions[0], kDefaultPermissions[1],
                      kSwitches[0].first, kSwitches[1].first, kEmptyLists[0], kEmptyLists[1], kEmptyLists[2]});
  CheckFixedSettings(settings);
  catalog::grants::PutAdministrators(
      call.catalog.context, call.caller, ReadLake(call),
      {ReadPrincipals(settings, "DataLakeAdmins"), ReadPrincipals(settings, "ReadOnlyAdmins")});
}

constexpr auto kOperations = std::to_array<Operation>({
    {"GetDataLakeSettings", GetDataLakeSettings},
    {"PutDataLakeSettings", PutDataLakeSettings},
});

}  // namespace

std::span<const Operation> SettingOperations() { return kOperations; }

}  // namespace firn::api::lakeformation
