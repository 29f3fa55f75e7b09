#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/writer/key_runs.h"

namespace firn::ingest {

// Changes to one table, collapsed by key: the rows that are left, and the keys whose older rows are to go.
class ChangeBuffer {
 public:
  // A row that has unchanged cells, which the stored row with that key must fill.
  struct Incomplete {
    KeyHash earlier;
    std::string row;
  };

  ChangeBuffer();
  ~ChangeBuffer();

  // Without a key, no later change in this buffer can reach the row.
  void Add(std::string_view row, const std::optional<KeyHash>& key);
  // Takes every row with the key, or else just one.
  void Remove(const KeyHash& key, bool all);
  // The row takes the place of all with the old key.
  void Replace(const KeyHash& old_key, std::string_view row, const KeyHash& key, const iceberg::Schema& schema);

  bool empty() const;
  size_t bytes() const;

  // Oldest first. Returns the rows that it could not visit.
  std::vector<Incomplete> VisitRows(const std::function<void(std::string_view)>& visit) const;
  // Sorted, each with how many rows are to go.
  std::vector<Keyed> Removals() const;
  void Clear();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace firn::ingest
