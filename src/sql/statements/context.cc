#include "sql/statements/context.h"

#include "catalog/default_catalog.h"
#include "catalog/unless_gone.h"
#include "sql/statements/rows.h"

namespace firn::sql::statements {
namespace {

using catalog::Kind;
using catalog::TableRecord;

// The last `count` parts of catalog.database.table, or of catalog.database.
Name Completed(const Context& context, Name name, size_t count) {
  if (name.parts.size() > count) Refuse("SYNTAX_ERROR", name.at, "Too many dots in name: {}", TextOf(name));
  if (name.parts.size() + 1 < count) name.parts.insert(name.parts.begin(), context.DatabaseName());
  if (name.parts.size() < count) name.parts.insert(name.parts.begin(), context.CatalogName());
  return name;
}

template <typename ListPage>
auto AllPages(const ListPage& list) {
  auto page = list(catalog::PageRequest());
  auto all = std::move(page.items);
  while (page.next_token) {
    page = list(catalog::PageRequest{.token = *page.next_token});
    std::ranges::move(page.items, std::back_inserter(all));
  }
  return all;
}

// Nothing if neither a table nor a view has the name.
template <typename Look>
auto LookUp(const Context& context, const Name& name, const Look& look) {
  const catalog::TableName table = context.TableOf(name);
  try {
    std::optional<decltype(look(table))> found;
    catalog::UnlessGone([&] { found.emplace(look(table)); });
    return found;
  } catch (const Error& error) {
    if (error.code() != Code::kNoSuchBucket) throw;
    Refuse("CATALOG_NOT_FOUND", name.at, "Catalog '{}' does not exist", Excerpt(context.Qualified(name).parts[0]));
  }
}

void CheckKind(const Context& context, const Name& name, const TableRecord& record, Kind kind) {
  if (record.kind == kind) return;
  Refuse("NOT_SUPPORTED", name.at, "'{}' is a {}, and this statement needs a {}", TextOf(context.Qualified(name)),
         AsciiLower(record.Noun()), AsciiLower(NounOf(kind)));
}

}  // namespace

std::string TextOf(const Name& name) { return Join(name.parts, "."); }

void Context::CheckGoesOn() const {
  if (session.stop.stop_requested()) Refuse("USER_CANCELED", {}, "Query was canceled");
  if (std::chrono::steady_clock::now() > session.deadline) {
    Refuse("EXCEEDED_TIME_LIMIT", {}, "Query exceeded the maximum execution time");
  }
}

std::string Context::CatalogName() const {
  return AsciiLower(session.catalog.empty() ? catalog::kDefaultCatalog : session.catalog);
}

std::string Context::DatabaseName() const {
  return session.database.empty() ? "default" : AsciiLower(session.database);
}

Name Context::Qualified(const Name& table) const { return Completed(*this, table, 3); }

catalog::BucketName Context::CatalogOf(const Name& name) const {
  const std::string text = Completed(*this, name, 1).parts[0];
  try {
    return catalog::CatalogNamed(caller.account, session.region, text);
  } catch (const Error& error) {
    RefuseWith("CATALOG_NOT_FOUND", name.at, error.what());
  }
}

std::pair<catalog::BucketName, std::string> Context::DatabaseOf(const Name& name) const {
  const Name whole = Completed(*this, name, 2);
  return {CatalogOf({{whole.parts[0]}, name.at}), whole.parts[1]};
}

catalog::TableName Context::TableOf(const Name& name) const {
  const Name whole = Qualified(name);
  return {CatalogOf({{whole.parts[0]}, name.at}), whole.parts[1], whole.parts[2]};
}

std::optional<TableRecord> Context::Find(const Name& name, catalog::Actions actions) const {
  return LookUp(*this, name, [&](const auto& table) { return catalog.finder.Table(caller, table, {}, actions); });
}

std::optional<TableRecord> Context::Find(const Name& name, Kind kind, catalog::Actions actions) const {
  std::optional<TableRecord> record = Find(name, actions);
  if (record) CheckKind(*this, name, *record, kind);
  return record;
}

TableRecord Context::Get(const Name& name, Kind kind, catalog::Actions actions) const {
  std::optional<TableRecord> record = Find(name, kind, actions);
  if (!record) RefuseAsAbsent(name, kind);
  return std::move(*record);
}

Admission Context::Admit(const Name& name, std::optional<Kind> kind, Use use) const {
  std::optional<Admission> admission = LookUp(*this, name, [&](const catalog::TableName& table) {
    return catalog::grants::Admit(catalog.context, catalog.finder, caller, table, std::nullopt, use);
  });
  if (!admission) RefuseAsAbsent(name, kind.value_or(Kind::kTable));
  if (kind) CheckKind(*this, name, admission->record, *kind);
  return std::move(*admission);
}

void Context::RefuseAsAbsent(const Name& name, Kind kind) const {
  const catalog::TableName table = TableOf(name);
  try {
    catalog.namespaces.Get(caller, table.bucket, table.space);
  } catch (const Error& error) {
    if (error.code() == Code::kNoSuchNamespace) {
      Refuse("SCHEMA_NOT_FOUND", name.at, "Schema '{}' does not exist", Excerpt(table.space));
    }
  }
  Refuse("TABLE_NOT_FOUND", name.at, "{} '{}' does not exist", NounOf(kind), TextOf(Qualified(name)));
}

std::vector<std::string> Context::ListDatabases(const catalog::BucketName& bucket) const {
  const auto list = [&](const auto& page) { return catalog.namespaces.List(caller, bucket, std::nullopt, page); };
  std::vector<std::string> names;
  for (catalog::NamespaceRecord& database : AllPages(list)) names.push_back(std::move(database.name));
  return names;
}

std::vector<TableRecord> Context::List(const catalog::BucketName& bucket, const std::string& database,
                                       std::optional<Kind> kind) const {
  return AllPages([&](const auto& page) { return catalog.tables.List(caller, bucket, database, kind, page); });
}

void Context::Print(std::string column, const std::vector<std::string>& lines) const {
  Rows rows({.fields = {{iceberg::FieldId(1), column, {iceberg::TypeKind::kString}}}}, {0});
  for (const std::string& line : lines) rows.Add({line});
  sink.Begin({{std::move(column), Type::Varchar()}});
  if (!lines.empty()) sink.Write(rows.Take());
}

}  // namespace firn::sql::statements
