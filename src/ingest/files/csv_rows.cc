#include "ingest/files/csv_rows.h"

#include <algorithm>

#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::ingest {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

size_t ClosingQuote(std::string_view text, size_t opening) {
  size_t quote = text.find('"', opening + 1);
  while (quote != kNowhere && quote + 1 < text.size() && text[quote + 1] == '"') quote = text.find('"', quote + 2);
  return quote;
}

// Elsewhere, as in 5" disk, a quote is an ordinary character.
bool StartsCell(std::string_view text, size_t at, CsvDialect dialect) {
  while (at > 0 && text[at - 1] == ' ' && dialect.delimiter != ' ') --at;
  return at == 0 || text[at - 1] == dialect.delimiter || IsLineEnd(text[at - 1]);
}

}  // namespace

bool CsvRows::Next() {
  while (at_ < block_.text.size()) {
    ReadRow();
    if (std::ranges::any_of(cells_, [](const Cell& cell) {
          return !cell.text.empty() && (cell.text[0] > ' ' || !Trim(cell.text).empty());
        })) {
      return true;
    }
    // A lone pair of quotes is how a file of one column writes a row that is not blank.
    if (cells_.size() == 1 && cells_[0].quoted) return true;
  }
  return false;
}

bool CsvRows::IsLast() const {
  if (!block_.last) return false;
  const std::string blank = std::string(" \t\r\n\"") + dialect_.delimiter;
  return HasOnly(std::string_view(block_.text).substr(at_), blank);
}

void CsvRows::ReadRow() {
  cells_.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  const char* const text = block_.text.c_str();  // Its terminator is read, which saves checks.
  const size_t size = block_.text.size();
  const char delimiter = dialect_.delimiter;
  for (size_t at = at_;; ++at) {
    size_t start = at;
    while (text[at] == ' ' && delimiter != ' ') ++at;
    if (text[at] == '"' && dialect_.quotes) {
      at_ = at;
      cells_.push_back({ReadQuoted(), static_cast<uint32_t>(start), true});
      at = at_;
    } else {
      if (dialect_.padded) start = at;
      while (text[at] != delimiter && (static_cast<uint8_t>(text[at]) > '\r' || (at < size && !IsLineEnd(text[at]))))
        ++at;
      cells_.push_back({{text + start, at - start}, static_cast<uint32_t>(start)});
    }
    if (text[at] != delimiter) {
      at_ = at + FirstLineLength({text + at, size - at});
      return;
    }
  }
}

std::string_view CsvRows::ReadQuoted() {
  const std::string_view text = block_.text;
  const size_t opening = at_;
  const size_t closing = ClosingQuote(text, opening);
  if (closing == kNowhere) FailAt(opening, "the quote is never closed");
  at_ = closing + 1;
  while (at_ < text.size() && text[at_] == ' ' && dialect_.delimiter != ' ') ++at_;
  if (at_ < text.size() && text[at_] != dialect_.delimiter && !IsLineEnd(text[at_])) {
    FailAt(opening, "text follows the closing quote, and a quote within quotes must be doubled");
  }
  const std::string_view inside = text.substr(opening + 1, closing - opening - 1);
  if (inside.find('"') == kNowhere) return inside;
  std::string& value = unescaped_.emplace_back();
  for (size_t i = 0; i < inside.size(); i += inside[i] == '"' ? 2U : 1U) value += inside[i];
  return value;
}

void CsvRows::FailAt(size_t offset, std::string_view complaint) {
  at_ = offset + FirstLineLength(std::string_view(block_.text).substr(offset));
  Fail(Code::kMalformed, "line {}, column {}: {}; if quotes are ordinary characters in this file, pass --no-quotes",
       block_.LineAt(offset), cells_.size() + 1, complaint);
}

size_t WholeRowsLength(std::string_view text, CsvDialect dialect) {
  if (!dialect.quotes) return WholeLinesLength(text);
  size_t length = 0;
  size_t unquoted = 0;  // Where the last quoted cell ended.
  for (size_t from = 0;;) {
    const size_t quote = text.find('"', from);
    from = quote + 1;
    if (quote != kNowhere && !StartsCell(text, quote, dialect)) continue;
    for (size_t end = std::min(quote, text.size()); end > unquoted; --end) {
      if (!IsLineEnd(text[end - 1])) continue;
      length = end;
      break;
    }
    const size_t closing = quote == kNowhere ? kNowhere : ClosingQuote(text, quote);
    if (closing == kNowhere) return length;
    from = unquoted = closing + 1;
  }
}

}  // namespace firn::ingest
