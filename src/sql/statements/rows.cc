#include "sql/statements/rows.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_nested.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/record_batch.h>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"
#include "iceberg/data/read/constants.h"

namespace firn::sql::statements {
namespace {

using iceberg::Must;

void Append(arrow::ArrayBuilder& builder, const Cell& cell, const iceberg::Type& type) {
  using enum iceberg::TypeKind;
  if (iceberg::IsNull(cell.value)) return Must(builder.AppendNull());
  switch (type.kind) {
    case kLong:
      return Must(static_cast<arrow::Int64Builder&>(builder).Append(std::get<int64_t>(cell.value)));
    case kString:
      return Must(static_cast<arrow::StringBuilder&>(builder).Append(std::get<std::string>(cell.value)));
    case kList: {
      auto& list = static_cast<arrow::ListBuilder&>(builder);
      Must(list.Append());
      for (const Cell& element : cell.parts) Append(*list.value_builder(), element, type.fields[0].type);
      return;
    }
    case kMap: {
      auto& map = static_cast<arrow::MapBuilder&>(builder);
      Must(map.Append());
      for (size_t i = 0; i < cell.parts.size(); ++i) {
        Append(i % 2 == 0 ? *map.key_builder() : *map.item_builder(), cell.parts[i], type.fields[i % 2].type);
      }
      return;
    }
    case kStruct:
      Must(static_cast<arrow::StructBuilder&>(builder).Append());
      for (size_t i = 0; i < type.fields.size(); ++i) {
        Append(*builder.child(static_cast<int>(i)), cell.parts.at(i), type.fields[i].type);
      }
      return;
    default:
      Must(builder.AppendArraySlice(arrow::ArraySpan(*iceberg::RepeatValue(cell.value, type, 1)), 0, 1));
  }
}

}  // namespace

struct Rows::Builders {
  std::vector<std::unique_ptr<arrow::ArrayBuilder>> columns;
};

Rows::Rows(const iceberg::Schema& schema, std::vector<size_t> columns)
    : columns_(std::move(columns)), builders_(std::make_unique<Builders>()) {
  for (const size_t column : columns_) {
    kept_.fields.push_back(schema.fields.at(column));
    builders_->columns.push_back(Must(arrow::MakeBuilder(iceberg::ToArrow(kept_.fields.back().type))));
  }
}

Rows::~Rows() = default;

void Rows::Add(const std::vector<Cell>& row) {
  for (size_t i = 0; i < columns_.size(); ++i)
    Append(*builders_->columns[i], row.at(columns_[i]), kept_.fields[i].type);
  ++size_;
}

iceberg::Batch Rows::Take() {
  arrow::ArrayVector arrays;
  for (const auto& builder : builders_->columns) arrays.push_back(Must(builder->Finish()));
  return arrow::RecordBatch::Make(iceberg::ToArrow(kept_), std::exchange(size_, 0), std::move(arrays));
}

}  // namespace firn::sql::statements
