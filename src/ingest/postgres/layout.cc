#include "ingest/postgres/layout.h"

#include <map>

#include "ingest/postgres/values.h"
#include "platform/base/json_writer.h"

namespace firn::ingest::postgres {
namespace {

constexpr size_t kMaxTables = 1000;

// A partitioned table is copied as one. Its partitions' changes are logged by their own replica identities.
constexpr const char* kTablesQuery = R"sql(
SELECT c.oid, n.nspname, c.relname, c.relfilenode, current_database(),
  CASE WHEN c.relkind = 'p' THEN concat('of ', (
    SELECT string_agg(l.relfilenode::text, ' ' ORDER BY l.oid) FROM pg_partition_tree(c.oid) t
    JOIN pg_class l ON l.oid = t.relid WHERE t.isleaf)) END,
  NOT EXISTS (
    SELECT FROM pg_class l
    WHERE l.oid = ANY (c.oid || ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid) WHERE isleaf)) AND NOT (
      l.relpersistence = 'p' AND l.relkind <> 'f' AND (l.relreplident = 'f' OR c.relreplident <> 'f' AND EXISTS (
        SELECT FROM pg_index i WHERE i.indrelid = l.oid AND i.indisvalid AND i.indimmediate
        AND CASE l.relreplident WHEN 'd' THEN i.indisprimary WHEN 'i' THEN i.indisreplident END))))
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p') AND NOT c.relispartition AND c.relpersistence <> 't' AND c.oid >= 16384
  AND n.nspname <> 'information_schema'
  AND NOT EXISTS (SELECT FROM pg_depend d WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')
ORDER BY c.oid)sql";

constexpr std::string_view kColumnsQuery = R"sql(
SELECT a.attrelid, a.attname, a.attnum, a.atttypid, a.atttypmod,
  EXISTS (
    SELECT FROM pg_index i WHERE i.indrelid = c.oid AND i.indisvalid AND i.indimmediate
    AND CASE c.relreplident WHEN 'i' THEN i.indisreplident ELSE i.indisprimary END
    AND a.attnum = ANY ((i.indkey::int2[])[:i.indnkeyatts - 1])),
  a.atthasmissing OR a.atthasdef OR a.attidentity <> '' OR c.relkind = 'p' AND EXISTS (
    SELECT FROM pg_partition_tree(c.oid) t JOIN pg_attribute b ON b.attrelid = t.relid
    WHERE b.attname = a.attname AND b.atthasmissing),
  a.xmin
FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid
WHERE a.attrelid = ANY ('{{{}}}') AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated::text IN ('', '{}')
ORDER BY a.attrelid, a.attnum)sql";

// Domains, and arrays whose elements are parted by commas.
constexpr const char* kTypesQuery = R"sql(
SELECT oid, typtype = 'd', CASE WHEN typtype = 'd' THEN typbasetype ELSE typelem END, typtypmod FROM pg_type
WHERE typtype = 'd' OR (typoutput = 'array_out'::regproc AND typdelim = ','))sql";

template <typename T>
T Number(const std::string& text) {
  return ParseInteger<T>(text).value();
}

class Types {
 public:
  explicit Types(Session& session) {
    for (const auto& row : session.Run(kTypesQuery)) {
      derived_[Number<uint32_t>(row[0])] = {row[1] == "t", Number<uint32_t>(row[2]), Number<int32_t>(row[3])};
    }
  }

  iceberg::Type Of(uint32_t oid, int32_t modifier) const {
    const auto found = derived_.find(oid);
    if (found == derived_.end()) return TypeFor(oid, modifier);
    const auto& [is_domain, base, own_modifier] = found->second;
    if (is_domain) return Of(base, own_modifier);
    return {.kind = iceberg::TypeKind::kList, .fields = {{.name = "element", .type = Of(base, modifier)}}};
  }

 private:
  std::map<uint32_t, std::tuple<bool, uint32_t, int32_t>> derived_;
};

void DescribeColumns(Session& session, std::vector<Table>& tables) {
  std::vector<std::string> oids;
  oids.reserve(tables.size());
  for (const Table& table : tables) oids.push_back(std::to_string(table.oid));
  const Types types(session);
  const std::string query = fmt::format(kColumnsQuery, Join(oids, ","), session.PublishesGeneratedColumns() ? "s" : "");
  for (const auto& row : session.Run(query)) {
    Column column{row[1], Number<int32_t>(row[2]), Number<uint32_t>(row[3]), Number<int32_t>(row[4]), row[5] == "t"};
    column.type = types.Of(column.type_oid, column.modifier);
    column.has_default = row[6] == "t";
    column.altered_by = row[7];
    std::ranges::lower_bound(tables, Number<uint32_t>(row[0]), {}, &Table::oid)->columns.push_back(std::move(column));
  }
}

