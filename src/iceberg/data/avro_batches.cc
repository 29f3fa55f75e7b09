#include "iceberg/data/avro_batches.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_decimal.h>
#include <arrow/array/builder_nested.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/record_batch.h>
#include <arrow/util/decimal.h>

#include "iceberg/codec/avro/container_reader.h"
#include "iceberg/codec/avro/values.h"
#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"
#include "iceberg/data/avro_types.h"

namespace firn::iceberg {
namespace {

using avro::Decoder;
using avro::Node;

constexpr int64_t kMicrosPerDay = 86'400'000'000;
constexpr int64_t kBatchRows = 16 << 10;
constexpr size_t kBatchBytes = 32 << 20;
// One byte of input can be a null that takes far more room in Arrow, so the output has a limit of its own.
constexpr size_t kMaxBatchBytes = 512 << 20;
// Arrow reserves room for dozens of values at the first.
constexpr size_t kMaxFixedBytesPerRow = 16 << 20;

// Where one node's values go.
struct Column {
  const Node* node;
  const Type* type;
  arrow::ArrayBuilder* builder;
  bool required;
  std::vector<Column> parts;
  size_t value_bytes = sizeof(Int128);  // At most, beside its parts and its text.
  size_t null_bytes = 0;                // At most, with its parts.

  template <typename Builder>
  Builder& As() const {
    return static_cast<Builder&>(*builder);
  }
};

Column Bind(const Node& node, const Type& type, bool required, arrow::ArrayBuilder* builder) {
  static const Type binary{TypeKind::kBinary};
  Column column{&node, &type, builder, required};
  column.value_bytes += node.size;
  column.null_bytes = column.value_bytes;
  const std::vector<Node>& parts = PartsOf(node, type);
  for (size_t i = 0; i < parts.size(); ++i) {
    if (type.kind == TypeKind::kVariant) {
      column.parts.push_back(Bind(parts[i], binary, true, builder->child(parts[i].name == "metadata" ? 0 : 1)));
    } else {
      arrow::ArrayBuilder* part = nullptr;
      if (type.kind == TypeKind::kStruct) {
        part = builder->child(static_cast<int>(i));
      } else if (type.kind == TypeKind::kList) {
        part = column.As<arrow::ListBuilder>().value_builder();
      } else {
        part = i == 0 ? column.As<arrow::MapBuilder>().key_builder() : column.As<arrow::MapBuilder>().item_builder();
      }
      column.parts.push_back(Bind(parts[i], type.fields[i].type, type.fields[i].required, part));
    }
    column.null_bytes += column.parts.back().null_bytes;
  }
  return column;
}

class AvroSource final : public BatchSource {
 public:
  explicit AvroSource(std::shared_ptr<const RandomAccess> file) : container_(std::move(file)) {
    const Node& root = container_.schema();
    row_type_ = FieldOfAvro(root).type;
    if (row_type_.kind != TypeKind::kStruct) root.Reject("is not a record");
    const std::shared_ptr<arrow::DataType> arrow_type = ToArrow(row_type_);
    schema_ = arrow::schema(arrow_type->fields());
    rows_ = Must(arrow::MakeBuilder(arrow_type));
    root_ = Bind(root, row_type_, true, rows_.get());
    if (root_.null_bytes > kMaxFixedBytesPerRow) {
      root.Reject(fmt::format("has more than {} bytes of fixed width", kMaxFixedBytesPerRow));
    }
  }

  const std::shared_ptr<arrow::Schema>& schema() const { return schema_; }

  Batch Next() override {
    built_bytes_ = 0;
    while (rows_->length() < kBatchRows && built_bytes_ < kBatchBytes) {
      Decoder* row = container_.NextRow();
      if (row == nullptr) break;
      ReadPresent(*row, root_);
    }
    const int64_t count = rows_->length();
    if (count == 0) return nullptr;
    return arrow::RecordBatch::Make(schema_, count, Must(rows_->Finish())->data()->child_data);
  }

