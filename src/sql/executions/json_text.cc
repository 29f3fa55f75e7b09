#include "sql/executions/json_text.h"

#include "platform/base/encoding.h"
#include "sql/executions/text_form.h"
#include "sql/natives/java_text.h"

namespace firn::sql {
namespace {

using enum TypeKind;

// A fraction has at least three digits, and more than six only if those are not zero.
void AppendTime(std::string& out, std::string_view text) {
  const size_t seconds_end = text.find(':') + 6;
  std::string_view rest = text.substr(seconds_end);
  ConsumePrefix(rest, ".");
  std::string fraction(rest.substr(0, rest.find_first_not_of("0123456789")));
  rest.remove_prefix(fraction.size());
  if (fraction.size() > 6 && HasOnly(std::string_view(fraction).substr(6), "0")) fraction.resize(6);
  fraction.resize(std::max<size_t>(fraction.size(), 3), '0');
  out.append(text.substr(0, seconds_end)).append(".").append(fraction).append(rest);
}

// The key of a map comes as text, whatever its type.
void AppendText(std::string& out, std::string_view text, const Type& type) {
  if (type.Is(kVarbinary)) return AppendBytes(out, FromBase64(text).value());
  if (type.Is(kTime) || type.Is(kTimestamp) || type.Is(kTimestampTz)) return AppendTime(out, text);
  out += text;
}

void AppendValue(std::string& out, const Json& value, const Type& type);

void AppendItems(std::string& out, const Json& items, const Type& type) {
  const bool is_row = type.Is(kRow);
  out += is_row ? '{' : '[';
  for (size_t i = 0; const Json& item : items.Items()) {
    const Type& part = type.children.at(is_row ? i : 0);
    if (i > 0) out += ", ";
    if (is_row) out += (part.field.empty() ? fmt::format("field{}", i) : part.field) + "=";
    AppendValue(out, item, part);
    ++i;
  }
  out += is_row ? '}' : ']';
}

void AppendValue(std::string& out, const Json& value, const Type& type) {
  if (value.IsString()) return AppendText(out, value.As<std::string_view>(), type);
  if (value.IsArray()) return AppendItems(out, value, type);
  if (value.IsObject()) {
    out += '{';
    for (std::string_view separator; const auto& [key, member] : value.Members()) {
      AppendText(out += std::exchange(separator, ", "), key, type.children.at(0));
      AppendValue(out += '=', member, type.children.at(1));
    }
    out += '}';
  } else if (value.IsNumber() && type.Is(kDouble)) {
    out += DoubleText(value.As<double>());
  } else if (value.IsNumber() && type.Is(kReal)) {
    out += RealText(static_cast<float>(value.As<double>()));
  } else {
    out += value.Print();
  }
}

}  // namespace

void WriteJsonAsText(const Json& row, const std::vector<Type>& types, ResultWriter& out) {
  const std::vector<Json> values = row.Items();
  if (values.size() != types.size()) Fail(Code::kInternal, "Trino gave other columns than the query has here");
  std::string text;
  for (size_t i = 0; i < values.size(); ++i) {
    text.clear();
    AppendValue(text, values[i], types[i]);
    out.Add(values[i].IsNull() ? std::nullopt : Cell(text));
  }
  out.EndRow();
}

}  // namespace firn::sql
