#include "sql/statements/partition_totals.h"

#include "iceberg/ops/pruner.h"
#include "sql/statements/columns.h"

namespace firn::sql::statements {
namespace {

using iceberg::Field;
using iceberg::Value;

Field Struct(std::string name, std::vector<Field> fields) {
  return {.name = std::move(name), .type = {.kind = iceberg::TypeKind::kStruct, .fields = std::move(fields)}};
}

Field Count(std::string name) { return {.name = std::move(name), .type = {iceberg::TypeKind::kLong}}; }

void Sum(int64_t& total, int64_t more) {
  if (__builtin_add_overflow(total, more, &total)) Fail(Code::kCorrupt, "a manifest has an impossible count");
}

void Sum(std::optional<int64_t>& total, const std::optional<int64_t>& more) {
  if (!more) total.reset();
  if (total && more) Sum(*total, *more);
}

void Extend(std::optional<Value>& bound, const std::optional<std::string>& bytes, const iceberg::Type& type,
            std::strong_ordering outwards) {
  const Value value = bytes ? iceberg::FromBytes(*bytes, type).value_or(Value()) : Value();
  if (bound && iceberg::IsNull(*bound)) return;
  if (!bound || iceberg::IsNull(value) || iceberg::Compare(value, *bound) == outwards) bound = value;
}

bool HasBounds(const iceberg::Type& type) {
  using enum iceberg::TypeKind;
  return !type.IsNested() && !type.IsGeospatial() && type.kind != kVariant && type.kind != kUnknown;
}

}  // namespace

PartitionTotals::PartitionTotals(const iceberg::TableMetadata& table) : table_(table) {
  std::vector<iceberg::FieldId> identities;
  for (const iceberg::PartitionSpec& spec : table.specs) {
    const std::vector<Field> fields = PartitionFields(table, spec);
    for (size_t i = 0; i < fields.size(); ++i) {
      const iceberg::TransformKind transform = spec.fields[i].transform.kind;
      if (transform == iceberg::TransformKind::kVoid || !HasBounds(fields[i].type)) continue;
      if (transform == iceberg::TransformKind::kIdentity) identities.push_back(spec.fields[i].source_id);
      if (std::ranges::count(partition_fields_, fields[i].id, &Field::id) > 0) continue;
      partition_fields_.push_back(fields[i]);
      if (FindColumn(partition_fields_, fields[i].name) != partition_fields_.size() - 1) {
        partition_fields_.back().name += fmt::format("_{}", fields[i].id);
      }
    }
  }
  for (const Field& field : table.CurrentSchema().fields) {
    if (HasBounds(field.type) && std::ranges::count(identities, field.id) == 0) columns_.push_back(field);
  }
}

iceberg::Schema PartitionTotals::Schema() const {
  iceberg::Schema schema{.fields = {Count("record_count"), Count("file_count"), Count("total_size")}};
  if (!partition_fields_.empty()) schema.fields.insert(schema.fields.begin(), Struct("partition", partition_fields_));
  std::vector<Field> data;
  data.reserve(columns_.size());
  for (const Field& column : columns_) {
    data.push_back(Struct(column.name, {{.name = "min", .type = column.type},
                                        {.name = "max", .type = column.type},
                                        Count("null_count"),
                                        Count("nan_count")}));
  }
  if (!data.empty()) schema.fields.push_back(Struct("data", std::move(data)));
  iceberg::FieldId last;
  for (Field& field : schema.fields) Number(field, last);
  return schema;
}

iceberg::Partition PartitionTotals::InAllSpecs(const iceberg::DataFile& file) const {
  const std::vector<iceberg::PartitionField>& own = SpecOf(table_, file.spec_id).fields;
  iceberg::Partition partition;
  for (const Field& field : partition_fields_) {
    const auto index =
        static_cast<size_t>(std::ranges::find(own, field.id, &iceberg::PartitionField::id) - own.begin());
    partition.push_back(index < std::min(own.size(), file.partition.size()) ? file.partition[index] : Value());
  }
  return partition;
}

void PartitionTotals::Add(const iceberg::DataFile& file) {
  iceberg::Partition partition = InAllSpecs(file);
  Total& total = totals_[iceberg::PartitionKey({}, partition)];
  total.partition = std::move(partition);
  Sum(total.rows, file.record_count);
  Sum(total.files, 1);
  Sum(total.bytes, file.size_bytes);
  total.columns.resize(columns_.size());
  for (size_t i = 0; i < columns_.size(); ++i) {
    const iceberg::ColumnMetrics none;
    const iceberg::ColumnMetrics* found = file.MetricsOf(columns_[i].id);
    const iceberg::ColumnMetrics& metrics = found != nullptr ? *found : none;
    Column& column = total.columns[i];
    Sum(column.nulls, metrics.null_count);
    Sum(column.nans, metrics.nan_count);
    if (metrics.null_count == file.record_count) continue;
    Extend(column.lower, metrics.lower_bound, columns_[i].type, std::strong_ordering::less);
    Extend(column.upper, metrics.upper_bound, columns_[i].type, std::strong_ordering::greater);
  }
}

void PartitionTotals::WriteTo(Rows& rows) const {
  for (const auto& [key, total] : totals_) {
    std::vector<Cell> row = {total.rows, total.files, total.bytes};
    if (!partition_fields_.empty()) row.insert(row.begin(), Cell::Of({total.partition.begin(), total.partition.end()}));
    std::vector<Cell> data;
    data.reserve(total.columns.size());
    for (const Column& column : total.columns)
      data.push_back(Cell::Of({column.lower, column.upper, column.nulls, column.nans}));
    row.push_back(Cell::Of(std::move(data)));
    rows.Add(row);
  }
}

}  // namespace firn::sql::statements
