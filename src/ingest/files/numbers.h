#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ingest/files/options.h"

// Numbers as people write them: 1,234.5 or 1.234,5 or 1'234.5, 1.5E+3, (12) and 12- for -12, NaN and Infinity.
namespace firn::ingest {

struct Number {
  std::string plain;     // As C spells it.
  bool integral = true;  // Written with neither a fraction nor an exponent.
  bool finite = true;
  bool like_code = false;  // More likely an identifier, such as 007 or +4930123456.
  int whole_digits = 0;    // Before the point, once the exponent is applied.
  int scale = 0;           // And after it.

  // Each gives nothing rather than change a digit. A float or double holds a number if it prints as those digits.
  std::optional<int64_t> ToLong() const;
  std::optional<float> ToFloat() const;
  std::optional<double> ToDouble() const;
};

// The text must be tidy.
std::optional<Number> ParseNumber(std::string_view text, DecimalMark mark);

// Whether the text is a number with a currency or percent sign, such as $1,200 or 5 %.
bool IsAmount(std::string_view text);

// Quick ways for the usual forms, such as -12 and 12.5. False means that ParseNumber must decide.
bool ParseShortInteger(std::string_view text, int64_t& value);
bool ParseShortReal(std::string_view text, DecimalMark mark, double& value);

}  // namespace firn::ingest
