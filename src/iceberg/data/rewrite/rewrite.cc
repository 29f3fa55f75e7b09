#include "iceberg/data/rewrite.h"

#include <algorithm>
#include <numeric>

#include "iceberg/data/rewrite/strategies.h"
#include "iceberg/data/write/row_keys.h"
#include "platform/base/error.h"
#include "platform/base/heap.h"

namespace firn::iceberg {
namespace {

constexpr int64_t kBytesWorthReturning = 4 << 20;

struct PartitionInputs {
  Partition partition;
  std::vector<size_t> inputs;
};

// Nothing if the rows of some input have yet to be split by the default spec.
std::optional<std::map<std::string, PartitionInputs>> ByPartition(const RewriteContext& context) {
  const PartitionSpec& spec = context.table.DefaultSpec();
  std::map<std::string, PartitionInputs> partitions;
  for (size_t input = 0; input < context.tasks.size(); ++input) {
    const DataFile& file = context.tasks[input].data.file;
    if (file.spec_id != context.table.default_spec_id && !IsUnpartitioned(spec)) return std::nullopt;
    const Partition partition = IsUnpartitioned(spec) ? Partition(spec.fields.size()) : file.partition;
    PartitionInputs& group = partitions[PartitionKey(context.table.default_spec_id, partition)];
    group.partition = partition;
    group.inputs.push_back(input);
  }
  return partitions;
}

void CheckHasOrder(const RewriteContext& context) {
  if (!RowKeys({}, context.table.DefaultSortOrder().fields, context.layout.stored).sorts()) {
    Fail(Code::kInvalid, "the table has no sort order, or one with a transform that is unknown");
  }
}

}  // namespace

Rewritten RewriteFiles(FileIo& io, const TableMetadata& table, const std::vector<FileTask>& tasks,
                       const RewriteOptions& options) {
  const RewriteContext context(io, table, tasks, options);
  const bool reorders = options.order != RowOrder::kAsStored;
  if (reorders) CheckHasOrder(context);
  Outputs outputs(context);
  int64_t groups_copied = 0;
  if (const auto partitions = reorders ? std::nullopt : ByPartition(context)) {
    for (const auto& [key, group] : *partitions) {
      groups_copied += PackInputs(context, group.inputs, group.partition, outputs);
    }
  } else {
    std::vector<size_t> inputs(tasks.size());
    std::iota(inputs.begin(), inputs.end(), 0);
    SortInputs(context, inputs, outputs);
  }
  Rewritten result = outputs.Finish();
  result.row_groups_copied = groups_copied;
  const auto is_large = [](const DataFile& file) { return file.size_bytes >= kBytesWorthReturning; };
  if (std::ranges::any_of(result.files, is_large)) ReturnFreeMemory();
  return result;
}

}  // namespace firn::iceberg
