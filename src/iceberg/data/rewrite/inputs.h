#pragma once

#include <functional>
#include <span>
#include <vector>

#include "iceberg/data/read/shared_scan.h"
#include "iceberg/data/rewrite/context.h"

namespace firn::iceberg {

// All of an input, or those row groups of a large one that start in a range.
struct Slice {
  size_t input = 0;
  RowRange group_starts;
  int64_t rows = 0;   // About as many as it has, deleted ones included. Those of one input add up exactly.
  double pieces = 0;  // How many it would fill.
};

// Cuts these inputs so that no slice is much more than a piece, as far as their formats allow.
std::vector<Slice> SlicesOf(const RewriteContext& context, std::span<const size_t> inputs);

// Reads the live rows of slices, on any threads.
class SliceReader {
 public:
  SliceReader(const RewriteContext& context, std::vector<Slice> slices);

  const std::vector<Slice>& slices() const { return slices_; }
  // Once for each. Gives batches of the stored schema with a last column of origins, and reports the progress.
  void Read(size_t index, const std::function<void(const Batch&)>& receive);

 private:
  const RewriteContext& context_;
  std::vector<Slice> slices_;
  SharedScan scan_;
};

}  // namespace firn::iceberg
