#include <fmt/ranges.h>

#include <array>

#include "access/audit/trail.h"
#include "api/lakeformation/operations.h"
#include "catalog/catalog.h"
#include "catalog/grants/authority.h"
#include "catalog/grants/grants.h"

namespace firn::api::lakeformation {
namespace {

using catalog::grants::Grants;
using catalog::grants::Level;
using catalog::grants::Order;
using catalog::grants::Permissions;

constexpr size_t kMaxBatchEntries = 100;

using Change = decltype(&Grants::Give);

Order ReadOrder(const Call& call, const Json& entry) {
  Resource resource = ReadResource(call, entry.At("Resource"));
  // All columns are the table, but SELECT is still all that may be asked of them.
  const Level level = entry.At("Resource").Find("TableWithColumns") ? Level::kColumns : resource.target.level;
  const auto read = [&](std::string_view key) {
    return Permissions::Parse(entry.GetOr<std::vector<std::string>>(key), level);
  };
  return {ReadPrincipal(entry.At("Principal")), std::move(resource.target), std::move(resource.columns),
          read("Permissions"), read("PermissionsWithGrantOption")};
}

// The audit log says what was granted or revoked, and for whom.
void Apply(const Call& call, std::string_view action, Change change, const Json& entry) {
  const Order order = ReadOrder(call, entry);
  const auto note = [&](const Error* failure) {
    if (!call.caller.trail) return;
    call.caller.trail->EndItem(
        fmt::format("{} for {} on {}{}", fmt::join(order.permissions.With(order.grantable).Names(), ", "),
                    order.principal, order.target.ToString(), order.grantable.empty() ? "" : ", with the grant option"),
        failure);
  };
  try {
    (Grants(call.catalog).*change)(call.caller, action, order);
  } catch (const Error& error) {
    note(&error);
    throw;
  }
  note(nullptr);
}

void ChangeOne(const Call& call, std::string_view action, Change change) {
  call.body.AllowOnly({"CatalogId", "Principal", "Resource", "Permissions", "PermissionsWithGrantOption"});
  Apply(call, action, change, call.body);
}

// Each entry lands or fails on its own.
void ChangeMany(const Call& call, JsonWriter& out, std::string_view action, Change change) {
  call.body.AllowOnly({"CatalogId", "Entries"});
  catalog::grants::Enter(call.catalog.context, call.caller, action, call.CatalogIn(call.body));
  const std::vector<Json> entries = call.body.At("Entries").Items();
  if (entries.size() > kMaxBatchEntries) Fail(Code::kInvalid, "a batch takes {} entries", kMaxBatchEntries);
  out.BeginArray("Failures");
  for (const Json& entry : entries) {
    try {
      entry.AllowOnly({"Id", "Principal", "Resource", "Permissions", "PermissionsWithGrantOption"});
      Apply(call, action, change, entry);
    } catch (const Error& error) {
      if (ErrorName(error.code()) == kInternalError) throw;
      out.BeginObject().Key("RequestEntry").Raw(entry.Print()).BeginObject("Error");
      out.Member("ErrorCode", ErrorName(error.code())).Member("ErrorMessage", error.what()).EndObject().EndObject();
    }
  }
  out.EndArray();
}

void GrantPermissions(const Call& call, JsonWriter& /*out*/) {
  ChangeOne(call, "lakeformation:GrantPermissions", &Grants::Give);
}

void RevokePermissions(const Call& call, JsonWriter& /*out*/) {
  ChangeOne(call, "lakeformation:RevokePermissions", &Grants::Revoke);
}

void BatchGrantPermissions(const Call& call, JsonWriter& out) {
  ChangeMany(call, out, "lakeformation:BatchGrantPermissions", &Grants::Give);
}

void BatchRevokePermissions(const Call& call, JsonWriter& out) {
  ChangeMany(call, out, "lakeformation:BatchRevokePermissions", &Grants::Revoke);
}

std::vector<Level> ReadResourceType(const Json& type) {
  const auto name = type.As<std::string_view>();
  if (name == "CATALOG") return {Level::kCatalog};
  if (name == "DATABASE") return {Level::kDatabase};
  if (name != "TABLE") type.Reject(fmt::format("{} is not supported", Excerpt(name)));
  return {Level::kAllTables, Level::kTable, Level::kColumns, Level::kFilter};
}

catalog::grants::GrantQuery ReadQuery(const Call& call) {
  const Json& body = call.body;
  catalog::grants::GrantQuery query{.catalog = call.CatalogIn(body)};
  if (const auto principal = body.Find("Principal")) query.principal = ReadPrincipal(*principal);
  if (const auto type = body.Find("ResourceType")) query.levels = ReadResourceType(*type);
  if (const auto resource = body.Find("Resource")) query.target = ReadResource(call, *resource).target;
  const std::string related = AsciiUpper(body.GetOr<std::string_view>("IncludeRelated", "FALSE"));
  if (related != "TRUE" && related != "FALSE") body.At("IncludeRelated").Reject("must be TRUE or FALSE");
  query.with_filters = related == "TRUE";
  return query;
}

void ListPermissions(const Call& call, JsonWriter& out) {
  call.body.AllowOnly(
      {"CatalogId", "Principal", "ResourceType", "Resource", "NextToken", "MaxResults", "IncludeRelated"});
  const auto page = Grants(call.catalog).List(call.caller, ReadQuery(call), call.Paging());
  out.BeginArray("PrincipalResourcePermissions");
  for (const auto& [principal, grant, columns] : page.items) {
    WritePrincipal(out.BeginObject().Key("Principal"), principal);
    WriteResource(out.Key("Resource"), grant.target, columns);
    out.Member("Permissions", grant.permissions.Names()).Member("PermissionsWithGrantOption", grant.grantable.Names());
    json_rpc::WriteTime(out, "LastUpdated", grant.updated_at);
    out.Member("LastUpdatedBy", grant.updated_by).EndObject();
  }
  out.EndArray().Member("NextToken", page.next_token);
}

constexpr auto kOperations = std::to_array<Operation>({
    {"GrantPermissions", GrantPermissions},
    {"RevokePermissions", RevokePermissions},
    {"BatchGrantPermissions", BatchGrantPermissions},
    {"BatchRevokePermissions", BatchRevokePermissions},
    {"ListPermissions", ListPermissions},
});

}  // namespace

std::span<const Operation> PermissionOperations() { return kOperations; }

}  // namespace firn::api::lakeformation
