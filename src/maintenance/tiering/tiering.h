#pragma once

#include <functional>

#include "iceberg/model/data_file.h"
#include "maintenance/subject.h"

namespace firn::maintenance {

// Intelligent-Tiering, for the tables of that storage class. Thread-safe.
class Tiering {
 public:
  virtual ~Tiering() = default;

  // Moves the files that have been idle for long enough, or says in the note that nothing moves, and why.
  virtual Outcome Run(const Subject& subject) = 0;
  // Tells which of the table's files have left the frequent tier. It may be empty.
  virtual std::function<bool(const iceberg::DataFile&)> ColdFiles(const catalog::TableRecord& table) = 0;
};

}  // namespace firn::maintenance
