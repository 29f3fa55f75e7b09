#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "iceberg/model/expression.h"
#include "platform/base/clock.h"
#include "sql/syntax/tree.h"
#include "sql/types/type.h"

namespace firn::sql {

struct RelationColumn {
  std::string name;
  Type type;
  std::optional<iceberg::Field> field;  // Filters are found only on columns that have one.
  bool hidden = false;                  // It can be named, but * leaves it out.
};

struct ViewDefinition {
  std::string text;
  std::string catalog;  // Where the names in its text are looked up.
  std::string database;
};

// A table or a view.
struct Relation {
  // A view's are those that it was created with; it is stale if its query no longer fits them. None skips that check.
  std::vector<RelationColumn> columns;
  std::optional<ViewDefinition> view;
  size_t handle = 0;  // The resolver's own, to know a table again.
};

// The head; a snapshot; a tag or branch; or a time, in microseconds since the epoch.
using AsOf = std::variant<std::monostate, iceberg::SnapshotId, std::string, int64_t>;

class Relations {
 public:
  virtual ~Relations() = default;

  // The name has three parts. Refuses with TABLE_NOT_FOUND and the like. It may be asked for one name several times,
  // and must then give one snapshot.
  virtual Relation Resolve(const Name& name, const AsOf& as_of) = 0;
};

struct QueryContext {
  std::string catalog;
  std::string database;  // Empty if there is none.
  std::string user;
  Instant now;
  std::vector<Expr> parameters;  // The value of each "?".
  // Runs a SELECT that reads no table and gives one VARCHAR, perhaps NULL. Plain literals never need it.
  std::function<std::optional<std::string>(const std::string& select)> evaluate;
  // If given, the result must have as many columns, and is converted by the rules for storing a value in a column.
  std::optional<std::vector<Type>> target_types;
};

// One place where a query reads a table.
struct TableRead {
  Name name;
  size_t handle = 0;
  std::vector<size_t> columns;  // Indexes of the Relation's columns, ascending. May be empty.
  iceberg::Expression filter;   // Rows that fail it may be left out, and need not be.
  // The table is the only source of its SELECT, and every row that passes `filter` passes that SELECT's WHERE.
  bool filter_is_exact = false;
};

struct OutputColumn {
  std::string name;  // As spelled. Empty if it has none.
  Type type;
};

struct Translated {
  std::vector<OutputColumn> columns;  // In DuckDB's text they are c0, c1 and so on.
  std::vector<TableRead> reads;
  std::vector<std::string> pieces;  // DuckDB's text before, between and after the reads.

  // DuckDB's SELECT, given a SELECT for each read. That has the read's columns in order and in their types' forms,
  // under any names; or one column of any kind, if the read needs none.
  std::string Text(const std::vector<std::string>& selects) const;
};

Translated Translate(const Query& query, Relations& relations, const QueryContext& context);

}  // namespace firn::sql
