#include "ingest/files/options.h"

#include "ingest/files/moments.h"
#include "ingest/files/spelling.h"
#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::ingest {
namespace {

std::vector<std::string> All(const OptionTexts& texts, std::string_view option) {
  const auto found = texts.find(option);
  return found == texts.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Find(const OptionTexts& texts, std::string_view option) {
  const std::vector<std::string> all = All(texts, option);
  return all.empty() ? std::nullopt : std::optional(all.back());
}

template <typename T>
std::optional<T> ReadChoice(const OptionTexts& texts, std::string_view option,
                            std::initializer_list<std::pair<std::string_view, T>> choices) {
  const std::optional<std::string> given = Find(texts, option);
  if (!given) return std::nullopt;
  std::vector<std::string> names;
  for (const auto& [name, value] : choices) {
    if (EqualsIgnoringCase(name, *given)) return value;
    names.emplace_back(name);
  }
  Fail(Code::kInvalid, "--{} must be one of {}, not {}", option, Join(names, ", "), Quoted(*given));
}

char ReadDelimiter(const std::string& text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text.size() != 1 || !IsAscii(text) || HasOnly(text, "\"\r\n")) {
    Fail(Code::kInvalid, "--delimiter must be tab, or one ASCII character that is no quote or line end");
  }
  return text[0];
}

int64_t ReadHeaderLine(const std::string& text) {
  if (text == "none") return LoadOptions::kNoHeader;
  const int64_t line = ParseInteger(text).value_or(0);
  if (line < 1) Fail(Code::kInvalid, "--header must be a line number from 1, or none");
  return line;
}

}  // namespace

LoadOptions LoadOptions::Read(const OptionTexts& texts) {
  using enum Format;
  using enum TotalsRow;
  LoadOptions options{.encoding = Find(texts, "encoding").value_or(""),
                      .quotes = !texts.contains("no-quotes"),
                      .nulls = All(texts, "null"),
                      .ignored = All(texts, "ignore")};
  options.format =
      ReadChoice<Format>(texts, "format", {{"csv", kCsv}, {"tsv", kTsv}, {"jsonl", kJsonLines}, {"parquet", kParquet}});
  options.totals = ReadChoice<TotalsRow>(texts, "totals", {{"skip", kSkip}, {"keep", kKeep}}).value_or(kRefuse);
  options.decimal_mark =
      ReadChoice<DecimalMark>(texts, "decimal", {{"point", DecimalMark::kPoint}, {"comma", DecimalMark::kComma}})
          .value_or(DecimalMark::kUnknown);
  options.date_order =
      ReadChoice<DateOrder>(
          texts, "date-order",
          {{"dmy", DateOrder::kDayFirst}, {"mdy", DateOrder::kMonthFirst}, {"ymd", DateOrder::kYearFirst}})
          .value_or(DateOrder::kUnknown);
  if (const auto text = Find(texts, "delimiter")) options.delimiter = ReadDelimiter(*text);
  if (const auto text = Find(texts, "header")) options.header_line = ReadHeaderLine(*text);
  if (const auto text = Find(texts, "timezone")) {
    options.utc_offset_seconds = ParseUtcOffset(*text);
    if (!options.utc_offset_seconds) Fail(Code::kInvalid, "--timezone must be UTC or an offset such as +09:00");
  }
  for (const std::string& text : All(texts, "type")) {
    const auto [column, type] = SplitOnce(text, '=');
    if (type.empty()) Fail(Code::kInvalid, "--type takes COLUMN=TYPE, such as zip=string");
    options.types.insert_or_assign(std::string(column), iceberg::Type::Parse(type));
  }
  return options;
}

}  // namespace firn::ingest
