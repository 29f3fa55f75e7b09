#pragma once

#include <cmath>

#include "iceberg/codec/manifest_file.h"
#include "support/helpers.h"

namespace firn::testing {

inline std::string RandomString(Dice& dice, size_t size) {
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(dice.Bits());
  return bytes;
}

// Of any magnitude.
inline int64_t RandomLong(Dice& dice) { return static_cast<int64_t>(dice.Bits()) >> dice.Below(64); }

inline iceberg::Value RandomValue(Dice& dice, const iceberg::Type& type) {
  using enum iceberg::TypeKind;
  if (dice.OneIn(6)) return {};
  switch (type.kind) {
    case kBoolean:
      return dice.OneIn(2);
    case kInt:
    case kDate:
      return int64_t{static_cast<int32_t>(RandomLong(dice))};
    case kTime:
      return static_cast<int64_t>(dice.Below(86'400'000'000));
    case kFloat:
    case kDouble:
      return dice.Pick<double>({0.0, -0.0, 1.5, -1024.25, NAN, INFINITY});
    case kDecimal: {
      iceberg::Int128 limit = 1;
      for (int i = 0; i < type.precision; ++i) limit *= 10;
      return dice.Pick<iceberg::Int128>({limit - 1, 1 - limit, 0, -1, -128 % limit, RandomLong(dice) % limit});
    }
    case kString:
      return dice.Pick<std::string>({"", "a", "São Paulo", "a/b#c%d+e f"});
    case kUuid:
      return RandomString(dice, 16);
    case kFixed:
      return RandomString(dice, static_cast<size_t>(type.length));
    case kBinary:
      return RandomString(dice, dice.Below(20));
    default:
      return RandomLong(dice);
  }
}

inline std::vector<iceberg::ColumnMetrics> RandomMetrics(Dice& dice) {
  const auto number = [&] { return dice.OneIn(3) ? std::nullopt : std::optional(RandomLong(dice)); };
  const auto bound = [&] { return dice.OneIn(3) ? std::nullopt : std::optional(RandomString(dice, dice.Below(20))); };
  std::vector<iceberg::ColumnMetrics> metrics;
  for (const int32_t id : {1, 2, 3, 70, iceberg::kDeletedPathColumn.value}) {
    const iceberg::ColumnMetrics column{iceberg::FieldId(id), number(), number(), number(), number(), bound(), bound()};
    if (!dice.OneIn(4) && column != iceberg::ColumnMetrics{column.id}) metrics.push_back(column);
  }
  return metrics;
}

// For the table's default spec, with all that its version can store, and leaving nothing to be inherited.
inline iceberg::ManifestEntry RandomEntry(Dice& dice, const iceberg::TableMetadata& table, bool deletes) {
  using namespace iceberg;
  const auto sequence = [&] { return table.format_version == 1 ? 0 : static_cast<int64_t>(dice.Below(100)); };
  ManifestEntry entry{static_cast<EntryStatus>(dice.Below(3)), SnapshotId(RandomLong(dice)), sequence(), sequence()};
  DataFile& file = entry.file;
  file = {.path = fmt::format("s3://bucket/a%20b/{}", dice.Bits()),
          .format = static_cast<FileFormat>(dice.Below(3)),
          .spec_id = table.default_spec_id,
          .record_count = static_cast<int64_t>(dice.Below(1'000'000)),
          .size_bytes = RandomLong(dice),
          .metrics = RandomMetrics(dice)};
  for (const Field& field : PartitionFields(table, table.DefaultSpec())) {
    file.partition.push_back(RandomValue(dice, field.type));
  }
  if (dice.OneIn(2)) file.key_metadata = RandomString(dice, 4);
  if (dice.OneIn(2)) file.split_offsets = {4, RandomLong(dice)};
  if (dice.OneIn(2)) file.sort_order_id = SortOrderId(1);
  if (!deletes) {
    if (table.format_version >= 3 && dice.OneIn(2)) file.first_row_id = RandomLong(dice);
  } else if (dice.OneIn(2)) {
    file.content = Content::kEqualityDeletes;
    file.equality_ids = {FieldId(3), FieldId(1)};
  } else {
    file.content = Content::kPositionDeletes;
    file.referenced_data_file = "data";
    if (table.format_version >= 3) {
      file.format = FileFormat::kPuffin;
      file.content_offset = 4;
      file.content_size_bytes = 40;
    }
  }
  return entry;
}

}  // namespace firn::testing
