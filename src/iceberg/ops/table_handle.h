#pragma once

#include "iceberg/model/change.h"
#include "iceberg/model/file_io.h"

namespace firn::iceberg {

// One table in some catalog.
class TableHandle {
 public:
  virtual ~TableHandle() = default;

  // The present state. Fails with kNoSuchTable if the table that it first gave has made way for another of that name.
  virtual TableMetadata Load() = 0;
  // Returns the new state. After kOutcomeUnknown the change may have landed; after any other failure it has not.
  virtual TableMetadata Commit(const Change& change) = 0;
  virtual FileIo& files() = 0;

  // Where the catalog can, makes other writers wait for as long as the result lives, so that a change which is slow to
  // build can land among quick ones. Null where it cannot.
  virtual std::shared_ptr<void> HoldOffWriters() { return nullptr; }
};

}  // namespace firn::iceberg
