#pragma once

#include "sql/statements/draft.h"

namespace firn::sql::statements {

// An UPDATE, DELETE or MERGE as one query, which reads the table once and gives a row for each change.
struct ChangeQuery {
  // The first columns of its result. The last two are null for a row to insert.
  static constexpr int kActionColumn = 0;  // An index of `actions`, or null for none.
  static constexpr int kTaskColumn = 1;
  static constexpr int kPositionColumn = 2;

  struct Action {
    bool removes = false;          // The old row.
    std::optional<Sources> write;  // The new one, with its row id in version 3.
  };

  Query query;
  iceberg::Schema result;
  std::vector<Action> actions;
};

// Each takes the table's qualified name.
ChangeQuery QueryOf(const Update& update, const Name& name, const iceberg::TableMetadata& table);
ChangeQuery QueryOf(const Delete& deletion, const Name& name, const iceberg::TableMetadata& table);
ChangeQuery QueryOf(const Merge& merge, const Name& name, const iceberg::TableMetadata& table);

}  // namespace firn::sql::statements
