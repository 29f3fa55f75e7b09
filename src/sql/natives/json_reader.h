#pragma once

#include <string>
#include <string_view>

namespace firn::sql::natives {

// Reads JSON a token at a time, as Trino does: a fault goes unnoticed until it is reached, and numbers keep their text.
class JsonReader {
 public:
  static constexpr size_t kMaxDepth = 1000;

  // After kInvalid, every token is kInvalid. kEnd closes an object or an array, or follows the outermost value.
  enum class Token { kObject, kArray, kKey, kString, kNumber, kTrue, kFalse, kNull, kEnd, kInvalid };

  explicit JsonReader(std::string_view json) : rest_(json) {}

  Token Next();
  // Moves to the next element or key, and says whether there was one.
  bool NextItem() { return Next() < Token::kEnd; }
  // Moves to the last token of the value that starts here.
  void SkipValue();

  Token token() const { return token_; }
  bool failed() const { return token_ == Token::kInvalid; }
  bool AtContainer() const { return token_ == Token::kObject || token_ == Token::kArray; }
  bool AtInteger() const { return token_ == Token::kNumber && raw_.find_first_of(".eE") == std::string_view::npos; }
  // Of a key or a scalar, without quotes and escapes.
  std::string Text() const;
  bool TextIs(std::string_view text) const { return has_escapes_ ? Text() == text : raw_ == text; }
  double Number() const;

  // The value that starts here, without spaces. Sorting also keeps only the last of equal keys. Check failed() after
  // it.
  enum class Keys { kAsWritten, kSorted };
  std::string Print(Keys keys);

 private:
  Token Read();
  Token ReadValue();
  Token ReadString(Token token);
  Token ReadNumber();
  bool Take(char character);
  std::string PrintObject(Keys keys);

  std::string_view rest_;
  std::string_view raw_;
  bool has_escapes_ = false;
  Token token_ = Token::kArray;
  std::string closers_;  // Of the containers that are open.
};

// With its quotes.
std::string JsonString(std::string_view text);

}  // namespace firn::sql::natives
