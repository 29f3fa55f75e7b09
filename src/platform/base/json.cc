#include "platform/base/json.h"

#include <algorithm>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parser.hpp>
#include <boost/json/value.hpp>
#include <cmath>
#include <limits>

#include "platform/base/error.h"
#include "platform/base/json_writer.h"

namespace firn {
namespace {

namespace json = boost::json;

// Paths are wanted only for errors, so they are searched for instead of being carried by every view.
std::optional<std::string> PathTo(const json::value& from, const json::value* target) {
  if (&from == target) return "";
  if (const json::object* object = from.if_object()) {
    for (const auto& member : *object) {
      if (auto rest = PathTo(member.value(), target)) return "." + Excerpt(member.key()) + *rest;
    }
  } else if (const json::array* array = from.if_array()) {
    for (size_t i = 0; i < array->size(); ++i) {
      if (auto rest = PathTo((*array)[i], target)) return fmt::format("[{}]{}", i, *rest);
    }
  }
  return std::nullopt;
}

// Keeps a fraction's look, because Iceberg's Java reader refuses "1" as a floating-point default.
std::string PrintDouble(double value) {
  if (std::isinf(value)) return value > 0 ? "1e999" : "-1e999";
  std::string text = fmt::format("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

void Write(JsonWriter& out, const json::value& value) {
  switch (value.kind()) {
    case json::kind::null:
      out.Null();
      break;
    case json::kind::bool_:
      out.Value(value.get_bool());
      break;
    case json::kind::int64:
      out.Value(value.get_int64());
      break;
    case json::kind::uint64:
      out.Value(value.get_uint64());
      break;
    case json::kind::double_:
      out.Raw(PrintDouble(value.get_double()));
      break;
    case json::kind::string:
      out.Value(std::string_view(value.get_string()));
      break;
    case json::kind::array:
      out.BeginArray();
      for (const json::value& item : value.get_array()) Write(out, item);
      out.EndArray();
      break;
    case json::kind::object:
      out.BeginObject();
      for (const auto& member : value.get_object()) Write(out.Key(member.key()), member.value());
      out.EndObject();
      break;
  }
}

}  // namespace

bool Json::IsNull() const { return value_->is_null(); }
bool Json::IsString() const { return value_->is_string(); }
bool Json::IsBool() const { return value_->is_bool(); }
bool Json::IsNumber() const { return value_->is_number(); }
bool Json::IsInteger() const { return value_->is_int64(); }
bool Json::IsArray() const { return value_->is_array(); }
bool Json::IsObject() const { return value_->is_object(); }

template <>
bool Json::As<bool>() const {
  if (!IsBool()) Reject("must be true or false");
  return value_->get_bool();
}

template <>
int64_t Json::As<int64_t>() const {
  if (!IsInteger()) Reject("must be a 64-bit integer");
  return value_->get_int64();
}

template <>
int32_t Json::As<int32_t>() const {
  if (!IsInteger() || !std::in_range<int32_t>(value_->get_int64())) Reject("must be a 32-bit integer");
  return static_cast<int32_t>(value_->get_int64());
}

template <>
double Json::As<double>() const {
  if (!IsNumber()) Reject("must be a number");
  return value_->to_number<double>();
}

template <>
std::string_view Json::As<std::string_view>() const {
  if (!IsString()) Reject("must be a string");
  return value_->get_string();
}

template <>
std::string Json::As<std::string>() const {
  return std::string(As<std::string_view>());
}

template <>
StringMap Json::As<StringMap>() const {
  StringMap map;
  for (const auto& [key, value] : Members()) map.emplace(key, value.As<std::string_view>());
  return map;
}

std::optional<Json> Json::Find(std::string_view key) const {
  if (!IsObject()) Reject("must be an object");
  const json::value* member = value_->get_object().if_contains(key);
  if (member == nullptr || member->is_null()) return std::nullopt;
  return Json(root_, member);
}

Json Json::At(std::string_view key) const {
  const std::optional<Json> member = Find(key);
  if (!member) Reject(fmt::format("needs the member \"{}\"", key));
  return *member;
}

std::vector<Json> Json::Items() const {
  if (!IsArray()) Reject("must be an array");
  std::vector<Json> items;
  items.reserve(value_->get_array().size());
  for (const json::value& item : value_->get_array()) items.push_back({root_, &item});
  return items;
}

std::vector<Json> Json::ItemsOf(std::string_view key) const {
  const std::optional<Json> member = Find(key);
  return member ? member->Items() : std::vector<Json>();
}

std::vector<std::pair<std::string_view, Json>> Json::Members() const {
  if (!IsObject()) Reject("must be an object");
  std::vector<std::pair<std::string_view, Json>> members;
  members.reserve(value_->get_object().size());
  for (const auto& member : value_->get_object()) members.emplace_back(member.key(), Json(root_, &member.value()));
  return members;
}

void Json::AllowOnly(std::initializer_list<std::string_view> keys) const {
  for (const auto& [key, value] : Members()) {
    if (!value.IsNull() && std::ranges::find(keys, key) == keys.end())
      value.Reject("is not a parameter that Firn knows");
  }
}

std::string Json::Print() const {
  JsonWriter out;
  Write(out, *value_);
  return out.TakeText();
}

void Json::Reject(std::string_view complaint) const {
  const std::string path = PathTo(*root_, value_).value_or("");
  if (path.empty()) Fail(Code::kInvalid, "the JSON document {}", complaint);
  Fail(Code::kInvalid, "{} {}", path.substr(path.starts_with('.') ? 1 : 0), complaint);
}

JsonDocument::JsonDocument(std::string_view text, size_t max_depth) {
  ConsumePrefix(text, "\xEF\xBB\xBF");
  json::parse_options options;
  options.max_depth = max_depth;
  options.numbers = json::number_precision::precise;
  json::parser parser({}, options);
  parser.reset(json::make_shared_resource<json::monotonic_resource>(text.size()));
  boost::system::error_code error;
  const size_t offset = parser.write(text.data(), text.size(), error);
  if (error == json::error::too_deep) Fail(Code::kMalformed, "JSON is nested deeper than {} levels", max_depth);
  if (error) Fail(Code::kMalformed, "malformed JSON at byte {}: {}", offset, error.message());
  root_ = std::make_shared<const json::value>(parser.release());
}

}  // namespace firn
