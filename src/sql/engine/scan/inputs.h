#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "iceberg/data/batches.h"
#include "iceberg/model/schema.h"
#include "platform/base/stream.h"
#include "sql/engine/pool/lease.h"

namespace firn::sql {

// DuckDB text that reads input files of one layout. Their columns are then called s0, s1...
std::string ReadInputs(const std::vector<std::string>& names, size_t columns);

// The files that a job gives its worker, which can read no others.
class Inputs {
 public:
  using Emit = std::function<void(const iceberg::Batch&)>;

  explicit Inputs(Lease& lease) : lease_(lease) {}

  // A local copy of a remote file, if that is worth it and the job has room to keep it. Otherwise the file itself.
  // Thread-safe.
  std::shared_ptr<const RandomAccess> Localize(std::shared_ptr<const RandomAccess> bytes);

  // Gives it the very file, by a hard link, which holds even if tiering moves the object. The name is the same for as
  // long as the bytes are, so that workers can cache footers. Nothing if the file is not on this file system.
  std::optional<std::string> Link(const std::string& location, const RandomAccess& bytes);

  // Writes what each part emits, as batches of ToArrow(schema), and returns a SELECT of it all. Parts run in parallel.
  std::string Write(const iceberg::Schema& schema, size_t parts, const std::function<void(size_t, const Emit&)>& part);

  // The same failure, with the locations of linked files for their names.
  Error Explain(const Error& error) const;

  bool full() const { return written_bytes_ > lease_.options().spill_bytes; }

 private:
  Lease& lease_;
  StringMap locations_;  // By name.
  std::atomic<uint64_t> written_bytes_ = 0;
  std::atomic<uint64_t> copied_bytes_ = 0;
};

}  // namespace firn::sql
