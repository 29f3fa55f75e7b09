#include "sql/engine/results.h"

#include <arrow/array/array_binary.h>
#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/dictionary.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"
#include "iceberg/data/read/constants.h"
#include "iceberg/data/read/repeated_nulls.h"
#include "platform/base/encoding.h"

namespace firn::sql {
namespace {

using iceberg::Batch;
using iceberg::Column;
using iceberg::Must;

class ReceivedRows final : public iceberg::BatchSource {
 public:
  explicit ReceivedRows(Lease& lease) : lease_(lease) {
    arrow::io::BufferReader bytes(arrow::Buffer::FromString(lease_.Receive().content));
    schema_ = Must(arrow::ipc::ReadSchema(&bytes, &dictionaries_));
  }

  Batch Next() override {
    if (ended_) return nullptr;
    Message message = lease_.Receive();
    ended_ = message.kind == MessageKind::kEnd;
    if (ended_) return nullptr;
    arrow::io::BufferReader bytes(arrow::Buffer::FromString(std::move(message.content)));
    return Must(arrow::ipc::ReadRecordBatch(schema_, &dictionaries_, arrow::ipc::IpcReadOptions::Defaults(), &bytes));
  }

 private:
  Lease& lease_;
  arrow::ipc::DictionaryMemo dictionaries_;
  std::shared_ptr<arrow::Schema> schema_;
  bool ended_ = false;
};

Column ParseUuids(const Column& column) {
  constexpr size_t kUuidBytes = 16;
  const arrow::StringArray texts(column);
  std::string bytes(static_cast<size_t>(column->offset) * kUuidBytes, '\0');
  for (int64_t row = 0; row < texts.length(); ++row) {
    std::string digits = texts.IsNull(row) ? std::string(2 * kUuidBytes, '0') : texts.GetString(row);
    std::erase(digits, '-');
    FIRN_CHECK(digits.size() == 2 * kUuidBytes);
    bytes += FromHex(digits).value();
  }
  Column uuids = iceberg::Relabel(column, arrow::fixed_size_binary(kUuidBytes));
  uuids->buffers = {column->buffers[0], arrow::Buffer::FromString(std::move(bytes))};
  return uuids;
}

std::vector<Column> Conform(std::vector<Column> columns, const std::vector<iceberg::Field>& fields);

Column Conform(const Column& column, const iceberg::Type& type) {
  using enum iceberg::TypeKind;
  if (type.kind == kUnknown) return iceberg::RepeatValue({}, type, column->length);
  if (type.kind == kUuid && column->type->id() == arrow::Type::STRING) return ParseUuids(column);
  if (!type.IsNested()) return iceberg::ConvertPrimitive(column, type);

  Column result = iceberg::Relabel(column, iceberg::ToArrow(type));
  FIRN_CHECK(result->type->id() == column->type->id());
  Column parent = result;
  if (type.kind == kMap) {
    parent = result->child_data[0] = iceberg::Relabel(column->child_data[0], result->type->field(0)->type());
  }
  parent->child_data = Conform(parent->child_data, type.fields);
  for (size_t index = 0; type.kind == kStruct && index < type.fields.size(); ++index) {
    if (type.fields[index].required) iceberg::DropRepeatedNulls(result->child_data[index], *result);
  }
  return result;
}

std::vector<Column> Conform(std::vector<Column> columns, const std::vector<iceberg::Field>& fields) {
  FIRN_CHECK(columns.size() == fields.size());
  for (size_t index = 0; index < columns.size(); ++index) {
    try {
      columns[index] = Conform(columns[index], fields[index].type);
    } catch (const Error& error) {
      throw error.Within("column " + Excerpt(fields[index].name));
    }
  }
  return columns;
}

class ConformedRows final : public iceberg::BatchSource {
 public:
  ConformedRows(std::unique_ptr<BatchSource> rows, iceberg::Schema schema)
      : rows_(std::move(rows)), schema_(std::move(schema)) {}

  Batch Next() override {
    const Batch batch = rows_->Next();
    try {
      return batch ? sql::Conform(*batch, schema_) : nullptr;
    } catch (const Error& error) {
      Failure{"INVALID_CAST_ARGUMENT", error.what()}.Throw();
    }
  }

 private:
  std::unique_ptr<BatchSource> rows_;
  iceberg::Schema schema_;
};

}  // namespace

std::unique_ptr<iceberg::BatchSource> ReceiveRows(Lease& lease) { return std::make_unique<ReceivedRows>(lease); }

Batch Conform(const arrow::RecordBatch& batch, const iceberg::Schema& schema) {
  return arrow::RecordBatch::Make(iceberg::ToArrow(schema), batch.num_rows(),
                                  Conform(batch.column_data(), schema.fields));
}

std::unique_ptr<iceberg::BatchSource> Conform(std::unique_ptr<iceberg::BatchSource> rows, iceberg::Schema schema) {
  return std::make_unique<ConformedRows>(std::move(rows), std::move(schema));
}

}  // namespace firn::sql