std::optional<std::string> BreakInTable(const Table& old, const Table& now) {
  const std::string name = old.SourceName();
  if (old.partitions != now.partitions) return "the partitions of " + name + " have changed";
  const auto [kept, added] = std::ranges::mismatch(old.columns, now.columns, &Column::SameAs);
  if (kept != old.columns.end()) return fmt::format("the column {} of {} has changed", kept->name, name);
  // ALTER TYPE ... USING changes values without logging them, even if the type stays.
  const auto altered =
      std::ranges::mismatch(old.columns, now.columns, {}, &Column::altered_by, &Column::altered_by).in1;
  if (old.storage != now.storage && altered != old.columns.end()) {
    return fmt::format("the column {} of {} was written anew", altered->name, name);
  }
  if (added == now.columns.end()) return std::nullopt;
  const auto needs_old_rows = [](const Column& column) { return column.has_default || column.is_key; };
  if (old.HasKey() && old.storage == now.storage && std::none_of(added, now.columns.end(), needs_old_rows))
    return std::nullopt;
  return fmt::format("the new column {} of {} may have values in old rows", added->name, name);
}

}  // namespace

bool Column::SameAs(const Column& other) const {
  return std::tie(name, number, type_oid, modifier, is_key) ==
         std::tie(other.name, other.number, other.type_oid, other.modifier, other.is_key);
}

Layout Layout::Describe(Session& session, const DataFilter& filter, bool follows) {
  Layout layout;
  std::vector<std::string> refused;
  for (const auto& row : session.Run(kTablesQuery)) {
    Table table{Number<uint32_t>(row[0]), row[1], row[2], row[3], row[5]};
    if (!filter.Includes({row[4], table.schema, table.name})) continue;
    if (follows && row[6] != "t") {
      refused.push_back(table.schema + "." + table.name);
    } else {
      layout.tables.push_back(std::move(table));
    }
  }
  if (layout.tables.size() > kMaxTables) Fail(Code::kInvalid, "the DataFilter includes over {} tables", kMaxTables);
  if (!refused.empty()) {
    layout.refusal = "these tables have no replica identity, or are unlogged: " + Join(refused, ", ") +
                     ". Give each a primary key or REPLICA IDENTITY FULL, or exclude it";
  }
  DescribeColumns(session, layout.tables);
  return layout;
}

Layout Layout::Parse(std::string_view text) {
  const JsonDocument document(text);
  Layout layout;
  const auto oid = [](const Json& json, std::string_view key) { return static_cast<uint32_t>(json.Get<int64_t>(key)); };
  for (const Json& json : document.root().Items()) {
    Table table{oid(json, "oid"), json.Get<std::string>("schema"), json.Get<std::string>("name"),
                json.Get<std::string>("storage"), json.Get<std::string>("partitions")};
    for (const Json& column : json.ItemsOf("columns")) {
      table.columns.push_back({column.Get<std::string>("name"), column.Get<int32_t>("number"), oid(column, "type"),
                               column.Get<int32_t>("modifier"), column.Get<bool>("key"),
                               column.Get<std::string>("altered_by")});
    }
    layout.tables.push_back(std::move(table));
  }
  return layout;
}

std::string Layout::Print() const {
  JsonWriter out;
  out.BeginArray();
  for (const Table& table : tables) {
    out.BeginObject().Member("oid", table.oid).Member("schema", table.schema).Member("name", table.name);
    out.Member("storage", table.storage).Member("partitions", table.partitions).BeginArray("columns");
    for (const Column& column : table.columns) {
      out.BeginObject().Member("name", column.name).Member("number", column.number).Member("type", column.type_oid);
      out.Member("modifier", column.modifier).Member("key", column.is_key);
      out.Member("altered_by", column.altered_by).EndObject();
    }
    out.EndArray().EndObject();
  }
  return out.EndArray().TakeText();
}

std::vector<std::string> Layout::SourceNames() const {
  std::vector<std::string> names(tables.size());
  std::ranges::transform(tables, names.begin(), &Table::SourceName);
  return names;
}

std::optional<std::string> Layout::BreakIn(const Layout& later) const {
  if (SourceNames() != later.SourceNames() || !std::ranges::equal(tables, later.tables, {}, &Table::oid, &Table::oid)) {
    return "the source has other tables than before";
  }
  for (size_t i = 0; i < tables.size(); ++i) {
    if (auto reason = BreakInTable(tables[i], later.tables[i])) return reason;
  }
  return std::nullopt;
}

}  // namespace firn::ingest::postgres
