#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace firn::cli {

// Cuts text into statements as it arrives. One ends with a semicolon, or with its line if it starts with a backslash.
class Script {
 public:
  void Add(std::string_view text) { text_.erase(0, std::exchange(taken_, 0)).append(text); }
  void Clear() { taken_ = text_.size(); }

  // The next whole one, from its first word on and without its semicolon. At the end of the input, what is left counts.
  std::optional<std::string> Next(bool at_end);
  // Whether only spaces and comments are left.
  bool IsBlank() const;

 private:
  std::string text_;
  size_t taken_ = 0;
};

}  // namespace firn::cli
