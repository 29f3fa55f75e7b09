#pragma once

#include <string>

// Numbers as Java prints them.
namespace firn::sql {

// The fewest digits that read back as the value: 0.001, 100.0, 1.0E7, -0.0, NaN, -Infinity.
std::string DoubleText(double value);
std::string RealText(float value);

// A finite number's magnitude is 0.digits times ten to the power of `point`. Zero has no digits.
struct Digits {
  std::string digits;
  int point = 0;
};
Digits ShortestDigits(double value);
Digits ShortestDigits(float value);

}  // namespace firn::sql
