#pragma once

#include <string>
#include <vector>

#include "iceberg/data/rewrite/context.h"
#include "iceberg/data/write/row_keys.h"

namespace firn::iceberg {

// A Z-shaped curve through the fields of the table's sort order. It interleaves the bits of ranks, not of values, so
// that each field counts the same whatever its type, range and skew.
class ZOrder {
 public:
  // Reads those fields of all the tasks, for the sample that values are ranked in.
  explicit ZOrder(const RewriteContext& context);

  // Appends each row's place on the curve to its key. The batch starts with the columns of the stored schema.
  std::shared_ptr<arrow::Array> Extend(const arrow::Array& keys, const Batch& batch) const;

 private:
  struct Axis {
    RowKeys keys;
    std::vector<std::string> values;  // The sample's distinct ones, ascending.
    std::vector<uint16_t> ranks;      // In turn: of what lies just below a value, and of that value.

    void Rank(std::vector<std::string> sample);
    uint16_t RankOf(std::string_view key) const;
  };

  std::vector<Axis> axes_;
};

}  // namespace firn::iceberg
