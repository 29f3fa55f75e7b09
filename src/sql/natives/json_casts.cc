// Each takes valid JSON that is not null, and gives NULL for a value that it cannot convert.
#include <algorithm>
#include <cmath>

#include "platform/base/text.h"
#include "sql/natives/adapter.h"
#include "sql/natives/json_reader.h"
#include "sql/natives/number_text.h"

namespace firn::sql::natives {
namespace {

using Token = JsonReader::Token;
using Texts = std::vector<std::optional<std::string>>;

JsonReader AtStartOf(std::string_view json) {
  JsonReader reader(json);
  reader.Next();
  return reader;
}

std::optional<std::string> ToText(std::string_view json) {
  const JsonReader reader = AtStartOf(json);
  if (reader.AtContainer()) return std::nullopt;
  return reader.token() == Token::kNumber && !reader.AtInteger() ? ScientificText(reader.Number()) : reader.Text();
}

// A string's content, a number as it is written, or 1 or 0.
std::optional<std::string> ToNumeral(std::string_view json) {
  const JsonReader reader = AtStartOf(json);
  if (reader.AtContainer()) return std::nullopt;
  if (reader.token() == Token::kTrue) return "1";
  return reader.token() == Token::kFalse ? "0" : reader.Text();
}

std::optional<bool> ToBoolean(std::string_view json) {
  const JsonReader reader = AtStartOf(json);
  if (reader.AtContainer()) return std::nullopt;
  if (reader.AtInteger() && !ParseBigint(reader.Text())) return std::nullopt;
  return reader.token() == Token::kNumber ? reader.Number() != 0 : ParseBoolean(reader.Text());
}

std::optional<int64_t> ToBigint(std::string_view json) {
  const JsonReader reader = AtStartOf(json);
  if (reader.token() != Token::kNumber || reader.AtInteger()) return ParseBigint(ToNumeral(json).value_or(""));
  const double whole = std::round(reader.Number());
  return whole >= -0x1p63 && whole < 0x1p63 ? std::optional(static_cast<int64_t>(whole)) : std::nullopt;
}

std::optional<Texts> Elements(std::string_view json) {
  JsonReader reader = AtStartOf(json);
  if (reader.token() != Token::kArray) return std::nullopt;
  Texts elements;
  while (reader.NextItem()) elements.emplace_back(reader.Print(JsonReader::Keys::kAsWritten));
  return elements;
}

// Each is a key and a value.
std::optional<std::vector<Texts>> Members(std::string_view json) {
  JsonReader reader = AtStartOf(json);
  if (reader.token() != Token::kObject) return std::nullopt;
  std::vector<Texts> members;
  while (reader.NextItem()) {
    members.push_back({reader.Text()});
    reader.Next();
    members.back().emplace_back(reader.Print(JsonReader::Keys::kAsWritten));
  }
  return members;
}

// From an array by position, or from an object by name. The names are in lower case.
std::optional<Texts> Fields(std::string_view json, const std::vector<std::optional<std::string_view>>& names) {
  const auto members = Members(json);
  if (!members) {
    std::optional<Texts> elements = Elements(json);
    if (elements && elements->size() != names.size()) return std::nullopt;
    return elements;
  }
  Texts fields(names.size());
  for (const Texts& member : *members) {
    const std::string key = AsciiLower(*member[0]);
    const auto index =
        static_cast<size_t>(std::ranges::find(names, std::optional<std::string_view>(key)) - names.begin());
    if (index == names.size()) continue;
    if (fields[index]) return std::nullopt;
    fields[index] = member[1];
  }
  return fields;
}

std::string WithCommas(const std::vector<std::optional<std::string_view>>& parts) {
  std::string text;
  for (const auto& part : parts) text.append(text.empty() ? "" : ",").append(part.value_or("null"));
  return text;
}

}  // namespace

void AddJsonCasts(Registry& registry) {
  registry.Add<ToText>("firn_unjson_text");
  registry.Add<ToNumeral>("firn_unjson_numeral");
  registry.Add<ToBoolean>("firn_unjson_boolean");
  registry.Add<ToBigint>("firn_unjson_bigint");
  registry.Add<Elements>("firn_unjson_elements");
  registry.Add<Members>("firn_unjson_members");
  registry.Add<Fields>("firn_unjson_fields");
  registry.Add<WithCommas>("firn_commas");
  registry.Add<JsonString>("firn_quote_json");
}

}  // namespace firn::sql::natives
