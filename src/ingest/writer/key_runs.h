#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ingest/writer/cells.h"
#include "platform/base/file.h"

namespace firn::ingest {

// A key with a number: a row's position, or how many rows are to go.
struct Keyed {
  uint64_t high = 0;
  uint32_t low = 0;
  uint32_t number = 0;

  KeyHash key() const { return {high, low}; }
};

void SortByKey(std::vector<Keyed>& entries);

// Where some sorted entries lie in a KeyRuns. It takes 8 bytes of memory for each 256 of them.
struct KeyRun {
  uint64_t offset = 0;
  size_t size = 0;
  std::vector<uint64_t> firsts;  // Of its pages.
};

// Sorted entries in a scratch file, which has no name and goes with this.
class KeyRuns {
 public:
  explicit KeyRuns(std::string folder) : folder_(std::move(folder)) {}

  KeyRun Add(std::span<const Keyed> sorted);
  std::vector<Keyed> Read(const KeyRun& run) const;
  void Free(const KeyRun& run) const;

  // Visits each pair of a wanted entry and one of the run's with the same key. It reads only the pages that may hold
  // any.
  void Match(const KeyRun& run, std::span<Keyed> sorted,
             const std::function<void(Keyed& wanted, uint32_t number)>& visit) const;

 private:
  void ReadInto(const KeyRun& run, size_t first, std::vector<Keyed>& entries) const;

  std::string folder_;
  std::optional<File> file_;
  uint64_t end_ = 0;
};

}  // namespace firn::ingest
