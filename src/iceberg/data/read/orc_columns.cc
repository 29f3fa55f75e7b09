#include "iceberg/data/read/orc_columns.h"

#include <arrow/array/data.h>
#include <arrow/type.h>
#include <arrow/util/bitmap_builders.h>
#include <arrow/util/key_value_metadata.h>

#include <orc/Type.hh>
#include <orc/Vector.hh>
#include <utility>

#include "iceberg/data/arrow_result.h"
#include "iceberg/model/value.h"

namespace firn::iceberg {
namespace {

using Buffer = std::shared_ptr<arrow::Buffer>;

std::shared_ptr<arrow::Field> ChildOf(const orc::Type& parent, uint64_t index, const std::string& name,
                                      const std::set<uint64_t>& in_nanos) {
  const orc::Type& child = *parent.getSubtype(index);
  std::shared_ptr<arrow::Field> field = arrow::field(name, FormOfOrc(child, in_nanos));
  if (!child.hasAttributeKey("iceberg.id")) return field;
  return field->WithMetadata(arrow::key_value_metadata({"PARQUET:field_id"}, {child.getAttributeValue("iceberg.id")}));
}

bool IsPresent(const orc::ColumnVectorBatch& column, size_t row) {
  return !column.hasNulls || column.notNull.data()[row] != 0;
}

// ORC leaves the slots of nulls unset, so `read` sees only the others.
template <typename T, typename Read>
std::vector<T> Gather(const orc::ColumnVectorBatch& column, size_t rows, const Read& read) {
  std::vector<T> values(rows);
  for (size_t row = 0; row < rows; ++row) {
    if (IsPresent(column, row)) values[row] = static_cast<T>(read(row));
  }
  return values;
}

template <typename T, typename OrcColumn>
std::vector<T> Numbers(const orc::ColumnVectorBatch& column, size_t rows) {
  const auto* stored = dynamic_cast<const OrcColumn&>(column).data.data();
  return Gather<T>(column, rows, [&](size_t row) { return stored[row]; });
}

std::vector<Int128> Decimals(const orc::ColumnVectorBatch& column, size_t rows) {
  if (const auto* narrow = dynamic_cast<const orc::Decimal64VectorBatch*>(&column)) {
    return Gather<Int128>(column, rows, [&](size_t row) { return narrow->values.data()[row]; });
  }
  const orc::Int128* stored = dynamic_cast<const orc::Decimal128VectorBatch&>(column).values.data();
  return Gather<Int128>(
      column, rows, [&](size_t row) { return (Int128{stored[row].getHighBits()} << 64) | stored[row].getLowBits(); });
}

std::vector<int64_t> Timestamps(const orc::ColumnVectorBatch& column, size_t rows, const arrow::DataType& form) {
  const auto& stored = dynamic_cast<const orc::TimestampVectorBatch&>(column);
  const int64_t unit_nanos = static_cast<const arrow::TimestampType&>(form).unit() == arrow::TimeUnit::NANO ? 1 : 1000;
  return Gather<int64_t>(column, rows, [&](size_t row) {
    const Int128 units = (Int128{stored.data.data()[row]} * (1'000'000'000 / unit_nanos)) +
                         FloorDivide(stored.nanoseconds.data()[row], unit_nanos);
    if (units < INT64_MIN || units > INT64_MAX) Fail(Code::kCorrupt, "a timestamp is out of its type's range");
    return units;
  });
}

Buffer Values(const orc::ColumnVectorBatch& column, size_t rows, const arrow::DataType& form) {
  switch (form.id()) {
    case arrow::Type::BOOL:
      return Must(arrow::internal::BytesToBits(Numbers<uint8_t, orc::LongVectorBatch>(column, rows)));
    case arrow::Type::INT32:
    case arrow::Type::DATE32:
      return arrow::Buffer::FromVector(Numbers<int32_t, orc::LongVectorBatch>(column, rows));
    case arrow::Type::INT64:
      return arrow::Buffer::FromVector(Numbers<int64_t, orc::LongVectorBatch>(column, rows));
    case arrow::Type::FLOAT:
      return arrow::Buffer::FromVector(Numbers<float, orc::DoubleVectorBatch>(column, rows));
    case arrow::Type::DOUBLE:
      return arrow::Buffer::FromVector(Numbers<double, orc::DoubleVectorBatch>(column, rows));
    case arrow::Type::DECIMAL128:
      return arrow::Buffer::FromVector(Decimals(column, rows));
    case arrow::Type::TIMESTAMP:
      return arrow::Buffer::FromVector(Timestamps(column, rows, form));
    default:
      Fail(Code::kNotImplemented, "it has an ORC union, which Iceberg has no type for");
  }
}

int32_t Offset(int64_t offset) {
  if (offset < 0 || offset > INT32_MAX) Fail(Code::kTooLarge, "a column holds over 2 GiB in one batch of rows");
  return static_cast<int32_t>(offset);
}

void CopyBytes(const orc::StringVectorBatch& column, size_t rows, arrow::ArrayData& into) {
  std::vector<int32_t> offsets(rows + 1);
  std::string bytes;
  for (size_t row = 0; row < rows; ++row) {
    const int64_t length = IsPresent(column, row) ? Offset(column.length.data()[row]) : 0;
    offsets[row + 1] = Offset(offsets[row] + length);
    if (length > 0) bytes.append(column.data.data()[row], static_cast<size_t>(length));
  }
  into.buffers.push_back(arrow::Buffer::FromVector(std::move(offsets)));
  into.buffers.push_back(arrow::Buffer::FromString(std::move(bytes)));
}

// Returns how many members the rows have in all.
size_t CopyOffsets(const int64_t* stored, size_t rows, arrow::ArrayData& into) {
  std::vector<int32_t> offsets(rows + 1);
  for (size_t row = 1; row <= rows; ++row) {
    offsets[row] = Offset(stored[row]);
    if (offsets[row] < offsets[row - 1]) Fail(Code::kCorrupt, "a list or map has a negative length");
  }
  const auto members = static_cast<size_t>(offsets.back());
  into.buffers.push_back(arrow::Buffer::FromVector(std::move(offsets)));
  return members;
}

void CopyMap(const orc::MapVectorBatch& column, size_t rows, arrow::ArrayData& into) {
  const auto& form = static_cast<const arrow::MapType&>(*into.type);
  const size_t members = CopyOffsets(column.offsets.data(), rows, into);
  const Column keys = CopyOrcColumn(*column.keys, members, form.key_type());
  if (keys->GetNullCount() != 0) Fail(Code::kCorrupt, "a map has a null key");
  into.child_data = {arrow::ArrayData::Make(form.value_type(), keys->length, {nullptr},
                                            {keys, CopyOrcColumn(*column.elements, members, form.item_type())})};
}

}  // namespace

std::shared_ptr<arrow::DataType> FormOfOrc(const orc::Type& type, const std::set<uint64_t>& in_nanos) {
  switch (type.getKind()) {
    case orc::BOOLEAN:
      return arrow::boolean();
    case orc::BYTE:
    case orc::SHORT:
    case orc::INT:
      return arrow::int32();
    case orc::LONG:
      return arrow::int64();
    case orc::FLOAT:
      return arrow::float32();
    case orc::DOUBLE:
      return arrow::float64();
    case orc::DECIMAL:
      if (type.getPrecision() == 0) return arrow::decimal128(38, 6);  // As Hive 0.11 wrote them.
      return Must(arrow::Decimal128Type::Make(static_cast<int>(type.getPrecision()), static_cast<int>(type.getScale())),
                  Code::kCorrupt);
    case orc::DATE:
      return arrow::date32();
    case orc::TIMESTAMP:
    case orc::TIMESTAMP_INSTANT:
      return arrow::timestamp(in_nanos.contains(type.getColumnId()) ? arrow::TimeUnit::NANO : arrow::TimeUnit::MICRO);
    case orc::LIST:
      return arrow::list(ChildOf(type, 0, "element", in_nanos));
    case orc::MAP:
      return std::make_shared<arrow::MapType>(ChildOf(type, 0, "key", in_nanos)->WithNullable(false),
                                              ChildOf(type, 1, "value", in_nanos));
    case orc::STRUCT: {
      arrow::FieldVector fields(type.getSubtypeCount());
      for (size_t index = 0; index < fields.size(); ++index) {
        fields[index] = ChildOf(type, index, type.getFieldName(index), in_nanos);
      }
      return arrow::struct_(fields);
    }
    case orc::UNION:
      return arrow::dense_union(arrow::FieldVector());
    default:
      return arrow::binary();  // Strings of all kinds too.
  }
}

std::vector<uint64_t> LeavesOfOrc(const orc::Type& type) {
  if (type.getSubtypeCount() == 0 || type.getKind() == orc::UNION) return {type.getColumnId()};
  std::vector<uint64_t> leaves;
  for (uint64_t index = 0; index < type.getSubtypeCount(); ++index) {
    for (const uint64_t leaf : LeavesOfOrc(*type.getSubtype(index))) leaves.push_back(leaf);
  }
  return leaves;
}

Column CopyOrcColumn(const orc::ColumnVectorBatch& column, size_t rows, const std::shared_ptr<arrow::DataType>& form) {
  Buffer present;
  if (column.hasNulls) {
    present = Must(arrow::internal::BytesToBits(Gather<uint8_t>(column, rows, [](size_t) { return 1; })));
  }
  Column copy = arrow::ArrayData::Make(form, static_cast<int64_t>(rows), {present});
  if (const auto* strings = dynamic_cast<const orc::StringVectorBatch*>(&column)) {
    CopyBytes(*strings, rows, *copy);
  } else if (const auto* map = dynamic_cast<const orc::MapVectorBatch*>(&column)) {
    CopyMap(*map, rows, *copy);
  } else if (const auto* list = dynamic_cast<const orc::ListVectorBatch*>(&column)) {
    const size_t members = CopyOffsets(list->offsets.data(), rows, *copy);
    copy->child_data = {CopyOrcColumn(*list->elements, members, form->field(0)->type())};
  } else if (const auto* structure = dynamic_cast<const orc::StructVectorBatch*>(&column)) {
    for (int index = 0; const orc::ColumnVectorBatch* field : structure->fields) {
      copy->child_data.push_back(CopyOrcColumn(*field, rows, form->field(index++)->type()));
    }
  } else {
    copy->buffers.push_back(Values(column, rows, *form));
  }
  return copy;
}

}  // namespace firn::iceberg
