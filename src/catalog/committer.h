#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/finder.h"
#include "catalog/followers.h"
#include "catalog/metadata/write_behind.h"
#include "catalog/references/roots.h"

namespace firn::catalog {

// What one transaction does to one table or view.
struct Landing {
  // As it was read, or for a new row as it is to be.
  TableRecord record;
  bool is_new = false;
  std::optional<TableRecord> replaces;  // The staged row whose warehouse a new one takes over.
  StringMap tags;                       // Of a new row.
  StringMap settings;
  // The dropped tables whose place in an ordinary bucket a new row of the default catalog takes.
  std::optional<std::vector<TableRecord>> displaces;
  bool skips_archive = false;  // Of the old version, which Glue otherwise lists in the default catalog.

  // The new version, if there is one.
  std::optional<std::string> location;
  std::string uuid;
  TableVersionPtr table_version;    // For the cache.
  std::vector<Root> removed_roots;  // Those of the old version that it lacks. Only kinds and locations count.
  TableVersionPtr old_version;      // Needed if roots are removed.
  // Its file exists already if neither of these is set.
  std::optional<Rope> file_content;    // Written first.
  std::optional<std::string> updates;  // Journalled, so that the file can follow.
};

// Whether a commit to the table is journalled, and its file may follow. In an ordinary bucket clients can remove the
// base file, so nothing may depend on it. A journal that came with a backup goes on until it is written out.
bool Journals(const Context& context, const TableRecord& table);

// The one place where a table's or view's pointer moves. Thread-safe.
class Committer {
 public:
  Committer(const Context& context, VersionCache& cache, WriteBehind& write_behind, const Followers& followers)
      : context_(context), cache_(cache), write_behind_(write_behind), followers_(followers) {}

  // Lands all or none, and brings the records up to date. `also` runs in the same transaction, first. The receipt
  // holds the first record's id. The caller holds the lock of each row that is not new.
  //
  // After kOutcomeUnknown the change may have landed; after any other failure it has not.
  void Land(const access::Caller& caller, std::vector<Landing>& landings, Instant now,
            const db::Database::Work& also = {}) const;
  TableRecord Land(const access::Caller& caller, Landing landing, const db::Database::Work& also = {}) const;

 private:
  void DiscardFiles(const std::vector<Landing>& landings) const;

  Context context_;
  VersionCache& cache_;
  WriteBehind& write_behind_;
  const Followers& followers_;
};

}  // namespace firn::catalog
