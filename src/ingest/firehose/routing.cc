#include "ingest/firehose/routing.h"

extern "C" {
#include <jq.h>
}

#include <algorithm>
#include <array>

#include "ingest/files/spelling.h"
#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::ingest::firehose {
namespace {

constexpr size_t kMaxQueryBytes = 5120;
constexpr size_t kMaxGrowth = 1024;

// libjq cannot be stopped or given a memory limit, so only what neither loops nor multiplies is let through.
constexpr auto kWords = std::to_array<std::string_view>(
    {"if",     "then",     "elif",     "else",           "end",          "and",      "or",       "not",
     "true",   "false",    "null",     "type",           "length",       "has",      "tostring", "tonumber",
     "floor",  "split",    "first",    "last",           "startswith",   "endswith", "ltrimstr", "rtrimstr",
     "todate", "fromdate", "strftime", "ascii_downcase", "ascii_upcase", "try",      "catch"});

[[noreturn]] void Refuse(std::string_view reason) { Fail(Code::kInvalid, "the MetadataExtractionQuery {}", reason); }

class QueryCheck {
 public:
  explicit QueryCheck(std::string_view query) : rest_(query) {}

  void Run() {
    while (!rest_.empty()) {
      const char letter = rest_.front();
      const bool after_digit = IsDigit(before_);  // Then a dot is part of a number.
      if (IsLetter(letter) || letter == '_') {
        TakeWord();
      } else {
        rest_.remove_prefix(1);
        TakeSign(letter);
      }
      if (!HasOnly({&letter, 1}, " \t\r\n")) before_ = letter;
      after_dot_ = letter == '.' && !after_digit;
      if (growth_ * terms_ > kMaxGrowth) Refuse("has too many steps");
    }
  }

 private:
  void TakeWord() {
    const auto* end = std::ranges::find_if_not(rest_, [](char c) { return IsLetter(c) || IsDigit(c) || c == '_'; });
    const std::string_view word(rest_.begin(), end);
    rest_.remove_prefix(word.size());
    const bool is_key = Trim(rest_).starts_with(':') && (before_ == '{' || before_ == ',') && open_.ends_with('{');
    if (is_key || after_dot_ || std::ranges::count(kWords, word) > 0) return;
    Refuse(fmt::format("uses {}, which is not supported", word));
  }

  void TakeSign(char sign) {
    const bool iterates = (sign == ']' && before_ == '[') || (sign == '.' && after_dot_);
    const bool assigns = sign == '=' && !HasOnly({&before_, 1}, "=!<>") && !rest_.starts_with('=');
    if (iterates || assigns || HasOnly({&sign, 1}, "$*@#;"))
      Refuse(fmt::format("uses {}{}, which is not supported", iterates ? std::string(1, before_) : "", sign));
    if (sign == '+' || sign == ',') ++terms_;
    if (sign == '|') growth_ *= 2 * std::exchange(terms_, 1);
    if (HasOnly({&sign, 1}, "({[")) open_ += sign;
    bool in_text = sign == '"';
    if (HasOnly({&sign, 1}, ")}]") && !open_.empty()) {
      in_text = open_.back() == '"';
      open_.pop_back();
    }
    if (in_text) SkipText();
  }

  // Up to its end, or to an expression within it.
  void SkipText() {
    while (!rest_.empty() && !ConsumePrefix(rest_, "\"")) {
      if (ConsumePrefix(rest_, "\\(")) {
        open_ += '"';
        ++terms_;
        return;
      }
      rest_.remove_prefix(std::min<size_t>(rest_.size(), rest_.front() == '\\' ? 2 : 1));
    }
  }

  std::string_view rest_;
  std::string open_;  // Brackets, with a quote for one within a text.
  char before_ = ' ';
  bool after_dot_ = false;
  size_t growth_ = 1;  // How many times the record's size a value could have, by the last pipe.
  size_t terms_ = 1;
};

// Owns a jq value.
class Held {
 public:
  explicit Held(jv value) : value_(value) {}
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;
  ~Held() { jv_free(value_); }

  jv Copy() const { return jv_copy(value_); }
  jv_kind kind() const { return jv_get_kind(value_); }
  std::string Text() const {
    if (kind() != JV_KIND_STRING) return Held(jv_dump_string(Copy(), 0)).Text();
    return {jv_string_value(value_), static_cast<size_t>(jv_string_length_bytes(Copy()))};
  }

 private:
  jv value_;
};

std::optional<std::string> Member(const Held& object, const char* key) {
  const Held value(jv_object_get(object.Copy(), jv_string(key)));
  if (value.kind() == JV_KIND_INVALID || value.kind() == JV_KIND_NULL) return std::nullopt;
  if (value.kind() != JV_KIND_STRING)
    Fail(Code::kInvalid, "the query's {} is {}, and not a text", key, Excerpt(value.Text()));
  return value.Text();
}

}  // namespace

Router::Router(const std::string& query) : jq_(jq_init(), [](jq_state* jq) { jq_teardown(&jq); }) {
  if (query.size() > kMaxQueryBytes || query.find('\0') != std::string::npos)
    Refuse("may have 5120 bytes, none of them zero");
  QueryCheck(query).Run();
  std::string complaint;
  const auto note = [](void* first, jv message) {
    const std::string text = Held(message).Text();
    if (static_cast<std::string*>(first)->empty()) *static_cast<std::string*>(first) = text;
  };
  jq_set_error_cb(jq_.get(), note, &complaint);
  const bool compiled = jq_compile(jq_.get(), query.c_str()) != 0;
  jq_set_error_cb(jq_.get(), [](void* /*unused*/, jv message) { jv_free(message); }, nullptr);
  if (!compiled) Refuse(fmt::format("is not valid: {}", SplitOnce(complaint, '\n').first));
}

Route Router::RouteOf(std::string_view record) const {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size goes with it.
  const Held input(jv_parse_sized(record.data(), static_cast<int>(record.size())));
  if (input.kind() == JV_KIND_INVALID) Fail(Code::kInvalid, "jq cannot read the record");
  jq_start(jq_.get(), input.Copy(), 0);
  const Held result(jq_next(jq_.get()));
  if (result.kind() == JV_KIND_INVALID)
    Fail(Code::kInvalid, "the query failed: {}", Excerpt(Held(jv_invalid_get_msg(result.Copy())).Text()));
  if (result.kind() != JV_KIND_OBJECT)
    Fail(Code::kInvalid, "the query gave {}, and not an object", Excerpt(result.Text()));
  return {Member(result, "destinationDatabaseName"), Member(result, "destinationTableName"),
          Member(result, "operation")};
}

}  // namespace firn::ingest::firehose
