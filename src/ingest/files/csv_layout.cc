#include "ingest/files/csv_layout.h"

#include <algorithm>
#include <array>
#include <map>

#include "ingest/files/moments.h"
#include "ingest/files/numbers.h"
#include "platform/base/text.h"

namespace firn::ingest {
namespace {

constexpr size_t kSampleRows = 100;

struct Row {
  int64_t line = 0;
  int64_t next_line = 0;
  std::vector<std::string> cells;
  size_t filled = 0;
  size_t quoted = 0;
  bool padded = false;

  bool IsComment() const { return cells[0].starts_with('#'); }
};

Row Describe(const CsvRows& rows, const Block& start) {
  Row row{rows.line(), start.LineAt(rows.end_offset())};
  if (!IsLineEnd(start.text[rows.end_offset() - 1])) ++row.next_line;
  row.padded = rows.cells().size() > 1;
  for (const Cell& cell : rows.cells()) {
    if (!row.cells.empty() && !cell.text.empty() && start.text[cell.offset] != ' ') row.padded = false;
    row.cells.emplace_back(Trim(cell.text));
    row.filled += row.cells.back().empty() ? 0U : 1U;
    row.quoted += cell.quoted ? 1U : 0U;
  }
  return row;
}

struct Sample {
  std::vector<Row> rows;
  std::optional<Error> first_failure;  // If it came before any row.
};

// A line with broken quoting is left out: the delimiter may be the wrong one, or the sample may end within quotes.
Sample ReadSample(const Block& start, CsvDialect dialect) {
  Sample sample;
  CsvRows rows(start, dialect);
  for (size_t attempt = 0; attempt < kSampleRows; ++attempt) {
    try {
      if (!rows.Next()) break;
      sample.rows.push_back(Describe(rows, start));
    } catch (const Error& error) {
      if (attempt == 0) sample.first_failure = error;
    }
  }
  return sample;
}

// How many rows the delimiter splits into the same number of cells.
size_t Agreement(const std::vector<Row>& rows) {
  std::map<size_t, size_t> rows_by_width;
  size_t split = 0;
  size_t whole = 0;
  size_t most = 0;
  for (const Row& row : rows) {
    if (row.cells.size() > 1) {
      most = std::max(most, ++rows_by_width[row.cells.size()]);
      ++split;
    } else if (!row.IsComment()) {
      ++whole;
    }
  }
  return split > whole || (split > 0 && rows[0].cells.size() > 1) ? most : 0;
}

char FindDelimiter(const Block& start, bool quotes, bool tabs_expected) {
  char best = tabs_expected ? '\t' : ',';
  size_t best_agreement = 0;
  // In a tie the earlier wins, since commas are the likelier to be within values.
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    const size_t agreement = Agreement(ReadSample(start, {delimiter, quotes}).rows);
    if (agreement <= best_agreement) continue;
    best = delimiter;
    best_agreement = agreement;
  }
  return best;
}

// Excel's first line "sep=;".
std::optional<char> DeclaredDelimiter(std::string_view text) {
  text = text.substr(0, text.find_first_of("\r\n"));
  if (ConsumePrefix(text, "\"") && text.ends_with('"')) text.remove_suffix(1);
  const bool declared = text.size() == 5 && EqualsIgnoringCase(text.substr(0, 4), "sep=") && text[4] > '\0';
  return declared ? std::optional(text[4]) : std::nullopt;
}

// Years are common as names.
bool LooksLikeValue(const std::string& text) {
  if (const auto year = ParseInteger(text); year >= 1800 && year <= 2200) return false;
  const auto number =
      ParseNumber(text, text.find(',') == std::string::npos ? DecimalMark::kPoint : DecimalMark::kComma);
  return (number && number->finite) || ParseMoment(text, {.order = DateOrder::kDayFirst}) ||
         ParseMoment(text, {.order = DateOrder::kMonthFirst});
}

// The header is the first row that fills most of the columns. Titles, comments and group names fill few.
const Row& FindHeader(const std::vector<Row>& rows) {
  size_t most_filled = 0;
  std::map<size_t, size_t> rows_by_width;
  for (const Row& row : rows) ++rows_by_width[row.cells.size()];
  size_t width = rows[0].cells.size();
  for (const auto& [cells, count] : rows_by_width) width = count > rows_by_width[width] ? cells : width;
  const auto is_comment = [&](const Row& row) {
    return row.IsComment() && (row.cells.size() != width || row.filled == 1) && &row != &rows.back();
  };
  for (const Row& row : rows) {
    if (!is_comment(row)) most_filled = std::max(most_filled, row.filled);
  }
  const auto header = std::ranges::find_if(rows, [&](const Row& row) {
    // Data frames write their index first, without a name.
    const bool after_index = row.cells.size() == 2 && row.cells[0].empty();
    return !is_comment(row) && (2 * row.filled > most_filled || after_index || most_filled == 0);
  });
  if (const auto value = std::ranges::find_if(header->cells, LooksLikeValue); value != header->cells.end()) {
    Fail(Code::kInvalid,
         "line {} has {} where a column's name should be; give the header's line with --header LINE, or pass --header "
         "none",
         header->line, Quoted(*value));
  }
  return *header;
}

}  // namespace

CsvLayout FindLayout(TextBlocks& text, const LoadOptions& options, bool tabs_expected) {
  const std::optional<char> declared = DeclaredDelimiter(text.Peek().text);
  text.SkipToLine(std::max<int64_t>(declared ? 2 : 1, options.header_line.value_or(0)));
  const Block start = text.Peek();
  start.CheckEncoding();

  std::optional<char> delimiter = options.delimiter ? options.delimiter : declared;
  if (!delimiter && options.format == Format::kTsv) delimiter = '\t';
  CsvLayout layout{{delimiter ? *delimiter : FindDelimiter(start, options.quotes, tabs_expected), options.quotes}};
  const auto [rows, failure] = ReadSample(start, layout.dialect);
  if (failure) throw Error(*failure);
  if (rows.empty()) Fail(Code::kInvalid, "there are no rows from line {} on", start.first_line);

  const Row& first = options.header_line ? rows[0] : FindHeader(rows);
  const std::span body(&first, rows.data() + rows.size());
  layout.dialect.padded = first.padded && first.filled > 1;
  layout.quotes_all =
      body.size() > 1 && std::ranges::all_of(body, [](const Row& row) { return row.quoted == row.cells.size(); });
  layout.names = first.cells;
  layout.required_cells = first.cells.size();
  while (layout.required_cells > 1 && first.cells[layout.required_cells - 1].empty()) --layout.required_cells;
  if (options.header_line == LoadOptions::kNoHeader) {
    std::ranges::fill(layout.names, "");
    layout.first_data_line = start.first_line;
  } else {
    layout.first_data_line = first.next_line;
    layout.title_lines = &first == rows.data() ? 0 : first.line - 1;
  }
  return layout;
}

bool IsTotalsLabel(std::string_view text) {
  static constexpr std::array<std::string_view, 11> kLabels = {
      "total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal", "合計", "総計", "合计"};
  if (text.size() > 16 || (!text.empty() && IsDigit(text[0]))) return false;
  text = Trim(text);
  if (text.ends_with(':')) text.remove_suffix(1);
  return std::ranges::any_of(kLabels, [&](std::string_view label) { return EqualsIgnoringCase(label, text); });
}

}  // namespace firn::ingest
