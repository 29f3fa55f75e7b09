#pragma once

namespace firn::sql::natives {

// firn_format(format, kinds, values) gets each value as text, and one of these letters for each. A date or a timestamp
// comes as microseconds, and the others as CAST prints them, but for doubles and reals, which are in Java's form.
enum class FormatKind : char {
  kBoolean = 'b',
  kInteger = 'i',
  kDecimal = 'n',
  kReal = 'r',
  kDouble = 'd',
  kText = 's',
  kDate = 'D',
  kTimestamp = 'T',
};

}  // namespace firn::sql::natives
