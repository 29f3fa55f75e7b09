#include "iceberg/data/rewrite/z_order.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/builder_binary.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <random>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/read/shared_scan.h"
#include "platform/base/parallel.h"

namespace firn::iceberg {
namespace {

constexpr int64_t kSampleRows = 8192;
constexpr size_t kComparedBytes = 256;  // Of a long value.
constexpr size_t kRankBits = 16;
constexpr size_t kMemoryForReader = 128 << 20;

using Sample = std::vector<std::vector<std::string>>;  // For each field, the keys of some rows.

std::string_view KeyAt(const arrow::Array& keys, int64_t row) {
  return static_cast<const arrow::BinaryArray&>(keys).GetView(row);
}

Schema ColumnsOfOrder(const RewriteContext& context) {
  Schema schema;
  for (const Field& column : context.schema.fields) {
    const auto is_in_column = [&](const SortField& field) {
      const std::vector<const Field*> path = context.schema.PathTo(field.source_id);
      return !path.empty() && path[0] == &column;
    };
    if (std::ranges::any_of(context.table.DefaultSortOrder().fields, is_in_column)) schema.fields.push_back(column);
  }
  return schema;
}

// Steps of random length, because even ones could keep time with a pattern in the rows.
Sample SampleOf(BatchSource& batches, const StoredSchema& stored, const RewriteContext& context, int64_t mean_step,
                size_t seed) {
  const std::vector<SortField>& order = context.table.DefaultSortOrder().fields;
  std::vector<RowKeys> keys;
  keys.reserve(order.size());
  for (const SortField& field : order) keys.emplace_back(PartitionSpec(), std::vector{field}, stored);
  Sample sample(order.size());
  std::mt19937_64 random(seed);
  std::geometric_distribution<int64_t> gap(1 / (static_cast<double>(mean_step) + 0.01));
  int64_t row = gap(random);
  while (const Batch batch = batches.Next()) {
    const Batch rows = stored.Conform(batch);
    for (; row < rows->num_rows(); row += 1 + gap(random)) {
      for (size_t field = 0; field < order.size(); ++field) {
        sample[field].emplace_back(KeyAt(*keys[field].KeysOf(rows->Slice(row, 1)), 0).substr(0, kComparedBytes));
      }
    }
    row -= rows->num_rows();
    context.Report(0);
  }
  return sample;
}

std::vector<Sample> SampleTasks(const RewriteContext& context) {
  const Schema schema = ColumnsOfOrder(context);
  if (schema.fields.empty()) return {};
  const StoredSchema stored(schema);
  int64_t mean_step = 1;
  double rows = 0;
  for (const FileTask& task : context.tasks) rows += static_cast<double>(task.data.file.record_count);
  mean_step += static_cast<int64_t>(std::clamp(rows / kSampleRows, 0.0, 1e12));

  SharedScan scan(context.io, context.table, schema, context.tasks);
  std::vector<Sample> samples(context.tasks.size());
  ParallelFor(
      samples.size(),
      [&](size_t task) { samples[task] = SampleOf(*scan.Read(task), stored, context, mean_step, task); },
      std::clamp<size_t>(context.options.memory_bytes / kMemoryForReader, 1, CoreCount()));
  return samples;
}

}  // namespace

// A value ranks in the middle of its share of the sample, so that a field with few values is split by the first bits.
void ZOrder::Axis::Rank(std::vector<std::string> sample) {
  std::ranges::sort(sample);
  const auto rank = [&](int64_t halves) {
    return static_cast<uint16_t>(halves * UINT16_MAX / (2 * std::ssize(sample)));
  };
  for (auto first = sample.begin(); first != sample.end();) {
    const auto end = std::upper_bound(first, sample.end(), *first);
    ranks.push_back(rank(2 * (first - sample.begin())));
    ranks.push_back(rank((first - sample.begin()) + (end - sample.begin())));
    values.push_back(*first);
    first = end;
  }
  ranks.push_back(UINT16_MAX);
}

uint16_t ZOrder::Axis::RankOf(std::string_view key) const {
  key = key.substr(0, kComparedBytes);
  const auto found = std::ranges::lower_bound(values, key, std::less<>());
  const bool sampled = found != values.end() && *found == key;
  return ranks[(2 * static_cast<size_t>(found - values.begin())) + (sampled ? 1 : 0)];
}

ZOrder::ZOrder(const RewriteContext& context) {
  std::vector<Sample> samples = SampleTasks(context);
  for (const SortField& field : context.table.DefaultSortOrder().fields) {
    std::vector<std::string> sample;
    for (Sample& of_task : samples) std::ranges::move(of_task[axes_.size()], std::back_inserter(sample));
    axes_.push_back({RowKeys({}, {field}, context.layout.stored)});
    axes_.back().Rank(std::move(sample));
  }
}

std::shared_ptr<arrow::Array> ZOrder::Extend(const arrow::Array& keys, const Batch& batch) const {
  arrow::ArrayVector values;
  for (const Axis& axis : axes_) values.push_back(axis.keys.KeysOf(batch));
  arrow::BinaryBuilder extended;
  Must(extended.Reserve(batch->num_rows()));
  std::string key;
  for (int64_t row = 0; row < batch->num_rows(); ++row) {
    key = KeyAt(keys, row);
    const size_t start = key.size();
    key.append(axes_.size() * kRankBits / 8, 0);
    for (size_t axis = 0; axis < axes_.size(); ++axis) {
      const unsigned rank = axes_[axis].RankOf(KeyAt(*values[axis], row));
      for (size_t bit = 0; bit < kRankBits; ++bit) {
        const size_t place = (bit * axes_.size()) + axis;
        const unsigned mask = ((rank >> (kRankBits - 1 - bit)) & 1) << (7 - (place % 8));
        char& byte = key[start + (place / 8)];
        byte = static_cast<char>(static_cast<unsigned char>(byte) | mask);
      }
    }
    Must(extended.Append(key));
  }
  return Must(extended.Finish());
}

}  // namespace firn::iceberg