 private:
  void Spend(size_t bytes) {
    built_bytes_ += bytes;
    if (built_bytes_ > kMaxBatchBytes) Fail(Code::kCorrupt, "an Avro row unpacks past {} bytes", kMaxBatchBytes);
  }

  void Read(Decoder& in, const Column& column) {
    if (in.IsPresent(*column.node)) return ReadPresent(in, column);
    if (column.required) column.node->Reject("is null");
    Spend(column.null_bytes);
    Must(column.builder->AppendNull());
  }

  void ReadParts(Decoder& in, const Column& column) {
    for (const Column& part : column.parts) Read(in, part);
  }

  void ReadPresent(Decoder& in, const Column& column) {
    using enum TypeKind;
    Spend(column.value_bytes);
    switch (column.type->kind) {
      case kStruct:
      case kVariant:
        Must(column.As<arrow::StructBuilder>().Append());
        return ReadParts(in, column);
      case kList:
        Must(column.As<arrow::ListBuilder>().Append());
        return in.ForEachItem(*column.node, [&] { ReadParts(in, column); });
      case kMap:
        Must(column.As<arrow::MapBuilder>().Append());
        return in.ForEachItem(*column.node, [&] { ReadParts(in, column); });
      case kString:
      case kBinary: {
        const std::string_view bytes = in.Bytes();
        Spend(bytes.size());
        if (column.type->kind == kString && !IsUtf8(bytes)) column.node->Reject("holds text that is not UTF-8");
        return Must(column.As<arrow::BinaryBuilder>().Append(bytes));
      }
      default:
        Must(AppendFixedWidth(column, avro::ReadValue(in, *column.node, *column.type)));
    }
  }

  static arrow::Status AppendFixedWidth(const Column& column, const Value& value) {
    using enum TypeKind;
    switch (column.type->kind) {
      case kBoolean:
        return column.As<arrow::BooleanBuilder>().Append(std::get<bool>(value));
      case kInt:
        return column.As<arrow::Int32Builder>().Append(static_cast<int32_t>(std::get<int64_t>(value)));
      case kDate:
        return column.As<arrow::Date32Builder>().Append(static_cast<int32_t>(std::get<int64_t>(value)));
      case kLong:
        return column.As<arrow::Int64Builder>().Append(std::get<int64_t>(value));
      case kTime: {
        const int64_t micros = std::get<int64_t>(value);
        if (micros < 0 || micros >= kMicrosPerDay) column.node->Reject("holds a time outside the day");
        return column.As<arrow::NumericBuilder<arrow::Time64Type>>().Append(micros);
      }
      case kFloat:
        return column.As<arrow::FloatBuilder>().Append(static_cast<float>(std::get<double>(value)));
      case kDouble:
        return column.As<arrow::DoubleBuilder>().Append(std::get<double>(value));
      case kDecimal: {
        const Int128 unscaled = std::get<Int128>(value);
        const arrow::Decimal128 decimal(static_cast<int64_t>(unscaled >> 64), static_cast<uint64_t>(unscaled));
        if (!decimal.FitsInPrecision(column.type->precision)) column.node->Reject("holds a decimal past its precision");
        return column.As<arrow::Decimal128Builder>().Append(decimal);
      }
      case kUuid:
      case kFixed:
        return column.As<arrow::FixedSizeBinaryBuilder>().Append(std::get<std::string>(value));
      default:
        FIRN_CHECK(column.type->IsTimestamp());
        return column.As<arrow::NumericBuilder<arrow::TimestampType>>().Append(std::get<int64_t>(value));
    }
  }

  avro::ContainerReader container_;
  Type row_type_;
  std::shared_ptr<arrow::Schema> schema_;
  std::unique_ptr<arrow::ArrayBuilder> rows_;
  Column root_{};
  size_t built_bytes_ = 0;
};

}  // namespace

AvroBatches OpenAvroBatches(std::shared_ptr<const RandomAccess> file) {
  auto source = std::make_unique<AvroSource>(std::move(file));
  std::shared_ptr<arrow::Schema> schema = source->schema();
  return {std::move(schema), std::move(source)};
}

}  // namespace firn::iceberg
