#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sql/expressions/typer.h"
#include "sql/queries/rows.h"
#include "sql/queries/translate.h"

namespace firn::sql::queries {

inline constexpr size_t kUnitsPerLookUp = 32;

// The state of one statement's translation. Owns its columns and sieves, and keeps it within bounds.
class Translation {
 public:
  Translation(Relations& relations, const QueryContext& context) : relations_(relations), context_(context) {}

  Relations& relations() const { return relations_; }
  const QueryContext& context() const { return context_; }

  std::string NewName(char letter);
  Column& NewColumn(Type type, Position at);
  // A new column with the same values, perhaps coerced, which needs the old one only if it is used itself.
  Column& CopyOf(Column& column, const Type& type, Position at);
  Sieve& NewSieve() { return sieves_.emplace_back(); }

  // Makes a SELECT fit to follow FROM.
  std::string AsSource(std::string_view select);
  // A source of one row, for where DuckDB needs a FROM.
  std::string OneRow();
  // A source with the columns of another, and these "expression AS name" too.
  std::string Extend(std::string_view from, const std::vector<std::string>& definitions);

  // A source whose text is settled by Finish, when it is known which columns are used.
  Rows Read(const Name& name, Relation table);
  Translated Finish(std::string_view select) const;

  // Nothing if the statement has asked too often already, or if the SELECT fails. The inner nothing is NULL.
  std::optional<std::optional<std::string>> TryEvaluate(const std::string& select);
  // False when so many comparisons were examined for pruning that no more should be.
  bool MayExamine(size_t comparisons);

  // Views, stars and named windows can multiply a short text without end. A unit is about a byte.
  void Spend(size_t units, Position at);

  // Counts the levels of recursion while it lives. The parser bounds them only within one text.
  class Descent {
   public:
    Descent(Translation& translation, int levels, Position at);
    Descent(const Descent&) = delete;
    Descent& operator=(const Descent&) = delete;
    ~Descent() { translation_.depth_ -= levels_; }

   private:
    Translation& translation_;
    int levels_;
  };

 private:
  struct Table {
    Name name;
    Relation relation;
    std::vector<Column*> columns;
    const Sieve* sieve;
  };

  Relations& relations_;
  const QueryContext& context_;
  std::deque<Column> columns_;
  std::deque<Sieve> sieves_;
  std::deque<Table> tables_;
  std::map<std::string, std::optional<std::optional<std::string>>> evaluated_;
  size_t names_ = 0;
  size_t examined_ = 0;
  size_t spent_ = 0;
  int depth_ = 0;
};

class QueryScope;
class CommonTables;

// What a query sees around itself.
struct Environment {
  Translation& translation;
  const Surroundings& surroundings;
  QueryScope* outer = nullptr;  // Where a correlated column is found.
  CommonTables* common_tables = nullptr;
  std::vector<std::string> views;  // Those that it is within, outermost first.
  int subquery_depth = 0;          // How many queries it is within as an expression or as a LATERAL.
};

std::string Define(std::string_view sql, const Column& column);

}  // namespace firn::sql::queries
