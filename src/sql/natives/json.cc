// JSON functions. Text that is not JSON gives NULL, except in json_parse.

#include <unicode/uchar.h>

#include "platform/base/text.h"
#include "sql/natives/adapter.h"
#include "sql/natives/json_queries.h"
#include "sql/natives/json_reader.h"
#include "sql/natives/utf8.h"

namespace firn::sql::natives {
namespace {

using Text = std::string_view;
using Token = JsonReader::Token;
using Keys = JsonReader::Keys;

std::optional<std::string> TakeBareStep(Text& path, bool may_have_colon) {
  std::string step;
  for (Text rest = path; !rest.empty(); path = rest) {
    const Text one = TakeFirst(rest);
    if (!u_isalnum(static_cast<UChar32>(CodePointOf(one))) && one != "_" && !(may_have_colon && one == ":")) break;
    step += one;
  }
  return step.empty() ? std::nullopt : std::optional(step);
}

std::optional<std::string> TakeQuotedStep(Text& path) {
  std::string step;
  while (!ConsumePrefix(path, "\"")) {
    if (ConsumePrefix(path, "\\") && !path.starts_with('"') && !path.starts_with('\\')) return std::nullopt;
    if (path.empty()) return std::nullopt;
    step += TakeFirst(path);
  }
  return step;
}

std::optional<std::string> TakeStep(Text& path) {
  if (ConsumePrefix(path, ".")) return TakeBareStep(path, true);
  if (!ConsumePrefix(path, "[")) return std::nullopt;
  std::optional<std::string> step = ConsumePrefix(path, "\"") ? TakeQuotedStep(path) : TakeBareStep(path, false);
  return ConsumePrefix(path, "]") ? step : std::nullopt;
}

// A path is $ and then steps: .key, ["key"] or [0]. The result lasts until the next call.
const std::vector<std::string>& StepsOf(Text path) {
  thread_local std::string last_path = "$";
  thread_local std::vector<std::string> last_steps;
  if (path == last_path) return last_steps;
  std::vector<std::string> steps;
  Text rest = path;
  bool is_valid = ConsumePrefix(rest, "$");
  while (is_valid && !rest.empty()) {
    const std::optional<std::string> step = TakeStep(rest);
    is_valid = step.has_value();
    steps.push_back(step.value_or(""));
  }
  if (!is_valid) BadArgument("Invalid JSON path: '{}'. Only json_query and its kin take wildcards", Excerpt(path));
  last_path = path;
  return last_steps = std::move(steps);
}

bool MoveToElement(JsonReader& reader, int64_t index) {
  for (; index >= 0 && reader.NextItem(); --index, reader.SkipValue()) {
    if (index == 0) return true;
  }
  return false;
}

bool MoveToMember(JsonReader& reader, Text key) {
  for (; reader.NextItem(); reader.SkipValue()) {
    const bool is_wanted = reader.TextIs(key);
    if (reader.NextItem() && is_wanted) return true;
  }
  return false;
}

bool MoveAlong(JsonReader& reader, Text path) {
  const std::vector<std::string>& steps = StepsOf(path);
  if (!reader.NextItem()) return false;
  return std::ranges::all_of(steps, [&](const std::string& step) {
    if (reader.token() == Token::kObject) return MoveToMember(reader, step);
    return reader.token() == Token::kArray && MoveToElement(reader, ParseInteger(step).value_or(-1));
  });
}

template <typename T>
std::optional<T> UnlessFailed(T value, const JsonReader& reader) {
  return reader.failed() ? std::nullopt : std::optional(std::move(value));
}

std::optional<int64_t> CountItems(JsonReader& reader) {
  int64_t count = 0;
  for (; reader.NextItem(); ++count, reader.SkipValue()) {
    if (reader.token() == Token::kKey) reader.Next();
  }
  return UnlessFailed(count, reader);
}

std::string Parse(Text text) {
  JsonReader reader(text);
  if (reader.NextItem()) {
    std::string json = reader.Print(Keys::kSorted);
    if (reader.Next() == Token::kEnd) return json;
  }
  BadArgument("Cannot convert value to JSON: '{}'", Excerpt(text));
}

std::optional<std::string> Extract(Text json, Text path) {
  JsonReader reader(json);
  return MoveAlong(reader, path) ? UnlessFailed(reader.Print(Keys::kAsWritten), reader) : std::nullopt;
}

std::optional<std::string> ExtractScalar(Text json, Text path) {
  JsonReader reader(json);
  if (!MoveAlong(reader, path) || reader.AtContainer() || reader.token() == Token::kNull) return std::nullopt;
  return reader.Text();
}

std::optional<int64_t> Size(Text json, Text path) {
  JsonReader reader(json);
  if (!MoveAlong(reader, path)) return std::nullopt;
  return reader.AtContainer() ? CountItems(reader) : 0;
}

std::optional<int64_t> ArrayLength(Text json) {
  JsonReader reader(json);
  return reader.Next() == Token::kArray ? CountItems(reader) : std::nullopt;
}

// As in Trino, a string loses its quotes, so that the result is not always JSON.
std::optional<std::string> ArrayGet(Text json, int64_t index) {
  if (index < 0) index += ArrayLength(json).value_or(0);
  JsonReader reader(json);
  if (reader.Next() != Token::kArray || !MoveToElement(reader, index)) return std::nullopt;
  if (reader.token() == Token::kNull) return std::nullopt;
  return reader.AtContainer() ? UnlessFailed(reader.Print(Keys::kAsWritten), reader) : reader.Text();
}

bool Is(const JsonReader& reader, bool value) { return reader.token() == (value ? Token::kTrue : Token::kFalse); }
bool Is(const JsonReader& reader, int64_t value) { return reader.AtInteger() && ParseInteger(reader.Text()) == value; }
bool Is(const JsonReader& reader, Text value) { return reader.token() == Token::kString && reader.TextIs(value); }
bool Is(const JsonReader& reader, double value) {
  return reader.token() == Token::kNumber && !reader.AtInteger() && reader.Number() == value;
}

template <typename T>
std::optional<bool> ArrayContains(Text json, T value) {
  JsonReader reader(json);
  if (reader.Next() != Token::kArray) return std::nullopt;
  for (; reader.NextItem(); reader.SkipValue()) {
    if (Is(reader, value)) return true;
  }
  return UnlessFailed(false, reader);
}

bool IsScalar(Text json) {
  JsonReader reader(json);
  if (reader.NextItem()) {
    const bool is_scalar = !reader.AtContainer();
    reader.SkipValue();
    if (reader.Next() == Token::kEnd) return is_scalar;
  }
  BadArgument("Invalid JSON value: {}", Excerpt(json));
}

}  // namespace

void AddJson(Registry& registry) {
  registry.Add<Parse>("firn_json_parse");
  registry.Add<Extract>("firn_json_extract");
  registry.Add<ExtractScalar>("firn_json_extract_scalar");
  registry.Add<Size>("firn_json_size");
  registry.Add<ArrayLength>("firn_json_array_length");
  registry.Add<ArrayGet>("firn_json_array_get");
  registry.Add<ArrayContains<bool>>("firn_json_contains_boolean");
  registry.Add<ArrayContains<int64_t>>("firn_json_contains_bigint");
  registry.Add<ArrayContains<double>>("firn_json_contains_double");
  registry.Add<ArrayContains<Text>>("firn_json_contains_varchar");
  registry.Add<IsScalar>("firn_is_json_scalar");
  registry.Add<JsonExists>("firn_json_exists");
  registry.Add<JsonQuery>("firn_json_query");
  registry.Add<JsonValue>("firn_json_value");
}

}  // namespace firn::sql::natives
