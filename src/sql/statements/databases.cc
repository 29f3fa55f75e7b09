#include "catalog/default_catalog.h"
#include "sql/statements/handlers.h"
#include "sql/statements/properties.h"

namespace firn::sql::statements {
namespace {

StringMap MapOf(const std::vector<Property>& properties) {
  StringMap map;
  for (const Property& property : properties) map.insert_or_assign(property.key.text, LiteralText(property));
  return map;
}

}  // namespace

void Run(Context& context, const CreateDatabase& create) {
  const auto [bucket, database] = context.DatabaseOf(create.name);
  if (database == kInformationSchema)
    Refuse("SCHEMA_ALREADY_EXISTS", create.name.at, "Schema '{}' is built in", database);
  StringMap properties = MapOf(create.properties);
  if (create.comment) properties[std::string(catalog::kCommentProperty)] = *create.comment;
  if (create.location) properties[std::string(catalog::kLocationProperty)] = *create.location;
  try {
    context.catalog.namespaces.Create(context.caller, bucket, database, std::move(properties));
  } catch (const Error& error) {
    if (error.code() != Code::kAlreadyExists) throw;
    if (!create.if_not_exists) Refuse("SCHEMA_ALREADY_EXISTS", create.name.at, "Schema '{}' already exists", database);
  }
}

void Run(Context& context, const SetDatabaseProperties& set) {
  const auto [bucket, database] = context.DatabaseOf(set.name);
  context.catalog.namespaces.UpdateProperties(context.caller, bucket, database, MapOf(set.properties), {});
}

}  // namespace firn::sql::statements
