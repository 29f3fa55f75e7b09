#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "ingest/dynamodb/attributes.h"
#include "ingest/integrations/table_settings.h"
#include "ingest/writer/table_sink.h"

namespace firn::ingest::dynamodb {

struct KeyAttribute {
  std::string name;
  std::string kind;  // S, N or B.
};

// Turns a table's items into rows, and adds the columns that they need.
class ItemRows {
 public:
  static constexpr size_t kMaxColumns = 1000;

  // Those of a table without items. Fails with kInvalid if the settings do not suit DynamoDB.
  static std::vector<iceberg::Field> FirstColumns(const std::vector<KeyAttribute>& key, const TableSettings& settings);

  // The sink's table must have those columns.
  ItemRows(TableSink& sink, std::vector<KeyAttribute> key, TableSettings settings);

  // Each is valid until the next call. The second has only the key's cells.
  std::string_view RowOf(const Json& item);
  std::string_view KeyOf(const Json& item);
  // How many of that row's values are in the rescue column.
  int64_t rescued() const { return std::ssize(rescued_); }

 private:
  using Members = std::vector<std::pair<std::string_view, Json>>;
  using Cells = std::vector<std::string>;  // By position, and empty where there is none yet.

  size_t ColumnNamed(const std::string& name) const;
  void PlaceKey(const Json& item, Cells& row);
  void PlaceTimes(const Json& item, Cells& row) const;
  void PlaceFlat(const std::string& name, const Attribute& attribute, Cells& row);
  void Place(std::vector<size_t>& path, std::string_view name, const std::string& full_name, const Attribute& attribute,
             Cells& cells);
  void PlaceMembers(std::vector<size_t>& path, const std::string& prefix, const Members& members, std::string& cell);
  const std::vector<iceberg::Field>& FieldsAt(const std::vector<size_t>& path) const;
  size_t FindOrAdd(const std::vector<size_t>& path, const std::string& name, const iceberg::Type& type);

  TableDraft& draft_;
  const std::vector<KeyAttribute> key_;
  const TableSettings settings_;
  std::unordered_map<std::string, size_t> columns_;
  std::set<std::string> reserved_;  // The names of the columns that are Firn's own.
  size_t field_count_ = 0;
  StringMap rescued_;
  std::string row_;
};

}  // namespace firn::ingest::dynamodb
