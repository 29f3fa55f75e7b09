#include "ingest/files/column_builder.h"

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "iceberg/data/arrow_types.h"
#include "iceberg/model/value_text.h"
#include "ingest/files/numbers.h"
#include "ingest/files/text_values.h"

namespace firn::ingest {
namespace {

using enum iceberg::TypeKind;

// A variant is stored as two of these.
const iceberg::Field& VariantPart() {
  static const iceberg::Field part{.type = {kBinary}, .required = true};
  return part;
}

std::shared_ptr<arrow::Buffer> Validity(int64_t length, const std::vector<int64_t>& null_rows) {
  if (null_rows.empty()) return nullptr;
  std::vector<uint8_t> bits(static_cast<size_t>(length + 7) / 8, 0xFF);
  for (const int64_t row : null_rows) bits[static_cast<size_t>(row) / 8] ^= static_cast<uint8_t>(1U << (row % 8));
  return arrow::Buffer::FromVector(std::move(bits));
}

std::shared_ptr<arrow::Buffer> Bits(std::string_view flags) {
  std::vector<uint8_t> bits((flags.size() / 8) + 1);
  for (size_t i = 0; i < flags.size(); ++i) bits[i / 8] |= static_cast<uint8_t>(flags[i] << (i % 8));
  return arrow::Buffer::FromVector(std::move(bits));
}

// A short std::string keeps its bytes inside itself, where they are not aligned for every type.
std::shared_ptr<arrow::Buffer> Bytes(std::string bytes) {
  bytes.reserve(64);
  return arrow::Buffer::FromString(std::move(bytes));
}

const JsonValue* Member(const JsonValue& object, std::string_view key) {
  const auto found = std::ranges::find(object.children, key, &JsonValue::key);
  return found == object.children.end() ? nullptr : &*found;
}

}  // namespace

ColumnBuilder::ColumnBuilder(const iceberg::Field& field) : field_(field) {
  const iceberg::Type& type = field.type;
  if (field.write_default) default_ = JsonParser().Parse(*field.write_default);
  for (const iceberg::Field& child : type.fields) children_.emplace_back(child);
  while (type.kind == kVariant && children_.size() < 2) children_.emplace_back(VariantPart());
  if (type.kind == kStruct || type.kind == kVariant || type.kind == kUnknown) return;
  const int width = type.kind == kBoolean ? 1 : iceberg::ToArrow(type)->byte_width();
  if (width > 0) {
    width_ = static_cast<size_t>(width);
  } else {
    offsets_.push_back(0);
  }
}

template <typename T>
void ColumnBuilder::AppendFixed(T value) {
  values_.append(reinterpret_cast<const char*>(&value), sizeof value);
  ++length_;
}

void ColumnBuilder::AppendBytes(std::string_view bytes) {
  values_ += bytes;
  if (values_.size() > INT32_MAX) Fail(Code::kTooLarge, "a batch of rows has over 2 GiB in one column");
  if (!offsets_.empty()) offsets_.push_back(static_cast<int32_t>(values_.size()));
  ++length_;
}

void ColumnBuilder::AppendValue(const iceberg::Value& value) {
  if (const auto* integer = std::get_if<int64_t>(&value)) {
    width_ == sizeof(int32_t) ? AppendFixed(static_cast<int32_t>(*integer)) : AppendFixed(*integer);
  } else if (const auto* real = std::get_if<double>(&value)) {
    width_ == sizeof(float) ? AppendFixed(static_cast<float>(*real)) : AppendFixed(*real);
  } else if (const auto* unscaled = std::get_if<iceberg::Int128>(&value)) {
    AppendFixed(*unscaled);
  } else if (const auto* flag = std::get_if<bool>(&value)) {
    AppendFixed(*flag);
  } else {
    AppendBytes(std::get<std::string>(value));
  }
}

// Only a short cut: whatever it accepts, ReadValue would read alike.
bool ColumnBuilder::AppendCommonForm(std::string_view text, const Spelling& spelling) {
  const iceberg::Type& type = field_.type;
  if (type.kind == kLong || type.kind == kInt) {
    int64_t integer = 0;
    if (!ParseShortInteger(text, integer) || (type.kind == kInt && !std::in_range<int32_t>(integer))) return false;
    AppendValue(integer);
    return true;
  }
  if (double real = 0; type.kind == kDouble && ParseShortReal(text, spelling.mark, real)) {
    AppendFixed(real);
    return true;
  }
  return false;
}

void ColumnBuilder::AppendText(std::string_view text, const Spelling& spelling) {
  const bool is_string = field_.type.kind == kString;
  if (is_string && !spelling.only_blanks) return AppendBytes(text);
  if (AppendCommonForm(text, spelling)) return;
  std::string scratch;
  const std::string_view tidy = Tidy(text, scratch);
  if (tidy.empty()) return is_string ? AppendBytes(text) : AppendNull();
  if (is_string) Fail(kMisfit, "{} is the column's first value", Quoted(text));
  AppendValue(ReadValue(tidy, text, field_.type, spelling));
}

void ColumnBuilder::AppendNull() {
  if (field_.required) Fail(kMisfit, "there is no value, but the table requires {}", Quoted(field_.name));
  null_rows_.push_back(length_);
  AppendFiller();
}

// What stands in the place of a null, and in the required fields of a null struct.
void ColumnBuilder::AppendFiller() {
  if (offsets_.empty()) {
    values_.append(width_, '\0');
    for (ColumnBuilder& child : children_) child.field_.required ? child.AppendFiller() : child.AppendNull();
  } else {
    offsets_.push_back(offsets_.back());
  }
  ++length_;
}

void ColumnBuilder::AppendDefault() { default_ ? AppendSingleValue(*default_) : AppendNull(); }

// The specification's JSON form, which the catalog has checked against the type.
void ColumnBuilder::AppendSingleValue(const JsonValue& value) {
  const iceberg::Type& type = field_.type;
  if (value.kind == JsonValue::Kind::kNull) return AppendNull();
  if (!type.IsNested()) {
    const std::optional<iceberg::Value> parsed = iceberg::ParseValue(value.text, type);
    if (!parsed) Fail(Code::kInvalid, "the default of {} is not a valid {}", Quoted(field_.name), type.Name());
    return AppendValue(*parsed);
  }
  for (size_t i = 0; i < children_.size(); ++i) {
    ColumnBuilder& child = children_[i];
    if (type.kind == kStruct) {
      const JsonValue* member = Member(value, std::to_string(child.field_.id.value));
      member != nullptr ? child.AppendSingleValue(*member) : child.AppendDefault();
    } else if (const JsonValue* items = type.kind == kList ? &value : Member(value, i == 0 ? "keys" : "values")) {
      for (const JsonValue& item : items->children) child.AppendSingleValue(item);
    }
  }
  if (type.kind == kMap && children_[0].length_ != children_[1].length_) {
    Fail(Code::kInvalid, "the default of {} does not have a value for each key", Quoted(field_.name));
  }
  EndNested();
}

void ColumnBuilder::EndNested() {
  if (!offsets_.empty()) offsets_.push_back(static_cast<int32_t>(children_[0].length_));
  ++length_;
}

std::shared_ptr<arrow::ArrayData> ColumnBuilder::Finish() {
  const iceberg::TypeKind kind = field_.type.kind;
  const std::shared_ptr<arrow::DataType> type = iceberg::ToArrow(field_.type);
  arrow::BufferVector buffers = {kind == kUnknown ? nullptr : Validity(length_, null_rows_)};
  if (!offsets_.empty()) buffers.push_back(arrow::Buffer::FromVector(std::move(offsets_)));
  if (children_.empty() && kind != kUnknown)
    buffers.push_back(kind == kBoolean ? Bits(values_) : Bytes(std::move(values_)));
  arrow::ArrayDataVector children;
  for (ColumnBuilder& child : children_) children.push_back(child.Finish());
  if (kind == kMap)
    children = {arrow::ArrayData::Make(type->field(0)->type(), children[0]->length, {nullptr}, children, 0)};
  return arrow::ArrayData::Make(type, length_, std::move(buffers), std::move(children), std::ssize(null_rows_));
}

iceberg::Batch ColumnBuilder::FinishBatch() {
  const std::shared_ptr<arrow::ArrayData> rows = Finish();
  return arrow::RecordBatch::Make(arrow::schema(rows->type->fields()), rows->length, rows->child_data);
}

}  // namespace firn::ingest
