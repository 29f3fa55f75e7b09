#pragma once

#include <optional>
#include <vector>

#include "catalog/finder.h"
#include "catalog/grants/cells.h"

namespace firn::catalog::grants {

// What the server is to do with a table for a caller who never gets at its files.
enum class Use {
  kDescribe,  // Any grant on the table.
  kSelect,    // SELECT, perhaps on a part.
  kInsert,    // INSERT.
  kDelete,    // DELETE, and SELECT on all of it.
  kUpdate,    // Also for MERGE: INSERT, DELETE, and SELECT on all of it.
  kAlter,     // ALTER.
};

struct Admission {
  TableRecord record;
  // Set if kDescribe or kSelect reaches only the union of these. If there are none, that is nothing.
  std::optional<std::vector<Cells>> cells;
  // Whether the caller may read the raw files too. If not, they get no metadata tables, hidden columns such as $path,
  // locations of files, or statistics.
  bool reads_files = true;

  bool Shows(iceberg::FieldId column) const {
    return !cells || std::ranges::any_of(*cells, [&](const Cells& some) { return some.Shows(column); });
  }
};

// Finder::Table with kLoadActions (to describe or select) or kCommitActions, and it fails in the same ways. But it also
// admits those whose grants cover just this use. Finder itself honours only grants that may reach the raw files:
// SELECT on all of a table for kLoadActions, and ALL for kCommitActions.
Admission Admit(const Context& context, const Finder& finder, const access::Caller& caller, const TableName& name,
                std::optional<Kind> kind, Use use);

// For Glue's and Athena's descriptions of a table or view. `action` is Glue's.
Admission AdmitToGlue(const Context& context, const Finder& finder, const access::Caller& caller, const TableName& name,
                      std::string_view action);

}  // namespace firn::catalog::grants
