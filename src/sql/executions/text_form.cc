#include "sql/executions/text_form.h"

#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/decimal.h>

#include <algorithm>
#include <functional>

#include "sql/natives/calendar.h"
#include "sql/natives/java_text.h"
#include "sql/natives/time_text.h"

namespace firn::sql {
namespace {

// Appends the value in a row of one array, which must outlive it.
using Printer = std::function<void(int64_t row, std::string& out)>;

constexpr int kMilliDigits = 3;
constexpr int64_t kNanosPerMicro = 1000;

template <typename... Args>
void Append(std::string& out, fmt::format_string<Args...> format, Args&&... arguments) {
  fmt::format_to(std::back_inserter(out), format, std::forward<Args>(arguments)...);
}

// A mistake in the translation must fail the query, and not print other bytes.
template <typename Array>
const Array& As(const arrow::Array& array, const Type& type) {
  if (array.type_id() != Array::TypeClass::type_id) {
    Fail(Code::kInternal, "GENERIC_INTERNAL_ERROR: the engine gave {} for {}", array.type()->ToString(), type.Name());
  }
  return static_cast<const Array&>(array);
}

void AppendDate(std::string& out, int64_t days) {
  constexpr int64_t kFirstDayOfYear10000 = 2'932'897;
  if (days >= kFirstDayOfYear10000) out += '+';
  out += natives::DateText(days);
}

// Clients need a fraction, and most fail on more than six digits, so those show only if they are not zero.
void AppendTime(std::string& out, int64_t micros_of_day, int64_t nanos, int precision) {
  Append(out, "{:02}:{:02}:{:02}.{:06}{:03}", micros_of_day / kMicrosPerHour, micros_of_day / kMicrosPerMinute % 60,
         micros_of_day / kMicrosPerSecond % 60, micros_of_day % kMicrosPerSecond, nanos);
  const int digits = std::clamp(precision, kMilliDigits, nanos == 0 ? kMicroDigits : kNanoDigits);
  out.erase(out.size() - static_cast<size_t>(kNanoDigits - digits));
}

void AppendDecimal(std::string& out, const arrow::Decimal128& unscaled, size_t scale) {
  std::string digits = unscaled.ToIntegerString();
  if (digits.starts_with('-')) {
    out += '-';
    digits.erase(0, 1);
  }
  if (digits.size() <= scale) digits.insert(0, scale + 1 - digits.size(), '0');
  if (scale > 0) digits.insert(digits.size() - scale, ".");
  out += digits;
}

void AppendDays(std::string& out, int64_t millis) { out += natives::DayIntervalText(millis); }
void AppendMonths(std::string& out, int64_t months) { out += natives::MonthIntervalText(months); }

template <typename Array, typename Function>
Printer Each(const arrow::Array& array, const Type& type, Function append) {
  return [&values = As<Array>(array, type), append](int64_t row, std::string& out) { append(out, values.Value(row)); };
}

template <typename Array>
Printer Integers(const arrow::Array& array, const Type& type) {
  return Each<Array>(array, type, [](std::string& out, int64_t value) { out += fmt::format_int(value).c_str(); });
}

Printer Decimals(const arrow::Array& array, const Type& type) {
  const auto& values = As<arrow::Decimal128Array>(array, type);
  FIRN_CHECK(static_cast<const arrow::DecimalType&>(*values.type()).scale() == type.scale);
  return [&values, scale = static_cast<size_t>(type.scale)](int64_t row, std::string& out) {
    AppendDecimal(out, arrow::Decimal128(values.Value(row)), scale);
  };
}

Printer Timestamps(const arrow::Array& array, const Type& type) {
  const auto& values = As<arrow::TimestampArray>(array, type);
  const arrow::TimeUnit::type unit = static_cast<const arrow::TimestampType&>(*values.type()).unit();
  FIRN_CHECK(unit == arrow::TimeUnit::MICRO || unit == arrow::TimeUnit::NANO);
  const int64_t per_micro = unit == arrow::TimeUnit::NANO ? kNanosPerMicro : 1;
  const Zone* zone = type.Is(TypeKind::kTimestampTz) ? &Zone::Named(ZoneOf(type, {})) : nullptr;
  return [&values, per_micro, zone, precision = type.precision](int64_t row, std::string& out) {
    const int64_t micros = FloorDivide(values.Value(row), per_micro);
    const int64_t local = zone != nullptr ? zone->ToLocal(micros) : micros;
    AppendDate(out, FloorDivide(local, kMicrosPerDay));
    out += ' ';
    AppendTime(out, FloorModulo(local, kMicrosPerDay), FloorModulo(values.Value(row), per_micro), precision);
    if (zone != nullptr) Append(out, " {}", zone->name());
  };
}

Printer PrinterOf(const arrow::Array& array, const Type& type);

// For what is inside a container, where NULL is spelled out.
Printer Inner(const std::shared_ptr<arrow::Array>& array, const Type& type) {
  return [array, print = PrinterOf(*array, type)](int64_t row, std::string& out) {
    if (array->IsNull(row)) {
      out += "null";
    } else {
      print(row, out);
    }
  };
}

Printer Lists(const arrow::ListArray& lists, std::string_view brackets, Printer print_item) {
  return [&lists, brackets, print_item = std::move(print_item)](int64_t row, std::string& out) {
    out += brackets.front();
    for (int64_t i = 0; i < lists.value_length(row); ++i) {
      if (i > 0) out += ", ";
      print_item(lists.value_offset(row) + i, out);
    }
    out += brackets.back();
  };
}

Printer Maps(const arrow::MapArray& maps, const Type& type) {
  const auto& entries = static_cast<const arrow::StructArray&>(*maps.values());
  return Lists(maps, "{}",
               [key = Inner(entries.field(0), type.children.at(0)),
                value = Inner(entries.field(1), type.children.at(1))](int64_t entry, std::string& out) {
                 key(entry, out);
                 out += '=';
                 value(entry, out);
               });
}

Printer Rows(const arrow::StructArray& rows, const Type& type) {
  FIRN_CHECK(std::cmp_equal(rows.num_fields(), type.children.size()));
  std::vector<std::pair<std::string, Printer>> fields;
  for (int i = 0; const Type& field : type.children) {
    const std::string name = field.field.empty() ? fmt::format("field{}", i) : field.field;
    fields.emplace_back(fmt::format("{}{}=", i > 0 ? ", " : "", name), Inner(rows.field(i), field));
    ++i;
  }
  return [fields = std::move(fields)](int64_t row, std::string& out) {
    out += '{';
    for (const auto& [label, print] : fields) print(row, out += label);
    out += '}';
  };
}

Printer PrinterOf(const arrow::Array& array, const Type& type) {
  using enum TypeKind;
  if (array.null_count() == array.length()) return nullptr;
  switch (type.kind) {
    case kUnknown:
    case kBoolean:
      return Each<arrow::BooleanArray>(array, type, [](std::string& out, bool is) { out += is ? "true" : "false"; });
    case kTinyint:
      return Integers<arrow::Int8Array>(array, type);
    case kSmallint:
      return Integers<arrow::Int16Array>(array, type);
    case kInteger:
      return Integers<arrow::Int32Array>(array, type);
    case kBigint:
      return Integers<arrow::Int64Array>(array, type);
    case kDecimal:
      return Decimals(array, type);
    case kReal:
      return Each<arrow::FloatArray>(array, type, [](std::string& out, float value) { out += RealText(value); });
    case kDouble:
      return Each<arrow::DoubleArray>(array, type, [](std::string& out, double value) { out += DoubleText(value); });
    case kVarchar:
    case kJson:
    case kUuid:
      return Each<arrow::StringArray>(array, type, [](std::string& out, std::string_view text) { out += text; });
    case kVarbinary:
      return Each<arrow::BinaryArray>(array, type, AppendBytes);
    case kDate:
      return Each<arrow::Date32Array>(array, type, AppendDate);
    case kTime:
      return Each<arrow::Time64Array>(array, type, [precision = type.precision](std::string& out, int64_t micros) {
        AppendTime(out, micros, 0, precision);
      });
    case kTimestamp:
    case kTimestampTz:
      return Timestamps(array, type);
    case kIntervalDay:
      return Each<arrow::Int64Array>(array, type, AppendDays);
    case kIntervalMonth:
      return Each<arrow::Int32Array>(array, type, AppendMonths);
    case kArray: {
      const auto& lists = As<arrow::ListArray>(array, type);
      return Lists(lists, "[]", Inner(lists.values(), type.children.at(0)));
    }
    case kMap:
      return Maps(As<arrow::MapArray>(array, type), type);
    case kRow:
      break;
  }
  return Rows(As<arrow::StructArray>(array, type), type);
}

int32_t PrecisionOf(const Type& type) {
  using enum TypeKind;
  switch (type.kind) {
    case kTinyint:
      return 3;
    case kSmallint:
      return 5;
    case kInteger:
      return 10;
    case kBigint:
      return 19;
    case kReal:
    case kDouble:
      return 17;
    case kVarbinary:
      return 1 << 30;
    default:
      return type.precision;
  }
}

void CheckZones(const Type& type) {
  if (type.Is(TypeKind::kTimestampTz)) ZoneOf(type, {});
  for (const Type& child : type.children) CheckZones(child);
}

}  // namespace

void AppendBytes(std::string& out, std::string_view bytes) {
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (i > 0) out += ' ';
    Append(out, "{:02x}", static_cast<unsigned char>(bytes[i]));
  }
}

ColumnInfo InfoOf(const std::string& name, const Type& type) {
  CheckZones(type);
  return {name, std::string(type.Is(TypeKind::kReal) ? "float" : type.BaseName()), PrecisionOf(type), type.scale};
}

int64_t WriteAsText(const iceberg::Batch& batch, const std::vector<Type>& types, ResultWriter& out) {
  const arrow::ArrayVector& arrays = batch->columns();
  FIRN_CHECK(arrays.size() == types.size());
  std::vector<Printer> printers;
  printers.reserve(types.size());
  for (size_t i = 0; i < types.size(); ++i) printers.push_back(PrinterOf(*arrays[i], types[i]));
  std::string text;
  for (int64_t row = 0; row < batch->num_rows(); ++row) {
    for (size_t i = 0; i < types.size(); ++i) {
      const bool present = arrays[i]->IsValid(row);
      text.clear();
      if (present) printers[i](row, text);
      out.Add(present ? Cell(text) : std::nullopt);
    }
    out.EndRow();
  }
  return batch->num_rows();
}

}  // namespace firn::sql
