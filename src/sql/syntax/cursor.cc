#include "sql/syntax/cursor.h"

#include <algorithm>
#include <set>

#include "platform/base/text.h"
#include "sql/syntax/parser.h"

namespace firn::sql {
namespace {

using Kind = Token::Kind;

bool IsReserved(std::string_view word) {
  static const std::vector<std::string_view> list = Split(
      "alter and as between by case cast constraint create cross cube current_catalog current_date current_path "
      "current_role current_schema current_time current_timestamp current_user deallocate delete describe distinct "
      "drop else end escape except execute exists extract false for from full group grouping having in inner insert "
      "intersect into is join json_array json_exists json_object json_query json_table json_value left like listagg "
      "localtime localtimestamp natural normalize not null on or order outer prepare recursive right rollup select "
      "table then trim true uescape union unnest using values when where with",
      ' ');
  static const std::set<std::string_view> words(list.begin(), list.end());
  return words.contains(word);
}

std::string_view Checked(std::string_view text) {
  if (!IsUtf8(text)) Refuse("SYNTAX_ERROR", {}, "the text is not valid UTF-8");
  if (CountCodePoints(text) > kMaxStatementCharacters) {
    Refuse("QUERY_TEXT_TOO_LARGE", {}, "the text has more than {} characters", kMaxStatementCharacters);
  }
  return text;
}

Identifier NonEmpty(const Token& token) {
  if (token.text.empty()) Refuse("SYNTAX_ERROR", token.at, "a name cannot be empty");
  return {token.text, token.at};
}

Name AtMostThreeParts(Name name) {
  if (name.parts.size() > 3) {
    Refuse("SYNTAX_ERROR", name.at, "too many dots in the name {}", Excerpt(Join(name.parts, ".")));
  }
  return name;
}

}  // namespace

Cursor::Cursor(std::string_view text)
    : text_(Checked(text)), tokens_(Tokenize(text)), closers_(tokens_.size(), tokens_.size()) {
  std::vector<size_t> open;
  for (size_t i = 0; i < tokens_.size(); ++i) {
    if (tokens_[i].kind == Kind::kUnclosed) Refuse("SYNTAX_ERROR", tokens_[i].at, "a quote or comment is not closed");
    if (tokens_[i].key == "(") open.push_back(i);
    if (tokens_[i].key == ")" && !open.empty()) {
      closers_[open.back()] = i;
      open.pop_back();
    }
  }
}

const Token& Cursor::Peek(size_t ahead) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }

const Token& Cursor::Take() {
  const Token& token = Peek();
  if (token.kind != Kind::kEnd) ++next_;
  return token;
}

size_t Cursor::Match(std::string_view phrase, size_t ahead) const {
  size_t count = 0;
  for (; !phrase.empty(); ++count) {
    const auto [word, rest] = SplitOnce(phrase, ' ');
    if (Peek(ahead + count).key != word) return 0;
    phrase = rest;
  }
  return count;
}

bool Cursor::Sees(std::string_view phrase, size_t ahead) const { return Match(phrase, ahead) > 0; }

bool Cursor::SeesAny(std::initializer_list<std::string_view> phrases, size_t ahead) const {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return Sees(phrase, ahead); });
}

bool Cursor::Accept(std::string_view phrase) {
  const size_t count = Match(phrase, 0);
  next_ += count;
  return count > 0;
}

void Cursor::Expect(std::string_view phrase) {
  for (const std::string_view word : Split(phrase, ' ')) {
    if (!Accept(word)) Unexpected(fmt::format("'{}'", AsciiUpper(word)));
  }
}

std::string_view Cursor::ExpectAny(std::initializer_list<std::string_view> phrases) {
  std::vector<std::string> expected;
  for (const std::string_view phrase : phrases) {
    if (Accept(phrase)) return phrase;
    expected.push_back(fmt::format("'{}'", AsciiUpper(phrase)));
  }
  Unexpected(Join(expected, ", "));
}

void Cursor::Decline(std::string_view phrase) const {
  if (Sees(phrase)) Refuse("NOT_SUPPORTED", at(), "{} is not supported", AsciiUpper(phrase));
}

void Cursor::Unexpected(std::string_view expected) const {
  const Token& token = Peek();
  if (token.kind == Kind::kBackquoted) {
    Refuse("SYNTAX_ERROR", at(), "backquoted names are only for DDL; use double quotes");
  }
  if (token.kind == Kind::kDigitWord) {
    Refuse("SYNTAX_ERROR", at(), "a name that starts with a digit needs double quotes");
  }
  const std::string seen =
      token.kind == Kind::kEnd ? "<EOF>" : Excerpt(text_.substr(token.begin, token.end - token.begin));
  Refuse("SYNTAX_ERROR", at(), "mismatched input '{}'. Expecting: {}", seen, expected);
}

bool Cursor::SeesIdentifier(size_t ahead) const {
  const Token& token = Peek(ahead);
  return token.kind == Kind::kQuoted || (token.kind == Kind::kWord && !IsReserved(token.key));
}

Identifier Cursor::TakeIdentifier() {
  if (!SeesIdentifier()) Unexpected("<identifier>");
  return NonEmpty(Take());
}

Name Cursor::TakeName() {
  Name name{.at = at()};
  do {
    name.parts.push_back(AsciiLower(TakeIdentifier().text));
  } while (Accept("."));
  return AtMostThreeParts(std::move(name));
}

Identifier Cursor::TakeDdlIdentifier() {
  const Kind kind = Peek().kind;
  if (kind != Kind::kWord && kind != Kind::kDigitWord && kind != Kind::kQuoted && kind != Kind::kBackquoted) {
    Unexpected("<identifier>");
  }
  return NonEmpty(Take());
}

Name Cursor::TakeDdlName() {
  Name name{.at = at()};
  do {
    name.parts.push_back(AsciiLower(TakeDdlIdentifier().text));
  } while (Accept("."));
  return AtMostThreeParts(std::move(name));
}

size_t Cursor::PastBrackets(size_t ahead) const { return closers_[next_ + ahead] + 1 - next_; }

std::string Cursor::TextSince(const Token& first) const {
  return std::string(text_.substr(first.begin, tokens_[next_ - 1].end - first.begin));
}

void Cursor::Reach(int depth) {
  if (depth > kMaxTreeDepth) {
    Refuse("SYNTAX_ERROR", at(), "the statement is nested more than {} levels deep", kMaxTreeDepth);
  }
  deepest_ = depth;
}

Cursor::Subtree::Subtree(Cursor& cursor, int levels)
    : cursor_(cursor), outer_depth_(cursor.depth_), outer_deepest_(cursor.deepest_) {
  cursor_.Reach(outer_depth_ + levels);
  cursor_.depth_ += levels;
}

Cursor::Subtree::~Subtree() {
  cursor_.depth_ = outer_depth_;
  cursor_.deepest_ = std::max(cursor_.deepest_, outer_deepest_);
}

void Cursor::Subtree::Deepen() { cursor_.Reach(cursor_.deepest_ + 1); }

}  // namespace firn::sql
