#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ingest/files/options.h"
#include "platform/base/error.h"

namespace firn::ingest {

// The code of a failure that a survey of the whole file might avoid: a value does not fit what the start suggested.
inline constexpr Code kMisfit = Code::kOutOfRange;

// How one column of one file writes its values.
struct Spelling {
  // While one of these is unknown, only values that do not depend on it are read.
  DecimalMark mark = DecimalMark::kUnknown;
  DateOrder order = DateOrder::kUnknown;
  bool short_years = false;
  std::optional<int> utc_offset_seconds;
  // The type is a guess, so a value that would have led to another guess is a misfit even if it could be stored.
  bool inferred = false;
  bool only_blanks = false;  // The guess rests on no value at all.

  bool operator==(const Spelling&) const = default;
};

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool IsAscii(std::string_view text);

// A value without the spaces around it, and with ASCII for full-width forms, typographic minus signs and apostrophes.
// A no-break space within it becomes kNoBreakSpace. The result may point into `scratch`.
inline constexpr char kNoBreakSpace = '\x1F';
std::string_view Tidy(std::string_view text, std::string& scratch);

// True and false in any case; unless `strict`, also yes, no, their initials, 1 and 0.
std::optional<bool> ParseBoolean(std::string_view text, bool strict);

// In quotes and on one line, for a message.
std::string Quoted(std::string_view text);

}  // namespace firn::ingest
