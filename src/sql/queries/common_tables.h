#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sql/queries/translation.h"

namespace firn::sql::queries {

// The queries of one WITH clause. Each is translated once, and printed only if something refers to it.
class CommonTables {
 public:
  CommonTables(const Query& query, const Environment& outside);
  CommonTables(const CommonTables&) = delete;
  CommonTables& operator=(const CommonTables&) = delete;

  // For the query that the clause belongs to.
  const Environment& environment() const { return environment_; }

  // A source that reads the query of that name, in this clause or one around it.
  std::optional<Rows> Reference(const std::string& name, Position at);

  // Puts the clause before a SELECT.
  std::string Enclose(std::string select) const;

 private:
  struct Table {
    enum class State { kComplete, kNeedsAliases, kBeforeStep, kInStep };
    State state = State::kComplete;
    std::string name;  // DuckDB's.
    Rows rows;
    int references = 0;
  };

  void Define(const NamedQuery& named, bool recursive);
  Rows TranslateRecursive(const NamedQuery& named, Table& self);
  Rows Recursion(const Query& operation, const Table& self, const Rows& step);

  CommonTables* outer_;
  Environment environment_;
  std::map<std::string, Table> tables_;
  std::vector<const Table*> order_;
};

}  // namespace firn::sql::queries
