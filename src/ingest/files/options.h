#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "iceberg/model/type.h"

namespace firn::ingest {

enum class Format { kCsv, kTsv, kJsonLines, kParquet };
enum class DecimalMark { kUnknown, kPoint, kComma };
enum class DateOrder { kUnknown, kDayFirst, kMonthFirst, kYearFirst };
enum class TotalsRow { kRefuse, kKeep, kSkip };

using OptionTexts = std::map<std::string, std::vector<std::string>, std::less<>>;

// What the user says about the files. Whatever is left unsaid is found in each file, or else asked for by an error
// that names the flag of `firn load`.
struct LoadOptions {
  static constexpr int64_t kNoHeader = 0;

  std::optional<Format> format;
  std::string encoding;  // As iconv names it.
  std::optional<char> delimiter;
  bool quotes = true;
  std::optional<int64_t> header_line;
  TotalsRow totals = TotalsRow::kRefuse;
  DecimalMark decimal_mark = DecimalMark::kUnknown;
  DateOrder date_order = DateOrder::kUnknown;
  std::optional<int> utc_offset_seconds;       // Of times that state none.
  std::vector<std::string> nulls;              // Texts that mean null, beside the empty one.
  std::vector<std::string> ignored;            // Columns of the files to leave out.
  std::map<std::string, iceberg::Type> types;  // For columns of a new table.

  // By the names of those flags. Others are passed over.
  static LoadOptions Read(const OptionTexts& texts);
};

}  // namespace firn::ingest
