#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sql/syntax/tree.h"

// The names of columns that a statement defines or changes are in lower case, like the parts of a Name.
namespace firn::sql {

struct Statement;

// 'key' = 'value' in TBLPROPERTIES and DBPROPERTIES, where the value is a kString and the key is as spelled.
// key = expression in WITH (...), where the key is in lower case.
struct Property {
  Identifier key;
  Expr value;
};

struct ColumnDefinition {
  Identifier name;
  TypeName type;
  bool not_null = false;
  std::optional<std::string> comment;
};

// c, year(c), bucket(16, c), truncate(c, 4) and so on. Both orders of the arguments, and Spark's plurals, are accepted.
struct PartitionTerm {
  std::string transform;            // identity, year, month, day, hour, bucket, truncate or void.
  std::vector<std::string> column;  // Several parts for a field of a struct.
  int argument = 0;                 // Of bucket and truncate. Positive.
  Position at;
};

struct Assignment {
  Identifier column;
  Expr value;
};

struct Insert {
  Name table;
  std::vector<Identifier> columns;  // Empty for all.
  Query query;
};

struct Update {
  Name table;
  std::vector<Assignment> assignments;
  std::optional<Expr> where;
};

struct Delete {
  Name table;
  std::optional<Expr> where;
};

struct MergeClause {
  enum class Action { kUpdate, kDelete, kInsert };  // Only kInsert is WHEN NOT MATCHED.
  Action action = Action::kDelete;
  std::optional<Expr> condition;
  std::vector<Assignment> assignments;  // Of kUpdate.
  std::vector<Identifier> columns;      // Of kInsert. Empty for all.
  std::vector<Expr> values;             // Of kInsert.
  Position at;
};

struct Merge {
  Name table;
  std::optional<Identifier> alias;
  Source source;
  Expr on;
  std::vector<MergeClause> clauses;
};

struct CreateDatabase {
  Name name;
  bool if_not_exists = false;
  std::optional<std::string> comment;
  std::optional<std::string> location;
  std::vector<Property> properties;
};

struct SetDatabaseProperties {
  Name name;
  std::vector<Property> properties;
};

struct DropDatabase {
  Name name;
  bool if_exists = false;
  bool cascade = false;
};

struct CreateTable {
  Name name;
  bool if_not_exists = false;
  std::vector<ColumnDefinition> columns;
  std::optional<std::string> comment;
  std::vector<PartitionTerm> partitioning;
  std::optional<std::string> location;
  std::vector<Property> properties;
};

struct CreateTableAs {
  Name name;
  bool if_not_exists = false;
  std::vector<Identifier> columns;  // New names for the query's, or none.
  std::optional<std::string> comment;
  std::vector<Property> properties;
  Query query;
  bool with_data = true;
};

struct DropTable {
  Name name;
  bool if_exists = false;
};

// The forms of ALTER TABLE.
struct RenameTable {
  Name to;
};
struct AddColumns {
  std::vector<ColumnDefinition> columns;
};
struct DropColumn {
  Identifier name;
};
struct RenameColumn {
  Identifier from;
  Identifier to;
};
struct ChangeColumn {
  Identifier from;
  ColumnDefinition to;
  bool first = false;
  std::optional<Identifier> after;
};
struct SetProperties {
  std::vector<Property> properties;
};
struct UnsetProperties {
  std::vector<Identifier> keys;  // As spelled.
  bool if_exists = false;
};
struct AddPartitionField {
  PartitionTerm term;
  std::optional<Identifier> name;  // AS name
};
struct DropPartitionField {
  PartitionTerm term;  // A field's name reads as an identity term.
};

struct AlterTable {
  Name name;
  std::variant<RenameTable, AddColumns, DropColumn, RenameColumn, ChangeColumn, SetProperties, UnsetProperties,
               AddPartitionField, DropPartitionField>
      change;
};

struct CreateView {
  Name name;
  bool or_replace = false;
  std::optional<std::string> comment;
  Query query;
  std::string text;  // Of the query, as written.
};

struct DropView {
  Name name;
  bool if_exists = false;
};

struct Show {
  enum class What { kDatabases, kTables, kViews, kColumns, kProperties, kCreateTable, kCreateView };
  What what = What::kTables;
  Name name;  // The table or view; or the catalog or database after IN, which has no parts if there is none.
  std::optional<std::string> pattern;  // Or the one key of kProperties.
};

struct Describe {
  Name name;
  bool formatted = false;  // FORMATTED or EXTENDED.
  std::optional<Identifier> column;
};

struct Explain {
  bool analyze = false;
  std::string type;    // In lower case: logical, distributed, validate or io. Empty if not given.
  std::string format;  // In lower case: text, graphviz or json. Empty if not given.
  std::shared_ptr<const Statement> statement;
};

struct Optimize {
  Name table;
  std::optional<Expr> where;
};

struct Vacuum {
  Name table;
};

struct Prepare {
  Identifier name;   // As spelled, here and below.
  std::string text;  // Of the statement, as written. It parses, and is none of these three.
};

struct Execute {
  Identifier name;
  std::vector<Expr> parameters;
};

struct Deallocate {
  Identifier name;
};

struct Statement {
  std::variant<Query, Insert, Update, Delete, Merge, CreateDatabase, SetDatabaseProperties, DropDatabase, CreateTable,
               CreateTableAs, DropTable, AlterTable, CreateView, DropView, Show, Describe, Explain, Optimize, Vacuum,
               Prepare, Execute, Deallocate>
      body;
  Position at;
  int parameter_count = 0;  // How many "?" it has. Those in the text of a PREPARE do not count.
};

}  // namespace firn::sql
