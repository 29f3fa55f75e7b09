#include "cli/sql/result_printer.h"

#include <utf8proc.h>

#include <algorithm>

#include "iceberg/data/row_printer.h"
#include "platform/base/json_writer.h"

namespace firn::cli {
namespace {

using client::ResultRow;

// One long value does not pad every other row to its width.
constexpr size_t kMaxColumnWidth = 100;

// Takes the first character off the text.
int32_t TakeCharacter(std::string_view& text) {
  int32_t character = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &character);
  text.remove_prefix(length > 0 ? static_cast<size_t>(length) : 1);
  return length > 0 ? character : 0xFFFD;
}

// In a terminal's cells. A cluster, such as a family of emoji or a letter with accents, is as wide as its widest part.
size_t DisplayWidth(std::string_view text) {
  constexpr int32_t kAsEmoji = 0xFE0F;
  int total = 0;
  int cluster = 0;
  for (int32_t previous = 0, state = 0; !text.empty();) {
    const int32_t character = TakeCharacter(text);
    if (utf8proc_grapheme_break_stateful(previous, character, &state)) total += std::exchange(cluster, 0);
    const bool is_flag = utf8proc_get_property(character)->boundclass == UTF8PROC_BOUNDCLASS_REGIONAL_INDICATOR;
    cluster = std::max(cluster, character == kAsEmoji || is_flag ? 2 : utf8proc_charwidth(character));
    previous = character;
  }
  total += cluster;
  return static_cast<size_t>(total);
}

bool IsAmong(std::string_view type, std::initializer_list<std::string_view> types) {
  return std::ranges::count(types, type) > 0;
}

bool IsInteger(std::string_view type) { return IsAmong(type, {"tinyint", "smallint", "integer", "bigint"}); }
bool IsReal(std::string_view type) { return IsAmong(type, {"float", "double"}); }
bool IsNumber(std::string_view type) { return IsInteger(type) || IsReal(type) || type == "decimal"; }

std::string PlainLine(const ResultRow& row) {
  std::vector<std::string> cells;
  for (const auto& cell : row) cells.push_back(Printable(cell.value_or(""), /*keeps_layout=*/true));
  return Join(cells, "\t");
}

}  // namespace

ResultFormat ParseResultFormat(std::string_view name) {
  if (name == "table") return ResultFormat::kTable;
  if (name == "csv") return ResultFormat::kCsv;
  if (name == "jsonl") return ResultFormat::kJsonLines;
  Fail(Code::kInvalid, "the format is table, csv or jsonl, not \"{}\"", Excerpt(name));
}

std::string Printable(std::string_view text, bool keeps_layout) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view before = text;
    const int32_t character = TakeCharacter(text);
    if (character == '\t' || character == '\n') {
      shown += keeps_layout ? before.substr(0, 1) : std::string_view(character == '\t' ? "\\t" : "\\n");
    } else if (utf8proc_category(character) == UTF8PROC_CATEGORY_CC) {
      shown += fmt::format("\\x{:02x}", character);
    } else {
      shown += before.substr(0, before.size() - text.size());
    }
  }
  return shown;
}

ResultRow ResultPrinter::Names() const {
  ResultRow names;
  for (const client::ResultColumn& column : columns_) names.emplace_back(column.name);
  return names;
}

std::string ResultPrinter::Print(const std::vector<ResultRow>& rows) {
  const bool first = !std::exchange(begun_, true);
  if (columns_.empty()) return "";
  if (format_ == ResultFormat::kTable) return Table(rows, first);
  std::string text = first && format_ == ResultFormat::kSpreadsheetCsv ? "\uFEFF" : "";
  const bool csv = format_ == ResultFormat::kCsv || format_ == ResultFormat::kSpreadsheetCsv;
  if (first && csv) text += CsvLine(Names(), /*is_header=*/true) + "\n";
  for (const ResultRow& row : rows) {
    if (csv) {
      text += CsvLine(row, /*is_header=*/false);
    } else {
      text += format_ == ResultFormat::kJsonLines ? JsonLine(row) : PlainLine(row);
    }
    text += '\n';
  }
  return text;
}

std::string ResultPrinter::Table(const std::vector<ResultRow>& rows, bool with_header) {
  const auto measure = [&](const ResultRow& row) {
    std::vector<std::string> cells;
    for (size_t i = 0; i < row.size(); ++i) {
      cells.push_back(Printable(row[i].value_or("NULL"), /*keeps_layout=*/false));
      widths_[i] = std::max(widths_[i], std::min(DisplayWidth(cells[i]), kMaxColumnWidth));
    }
    return cells;
  };
  const std::vector<std::string> names = measure(Names());
  std::vector<std::vector<std::string>> lines;
  std::ranges::transform(rows, std::back_inserter(lines), measure);
  std::string text;
  if (with_header) {
    std::vector<std::string> rules;
    rules.reserve(widths_.size());
    for (const size_t width : widths_) rules.emplace_back(width, '-');
    text = TableLine(names) + Join(rules, "-+-") + "\n";
  }
  for (const auto& line : lines) text += TableLine(line);
  return text;
}

std::string ResultPrinter::TableLine(const std::vector<std::string>& cells) const {
  std::string line;
  for (size_t i = 0; i < cells.size(); ++i) {
    const size_t padding = widths_[i] - std::min(widths_[i], DisplayWidth(cells[i]));
    const bool to_right = IsNumber(columns_[i].type);
    line.append(i > 0 ? " | " : "").append(to_right ? padding : 0, ' ').append(cells[i]);
    if (!to_right && i + 1 < cells.size()) line.append(padding, ' ');
  }
  return line + "\n";
}

std::string ResultPrinter::CsvLine(const ResultRow& row, bool is_header) const {
  const auto format = format_ == ResultFormat::kCsv ? iceberg::RowFormat::kCsv : iceberg::RowFormat::kSpreadsheetCsv;
  std::string line;
  for (size_t i = 0; i < row.size(); ++i) {
    if (i > 0) line += ',';
    if (const auto& cell = row[i])
      iceberg::AppendCsvField(line, *cell, is_header || columns_[i].type == "varchar", format);
  }
  return line;
}

std::string ResultPrinter::JsonLine(const ResultRow& row) const {
  JsonWriter out;
  out.BeginObject();
  for (size_t i = 0; i < row.size(); ++i) {
    const auto& [name, type] = columns_[i];
    const auto& cell = row[i];
    if (!cell) {
      out.Key(name).Null();
    } else if (type == "boolean" || IsInteger(type) || (IsReal(type) && HasOnly(*cell, "0123456789.E-"))) {
      out.Key(name).Raw(*cell);
    } else {
      out.Member(name, *cell);
    }
  }
  return out.EndObject().TakeText();
}

}  // namespace firn::cli
