#pragma once

#include <functional>

#include "catalog/context.h"
#include "catalog/metadata/version_cache.h"
#include "catalog/state/journal.h"
#include "platform/base/keyed_mutex.h"

namespace firn::catalog {

// Gives any version of a table from its base onwards: from the cache, or else by replaying the journal on the base
// file. Thread-safe.
class Versions {
 public:
  Versions(const Context& context, VersionCache& cache) : context_(context), cache_(cache) {}

  // The version that the record names, or a later one. Fails with kNoSuchTable for a table without metadata.
  TableVersionPtr Current(const TableRecord& record);

  // The version after the entry with that index. `from`, if it is an earlier one of this history, saves work.
  TableVersionPtr At(const journal::History& history, size_t index, TableVersionPtr from = nullptr);

 private:
  TableVersionPtr Base(const TableRecord& record, const VersionCache::Entry& cached);

  Context context_;
  VersionCache& cache_;
  KeyedMutex load_locks_;
};

}  // namespace firn::catalog
