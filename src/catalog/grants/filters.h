#pragma once

#include <functional>
#include <optional>
#include <string>

#include "catalog/grants/filter_rows.h"

namespace firn::catalog {
struct Catalog;
}

namespace firn::catalog::grants {

// A data cells filter, as requests and replies give it.
struct DataFilter {
  TableName table;
  std::string name;
  std::optional<std::string> expression;  // Unset for all rows.
  ColumnNames columns;
  std::optional<std::string> version;
};

// A table's filters are managed by administrators, and by those who hold SELECT on all of it with the grant option.
class Filters {
 public:
  static constexpr int64_t kMaxPerTable = 100;

  // Checks an expression against a schema, and gives RowFilter::columns.
  using Bind = std::function<decltype(RowFilter::columns)(std::string_view, const iceberg::Schema&)>;

  Filters(Catalog& catalog, Bind bind) : catalog_(catalog), bind_(std::move(bind)) {}

  void Create(const access::Caller& caller, const DataFilter& filter) const;
  // Its grants stay. Fails with kConflict if a version is given and is not the present one.
  void Update(const access::Caller& caller, const DataFilter& filter) const;
  void Delete(const access::Caller& caller, const TableName& table, const std::string& name) const;
  DataFilter Get(const access::Caller& caller, const TableName& table, const std::string& name) const;
  // If the name has only its bucket: those of all tables in that account and region which the caller may see.
  Page<DataFilter> List(const access::Caller& caller, const TableName& table, const PageRequest& page) const;

 private:
  TableRecord Manage(const access::Caller& caller, std::string_view action, const TableName& name, bool changes) const;
  Selection Select(const TableRecord& table, const DataFilter& filter) const;
  DataFilter Show(const TableRecord& table, const FilterRecord& filter) const;

  Catalog& catalog_;
  Bind bind_;
};

}  // namespace firn::catalog::grants
