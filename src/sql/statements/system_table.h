#pragma once

#include <functional>
#include <optional>

#include "sql/statements/context.h"
#include "sql/statements/rows.h"

namespace firn::sql::statements {

// A table whose rows Firn makes when a query reads it.
struct SystemTable {
  // Adds some of the rows, so that they need not all be in memory at once.
  using Part = std::function<void(Rows&)>;

  iceberg::Schema schema;
  // Rows that fail the filter may be left out.
  std::function<std::vector<Part>(const iceberg::Expression& filter)> parts;
};

// Such as "files" for "orders$files". Nothing for a kind that there is not. The pin must outlive the result.
std::optional<SystemTable> MetadataTable(const Context& context, const catalog::Pin& table, std::string_view kind);

// Takes a name of three parts. Nothing for a table that information_schema lacks.
std::optional<SystemTable> InformationTable(const Context& context, const Name& name);

}  // namespace firn::sql::statements
