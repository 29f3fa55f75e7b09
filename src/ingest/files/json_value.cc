#include "ingest/files/json_value.h"

#include <boost/json/basic_parser_impl.hpp>

#include "platform/base/error.h"
#include "platform/base/json_writer.h"

namespace firn::ingest {
namespace {

using Kind = JsonValue::Kind;
using Status = boost::system::error_code;
using Text = boost::json::string_view;

// NOLINTBEGIN(readability-identifier-naming): Boost.JSON chooses these names.
struct Handler {
  static constexpr size_t max_object_size = SIZE_MAX;
  static constexpr size_t max_array_size = SIZE_MAX;
  static constexpr size_t max_key_size = SIZE_MAX;
  static constexpr size_t max_string_size = SIZE_MAX;

  bool on_document_begin(Status&) {
    open.clear();
    root.children.clear();
    key.clear();
    text.clear();
    return true;
  }
  bool on_document_end(Status&) { return true; }
  bool on_array_begin(Status&) { return Open(Kind::kArray); }
  bool on_array_end(size_t, Status&) { return Close(); }
  bool on_object_begin(Status&) { return Open(Kind::kObject); }
  bool on_object_end(size_t, Status&) { return Close(); }
  bool on_key_part(Text part, size_t, Status&) { return Extend(key, part); }
  bool on_key(Text part, size_t, Status&) { return Extend(key, part); }
  bool on_string_part(Text part, size_t, Status&) { return Extend(text, part); }
  bool on_string(Text part, size_t, Status&) { return Leaf(Kind::kString, part); }
  bool on_number_part(Text part, Status&) { return Extend(text, part); }
  bool on_int64(int64_t, Text part, Status&) { return Leaf(Kind::kNumber, part); }
  bool on_uint64(uint64_t, Text part, Status&) { return Leaf(Kind::kNumber, part); }
  bool on_double(double, Text part, Status&) { return Leaf(Kind::kNumber, part); }
  bool on_bool(bool value, Status&) { return Leaf(Kind::kBoolean, value ? "true" : "false"); }
  bool on_null(Status&) { return Leaf(Kind::kNull, ""); }
  bool on_comment_part(Text, Status&) { return true; }
  bool on_comment(Text, Status&) { return true; }
  // NOLINTEND(readability-identifier-naming)

  static bool Extend(std::string& whole, Text part) {
    whole.append(part.data(), part.size());
    return true;
  }

  JsonValue& Add(Kind kind) {
    JsonValue& value = open.empty() ? root : open.back()->children.emplace_back();
    value.kind = kind;
    value.key = std::exchange(key, {});
    return value;
  }

  bool Leaf(Kind kind, Text part) {
    Extend(text, part);
    Add(kind).text = std::exchange(text, {});
    return true;
  }

  bool Open(Kind kind) {
    open.push_back(&Add(kind));
    return true;
  }

  bool Close() {
    open.pop_back();
    return true;
  }

  JsonValue root;
  std::vector<JsonValue*> open;
  std::string key;
  std::string text;
};

boost::json::parse_options Options() {
  boost::json::parse_options options;
  options.max_depth = JsonParser::kMaxDepth;
  options.numbers = boost::json::number_precision::none;
  options.allow_infinity_and_nan = true;
  options.allow_trailing_commas = true;
  return options;
}

void Write(const JsonValue& value, JsonWriter& out) {
  if (value.kind == Kind::kObject) {
    out.BeginObject();
    for (const JsonValue& member : value.children) Write(member, out.Key(member.key));
    out.EndObject();
  } else if (value.kind == Kind::kArray) {
    out.BeginArray();
    for (const JsonValue& item : value.children) Write(item, out);
    out.EndArray();
  } else if (value.kind == Kind::kString) {
    out.Value(value.text);
  } else {
    out.Raw(value.kind == Kind::kNull ? "null" : value.text);
  }
}

}  // namespace

std::string JsonValue::Print() const {
  JsonWriter out;
  Write(*this, out);
  return out.TakeText();
}

struct JsonParser::State {
  boost::json::basic_parser<Handler> parser{Options()};
};

JsonParser::JsonParser() : state_(std::make_unique<State>()) {}
JsonParser::~JsonParser() = default;

const JsonValue& JsonParser::Parse(std::string_view text) {
  Status status;
  state_->parser.reset();
  const size_t used = state_->parser.write_some(false, text.data(), text.size(), status);
  if (!status && used < text.size()) status = boost::json::error::extra_data;
  if (status == boost::json::error::too_deep) Fail(Code::kMalformed, "the JSON has over {} levels", kMaxDepth);
  if (status)
    Fail(Code::kMalformed, "invalid JSON at character {}: {}", CountCodePoints(text.substr(0, used)) + 1,
         status.message());
  return state_->parser.handler().root;
}

}  // namespace firn::ingest
