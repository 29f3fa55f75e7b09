#include "cli/sql/script.h"

#include <algorithm>

#include "sql/syntax/parser.h"

namespace firn::cli {
namespace {

// From the first thing that is neither a space nor a whole comment.
std::string_view SkipBlanks(std::string_view text) {
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (text.starts_with("--")) {
      text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    } else if (const size_t end = text.starts_with("/*") ? text.find("*/", 2) : std::string_view::npos;
               end != std::string_view::npos) {
      text.remove_prefix(end + 2);
    } else if (text.starts_with("\uFEFF")) {
      text.remove_prefix(std::string_view("\uFEFF").size());
    } else {
      return text;
    }
  }
}

}  // namespace

bool Script::IsBlank() const { return SkipBlanks(std::string_view(text_).substr(taken_)).empty(); }

std::optional<std::string> Script::Next(bool at_end) {
  while (!IsBlank()) {
    const std::string_view rest = SkipBlanks(std::string_view(text_).substr(taken_));
    const size_t end = rest.starts_with('\\') ? rest.find('\n') : sql::FindStatementEnd(rest);
    if (end == std::string_view::npos && !at_end) break;
    taken_ = end == std::string_view::npos ? text_.size() : text_.size() - rest.size() + end + 1;
    const std::string_view statement = rest.substr(0, end);
    if (!statement.empty()) return std::string(statement.substr(0, statement.find_last_not_of(" \t\r\n") + 1));
  }
  return std::nullopt;
}

}  // namespace firn::cli
