#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "sql/syntax/lexer.h"
#include "sql/syntax/tree.h"

namespace firn::sql {

// The parser's place in a text. It only moves forward, so parsing takes linear time.
// A phrase is one or more words in lower case, or symbols, with a space between them.
class Cursor {
 public:
  // The text must outlive it.
  explicit Cursor(std::string_view text);

  const Token& Peek(size_t ahead = 0) const;
  Position at() const { return Peek().at; }
  const Token& Take();

  bool Sees(std::string_view phrase, size_t ahead = 0) const;
  bool SeesAny(std::initializer_list<std::string_view> phrases, size_t ahead = 0) const;
  bool Accept(std::string_view phrase);
  void Expect(std::string_view phrase);
  // Returns the one that it took.
  std::string_view ExpectAny(std::initializer_list<std::string_view> phrases);
  // If the phrase is next, refuses it by name.
  void Decline(std::string_view phrase) const;
  [[noreturn]] void Unexpected(std::string_view expected) const;

  // A quoted name, or a word that is not reserved.
  bool SeesIdentifier(size_t ahead = 0) const;
  Identifier TakeIdentifier();
  Name TakeName();
  // DDL also takes backquoted names and reserved words.
  Identifier TakeDdlIdentifier();
  Name TakeDdlName();

  // How far ahead the token after the bracket that closes the "(" at `ahead` is.
  size_t PastBrackets(size_t ahead) const;
  // From the start of that token to the end of the last one taken.
  std::string TextSince(const Token& first) const;

  int NextParameter() { return parameter_count_++; }
  int parameter_count() const { return parameter_count_; }

  // One or more, with commas between them.
  template <typename Parse>
  auto List(Parse parse) {
    std::vector<std::invoke_result_t<Parse, Cursor&>> items;
    do {
      items.push_back(parse(*this));
    } while (Accept(","));
    return items;
  }

  template <typename Parse>
  auto BracketedList(Parse parse) {
    Expect("(");
    auto items = List(parse);
    Expect(")");
    return items;
  }

  // Measures the depth of what is parsed while it lives, which stands `levels` below its surroundings.
  class Subtree {
   public:
    explicit Subtree(Cursor& cursor, int levels = 0);
    Subtree(const Subtree&) = delete;
    Subtree& operator=(const Subtree&) = delete;
    ~Subtree();

    // All that was parsed so far gets a parent, as in a chain of operators.
    void Deepen();

   private:
    Cursor& cursor_;
    int outer_depth_;
    int outer_deepest_;
  };

 private:
  // How many tokens the phrase covers, or 0 if it is not there.
  size_t Match(std::string_view phrase, size_t ahead) const;
  void Reach(int depth);

  std::string_view text_;
  std::vector<Token> tokens_;
  std::vector<size_t> closers_;  // For each "(", the index of its ")".
  size_t next_ = 0;
  int parameter_count_ = 0;
  int depth_ = 0;
  int deepest_ = 0;
};

}  // namespace firn::sql
