#include "iceberg/ops/pruner.h"

#include "iceberg/ops/ranges.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

// A partition field's own id may also be a column's, so within a filter it goes by a negative one.
FieldId StandInFor(size_t partition_index) { return FieldId(-1 - static_cast<int32_t>(partition_index)); }

[[noreturn]] void FailAsUnknown(SpecId id) {
  Fail(Code::kCorrupt, "a manifest uses the partition spec {}, which the table lacks", id);
}

const Field& FilterColumn(const TableMetadata& table, FieldId id) {
  const Field* column = FindFieldInAnySchema(table, id);
  if (column == nullptr) Fail(Code::kInvalid, "the filter names the field id {}, which the table lacks", id);
  if (column->type.IsNested() || !IsOutsideCollections(table.CurrentSchema().PathTo(id))) {
    Fail(Code::kInvalid, "column {} cannot be filtered on: it is nested, or in a list or map", Excerpt(column->name));
  }
  return *column;
}

}  // namespace

const PartitionSpec& SpecOf(const TableMetadata& table, SpecId id) {
  const PartitionSpec* spec = table.FindSpec(id);
  if (spec == nullptr) FailAsUnknown(id);
  return *spec;
}

Pruner::Pruner(const TableMetadata& table, const Expression& filter) : filter_(filter) {
  for (const FieldId id : filter.Fields()) columns_.emplace(id, &FilterColumn(table, id));
  for (const PartitionSpec& spec : table.specs) {
    layouts_.emplace(spec.id, Layout{&spec, PartitionFields(table, spec), WithBuckets(filter, spec)});
  }
}

Expression Pruner::WithBuckets(const Expression& filter, const PartitionSpec& spec) const {
  Expression rewritten{filter.op, filter.field, filter.values};
  for (const Expression& child : filter.children) rewritten.children.push_back(WithBuckets(child, spec));
  if (filter.op != Expression::Op::kIn) return rewritten;
  const Type& source = columns_.at(filter.field)->type;
  for (size_t i = 0; i < spec.fields.size(); ++i) {
    const Transform& transform = spec.fields[i].transform;
    if (spec.fields[i].source_id != filter.field || transform.kind != TransformKind::kBucket) continue;
    Expression buckets{Expression::Op::kIn, StandInFor(i)};
    for (const Value& value : filter.values) buckets.values.push_back(ApplyTransform(transform, value, source));
    rewritten = Expression::And({std::move(buckets), std::move(rewritten)});
  }
  return rewritten;
}

const Pruner::Layout& Pruner::LayoutOf(SpecId spec) const {
  const auto found = layouts_.find(spec);
  if (found == layouts_.end()) FailAsUnknown(spec);
  return found->second;
}

ColumnRange Pruner::Range(const Layout& layout, FieldId id,
                          const std::function<ColumnRange(size_t)>& partition_range) const {
  if (id.value < 0) return partition_range(static_cast<size_t>(-1 - id.value));
  ColumnRange range;
  for (size_t i = 0; i < layout.fields.size(); ++i) {
    const PartitionField& field = layout.spec->fields[i];
    if (field.source_id != id) continue;
    Narrow(range, RangeBeforeTransform(field.transform, columns_.at(id)->type, partition_range(i)));
  }
  return range;
}

ColumnRange Pruner::RangeInRows(const DataFile& file, FieldId id) const {
  ColumnRange range = Range(LayoutOf(file.spec_id), id, [&](size_t i) {
    return i < file.partition.size() ? ColumnRange::Exactly(file.partition[i]) : ColumnRange();
  });
  if (id.value >= 0 && file.content == Content::kData) Narrow(range, RangeInFile(file, *columns_.at(id)));
  return range;
}

bool Pruner::MightMatch(const ManifestFile& manifest) const {
  const Layout& layout = LayoutOf(manifest.spec_id);
  const auto summary = [&](size_t i) { return RangeInManifest(manifest, i, layout.fields[i].type); };
  return iceberg::MightMatch(layout.with_buckets, [&](FieldId id) { return Range(layout, id, summary); });
}

bool Pruner::MightMatch(const DataFile& file) const {
  return iceberg::MightMatch(LayoutOf(file.spec_id).with_buckets, [&](FieldId id) { return RangeInRows(file, id); });
}

bool Pruner::MustMatch(const DataFile& file) const {
  return iceberg::MustMatch(filter_, [&](FieldId id) { return RangeInRows(file, id); });
}

}  // namespace firn::iceberg
