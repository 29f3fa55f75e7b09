#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "iceberg/data/delete_writer.h"
#include "ingest/writer/key_runs.h"

namespace firn::ingest {

// Says where the live rows with some keys are, among some data files. A file's keys are read when they are first
// needed, and kept on disk. Nothing is stored: it follows whatever files it is given, so compaction, other writers and
// crashes need no care.
class KeyIndex {
 public:
  // For a removal that takes every row with its key.
  static constexpr uint32_t kAllRows = UINT32_MAX;

  KeyIndex(iceberg::FileIo& io, std::string scratch) : io_(io), runs_(std::move(scratch)) {}

  // Makes these its files.
  void Follow(std::vector<iceberg::FileTask> tasks);
  // A file that is in no snapshot yet.
  void Add(const iceberg::DataFile& file);
  // Reads the keys that it lacks. `key` holds the key's columns. The calls below need this first.
  void Complete(const iceberg::TableMetadata& table, const iceberg::Schema& key);

  using Visit = std::function<void(const iceberg::FileTask&, int64_t position, Keyed& wanted)>;
  void Find(std::span<Keyed> sorted, const Visit& visit) const;
  // Takes rows for dead, for each key up to its number, which is left at what is still to go.
  void Remove(std::span<Keyed> sorted);
  // Those rows, since the last call.
  std::vector<iceberg::RowDeletes> TakeRemoved();

 private:
  struct Indexed {
    iceberg::FileTask task;
    std::optional<std::vector<KeyRun>> runs;
    std::set<std::string> deletes;  // Those that `dead` has.
    iceberg::PositionSet dead;
    iceberg::PositionSet removed;
  };

  std::vector<KeyRun> ReadKeys(const iceberg::TableMetadata& table, const iceberg::Schema& key, const Indexed& file);
  void ReadNewDeletes();

  iceberg::FileIo& io_;
  std::mutex adding_;  // To `runs_`.
  KeyRuns runs_;
  std::map<std::string, Indexed> files_;
};

}  // namespace firn::ingest
