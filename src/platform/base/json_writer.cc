#include "platform/base/json_writer.h"

#include <fmt/format.h>

namespace firn {
namespace {

bool IsPlain(char c) { return static_cast<signed char>(c) >= 0x20 && c != '"' && c != '\\'; }

// Appends the first character of the text, which is not plain ASCII, and returns its length in bytes.
size_t AppendSpecial(std::string& out, std::string_view text) {
  const size_t length = Utf8SequenceLength(text);
  if (length > 1) {
    out += text.substr(0, length);
    return length;
  }
  if (length == 0) {
    out += "\uFFFD";
  } else if (text[0] == '"' || text[0] == '\\') {
    out += {'\\', text[0]};
  } else if (text[0] == '\n') {
    out += "\\n";
  } else {
    out += fmt::format("\\u{:04x}", static_cast<int>(text[0]));
  }
  return 1;
}

}  // namespace

JsonWriter& JsonWriter::Key(std::string_view key) {
  Value(key);
  tail_ += ':';
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::Value(std::string_view text) {
  Separate();
  tail_ += '"';
  while (!text.empty()) {
    size_t plain = 0;
    while (plain < text.size() && IsPlain(text[plain])) ++plain;
    tail_ += text.substr(0, plain);
    text.remove_prefix(plain);
    if (!text.empty()) text.remove_prefix(AppendSpecial(tail_, text));
  }
  tail_ += '"';
  return *this;
}

JsonWriter& JsonWriter::Value(const StringMap& map) {
  BeginObject();
  for (const auto& [key, value] : map) Member(key, value);
  return EndObject();
}

JsonWriter& JsonWriter::Raw(std::string_view json) {
  Separate();
  tail_ += json;
  return *this;
}

JsonWriter& JsonWriter::Splice(SharedText json) {
  Separate();
  Seal();
  sealed_.Append(std::move(json));
  return *this;
}

JsonWriter& JsonWriter::Splice(const Rope& json) {
  Separate();
  Seal();
  for (const SharedText& piece : json.pieces()) sealed_.Append(piece);
  return *this;
}

std::string JsonWriter::TakeText() { return sealed_.size() == 0 ? std::move(tail_) : TakeRope().Flatten(); }

Rope JsonWriter::TakeRope() {
  Seal();
  return std::move(sealed_);
}

JsonWriter& JsonWriter::Open(char bracket) {
  Separate();
  tail_ += bracket;
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::Close(char bracket) {
  tail_ += bracket;
  after_value_ = true;
  return *this;
}

void JsonWriter::Separate() {
  if (after_value_) tail_ += ',';
  after_value_ = true;
}

void JsonWriter::Seal() { sealed_.Append(std::exchange(tail_, {})); }

}  // namespace firn
