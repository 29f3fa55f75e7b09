#include <ranges>

#include "platform/base/error.h"
#include "platform/base/text.h"
#include "platform/db/sqlite.h"

namespace firn::db {
namespace {

constexpr int kRowsAtOnce = 16;  // Some hold megabytes.

void CopyTable(Transaction& from, Transaction& to, const std::string& table) {
  std::vector<std::string> names;
  std::vector<std::string> places;
  std::vector<bool> is_number;
  for (Row& column : from.Query("SELECT name, type = 'BIGINT' FROM pragma_table_info($1)", {table})) {
    names.push_back(column.Text());
    places.push_back(fmt::format("${}", names.size()));
    is_number.push_back(column.Integer() != 0);
  }
  const std::string select =
      fmt::format("SELECT rowid, {} FROM {} WHERE rowid > $1 ORDER BY rowid LIMIT $2", Join(names, ", "), table);
  const std::string insert =
      fmt::format("INSERT INTO {} ({}) VALUES ({})", table, Join(names, ", "), Join(places, ", "));
  int64_t last = 0;
  for (std::vector<Row> rows; !(rows = from.Query(select, {last, kRowsAtOnce})).empty();) {
    for (Row& row : rows) {
      last = row.Integer();
      std::vector<std::optional<std::string>> texts(names.size());
      std::vector<Parameter> values;
      values.reserve(names.size());
      for (size_t i = 0; i < names.size(); ++i)
        values.push_back(is_number[i] ? Parameter(row.OptionalInteger()) : Parameter(texts[i] = row.OptionalText()));
      to.Execute(insert, Parameters(values));
    }
  }
}

}  // namespace

// A table refers only to those that were made before it.
void CopyRows(Database& sqlite, Database& to) {
  sqlite.Read([&](Transaction& from) {
    std::vector<std::string> tables;
    for (Row& row : from.Query("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid"))
      tables.push_back(row.Text());
    to.Write([&](Transaction& txn) {
      for (const std::string& table : std::views::reverse(tables)) txn.Execute("DELETE FROM " + table);
      for (const std::string& table : tables) CopyTable(from, txn, table);
    });
  });
}

}  // namespace firn::db
