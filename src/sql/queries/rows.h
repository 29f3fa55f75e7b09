#pragma once

#include <string>
#include <vector>

#include "iceberg/model/expression.h"
#include "sql/expressions/typed.h"

// What translation knows about the rows at each step of a query.
namespace firn::sql::queries {

// Collects the filters that a table's rows must pass to matter. A WITH query is translated once, so each reference to
// it gets a sieve of its own, and a row matters if it does to any of them.
struct Sieve {
  std::vector<iceberg::Expression> filters;
  std::vector<const Sieve*> references;
  int generation = 0;         // How many WITH queries lie between it and the table.
  std::optional<bool> exact;  // As in TableRead. Settled by the SELECT that names the table.

  iceberg::Expression Filter() const;
};

// A table's column, whose value another column repeats in each row that came from that table.
struct Origin {
  Sieve* sieve = nullptr;
  const iceberg::Field* field = nullptr;
};

struct Column {
  std::string sql;  // A name that no other column of the statement has; only for USING, an expression.
  Type type;
  std::vector<Origin> origins;
  std::vector<Column*> inputs;  // Those that are needed only if this is.
  bool used = false;

  // Marks it and its inputs as needed.
  Typed Use();
  // Takes over the origins of a column that it equals, if no change of type stands in the way.
  void InheritOrigins(const Column& equal);
};

// A column under one of its names.
struct Field {
  Field(std::string spelled, Column& named);

  std::string name;
  std::string key;                     // The name in lower case.
  std::vector<std::string> qualifier;  // Its table's alias or whole name.
  Column* column;
  bool hidden = false;
};

// A table from which rows may be left out if what they lead to here is filtered away. LIMIT and windows end that.
struct Prunable {
  Sieve* sieve = nullptr;
  // An outer join may put NULLs in the place of a row left out, so a filter counts only if those fail it.
  bool padded = false;
};

// For a query, `sql` is a SELECT of exactly these fields. For a source, it may follow FROM, and may have more columns.
struct Rows {
  std::string sql;
  std::vector<Field> fields;
  std::vector<Prunable> prunable;

  void UseAll() const;
  void AddPrunable(const std::vector<Prunable>& more, bool padded = false);
};

// The names of their columns, with commas between.
std::string ColumnList(const std::vector<Field>& fields);

// For values that are grouped or told apart. DuckDB would compare maps by the order of their entries.
void RequireGroupable(const Type& type, std::string_view clause, Position at);
void RequireOrderable(const Type& type, Position at);

}  // namespace firn::sql::queries
