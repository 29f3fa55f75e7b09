#include "iceberg/data/row_printer.h"

#include <arrow/array/array_nested.h>
#include <arrow/record_batch.h>

#include <algorithm>

#include "iceberg/codec/variant_json.h"
#include "iceberg/data/arrow_types.h"
#include "iceberg/model/value_text.h"

namespace firn::iceberg {
namespace {

bool IsPrimitive(const Type& type) { return !type.IsNested() && type.kind != TypeKind::kVariant; }

void WriteJson(JsonWriter& out, const Type& type, const arrow::Array& array, int64_t row);

void WriteMap(JsonWriter& out, const Type& type, const arrow::MapArray& map, int64_t row) {
  const Type& key = type.fields[0].type;
  const Type& value = type.fields[1].type;
  const int64_t end = map.value_offset(row + 1);
  if (IsPrimitive(key)) {
    out.BeginObject();
    for (int64_t i = map.value_offset(row); i < end; ++i) {
      WriteJson(out.Key(FormatValue(ValueAt(*map.keys(), i), key)), value, *map.items(), i);
    }
    out.EndObject();
    return;
  }
  out.BeginArray();
  for (int64_t i = map.value_offset(row); i < end; ++i) {
    WriteJson(out.BeginObject().Key("key"), key, *map.keys(), i);
    WriteJson(out.Key("value"), value, *map.items(), i);
    out.EndObject();
  }
  out.EndArray();
}

void WriteStruct(JsonWriter& out, const std::vector<Field>& fields, const arrow::ArrayVector& columns, int64_t row) {
  out.BeginObject();
  for (size_t i = 0; i < fields.size(); ++i) WriteJson(out.Key(fields[i].name), fields[i].type, *columns[i], row);
  out.EndObject();
}

void WriteJson(JsonWriter& out, const Type& type, const arrow::Array& array, int64_t row) {
  if (array.IsNull(row)) {
    out.Null();
  } else if (IsPrimitive(type)) {
    WritePlainValue(out, ValueAt(array, row), type);
  } else if (type.kind == TypeKind::kMap) {
    WriteMap(out, type, static_cast<const arrow::MapArray&>(array), row);
  } else if (type.kind == TypeKind::kList) {
    const auto& list = static_cast<const arrow::ListArray&>(array);
    out.BeginArray();
    for (int64_t i = list.value_offset(row); i < list.value_offset(row + 1); ++i) {
      WriteJson(out, type.fields[0].type, *list.values(), i);
    }
    out.EndArray();
  } else if (type.kind == TypeKind::kStruct) {
    WriteStruct(out, type.fields, static_cast<const arrow::StructArray&>(array).fields(), row);
  } else {
    const arrow::ArrayVector& parts = static_cast<const arrow::StructArray&>(array).fields();
    const auto bytes = [&](size_t part) { return FormatValue(ValueAt(*parts[part], row), {TypeKind::kString}); };
    WriteVariant(out, bytes(0), bytes(1));
  }
}

void AppendCsvRow(std::string& out, const Schema& schema, const arrow::ArrayVector& columns, int64_t row,
                  RowFormat format) {
  for (size_t i = 0; i < columns.size(); ++i) {
    const Type& type = schema.fields[i].type;
    if (i > 0) out += ',';
    if (columns[i]->IsNull(row)) continue;
    if (IsPrimitive(type)) {
      AppendCsvField(out, FormatValue(ValueAt(*columns[i], row), type), type.kind == TypeKind::kString, format);
    } else {
      JsonWriter json;
      WriteJson(json, type, *columns[i], row);
      AppendCsvField(out, json.TakeText(), /*is_free_text=*/false, format);
    }
  }
}

}  // namespace

// Where the separator is a semicolon or tab, an unquoted one would start a cell with a formula of its own.
void AppendCsvField(std::string& out, std::string_view text, bool is_free_text, RowFormat format) {
  const bool guards = format == RowFormat::kSpreadsheetCsv && is_free_text;
  const size_t first = text.find_first_not_of(' ');
  const bool defuses = guards && first != std::string_view::npos && HasOnly(text.substr(first, 1), "=+-@\t\r\n");
  const auto needs_quotes = [guards](char c) {
    return c == ',' || c == '"' || c == '\r' || c == '\n' || (guards && (c == ';' || c == '\t'));
  };
  if (!text.empty() && std::ranges::none_of(text, needs_quotes)) {
    out.append(defuses ? "'" : "").append(text);
    return;
  }
  out += defuses ? "\"'" : "\"";
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  out += '"';
}

std::string RowPrinter::Header() const {
  if (format_ == RowFormat::kJsonLines) return "";
  std::string text = format_ == RowFormat::kSpreadsheetCsv ? "\uFEFF" : "";
  for (const Field& field : schema_.fields) {
    if (&field != &schema_.fields.front()) text += ',';
    AppendCsvField(text, field.name, /*is_free_text=*/true, format_);
  }
  return text + "\n";
}

RowPrinter::Printed RowPrinter::Print(const Batch& batch, int64_t max_rows) const {
  Printed printed{.rows = std::min(batch->num_rows(), max_rows)};
  const arrow::ArrayVector& columns = batch->columns();
  for (int64_t row = 0; row < printed.rows; ++row) {
    if (format_ == RowFormat::kJsonLines) {
      JsonWriter json;
      WriteStruct(json, schema_.fields, columns, row);
      printed.text += json.TakeText();
    } else {
      AppendCsvRow(printed.text, schema_, columns, row, format_);
    }
    printed.text += '\n';
  }
  return printed;
}

}  // namespace firn::iceberg
