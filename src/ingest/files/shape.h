#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ingest/files/spelling.h"
#include "ingest/files/text_blocks.h"
#include "platform/base/text.h"

namespace firn::ingest {

inline constexpr size_t kMaxColumns = 10'000;

struct Example {
  std::string text;
  int64_t line = 0;
};

// The evidence between two ways to read a column: point or comma, day first or month first.
struct Rivalry {
  std::optional<Example> only_first;
  std::optional<Example> only_second;
  std::optional<Example> either;  // Has a different value in each.

  bool IsMixed() const { return only_first && only_second; }
};

struct NumberFacts {
  bool fractional = false;
  bool beyond_long = false;
  bool beyond_double = false;
  bool non_finite = false;
  int whole_digits = 0;
  int scale = 0;

  void Add(const NumberFacts& other);
};

struct MomentFacts {
  bool with_time = false;
  bool with_offset = false;
  bool without_offset = false;

  void Add(const MomentFacts& other);
};

// What a survey has seen in one column of one file, or at the root in its rows.
struct Shape {
  enum Kind { kBoolean, kNumber, kMoment, kText, kTyped, kObject, kList, kMap, kKinds };

  std::string name;  // As the file has it.
  std::array<int64_t, kKinds> counts{};

  std::vector<Shape> members;                          // Of objects.
  std::map<std::string, size_t, std::less<>> by_name;  // Only where values name their members.
  std::vector<Shape> items;                            // A list's element, or a map's key and value.
  std::optional<iceberg::Type> declared;               // For kTyped, unless Iceberg has no such type.

  std::optional<Example> first_text;
  int64_t words = 0;  // Texts that are no number and no date in any reading.
  Rivalry marks;
  Rivalry orders;
  NumberFacts with_point;
  NumberFacts with_comma;
  MomentFacts moments;

  // Decided after the survey.
  Spelling spelling;
  std::string doubt;   // Why the spelling is open, and the flag that settles it.
  std::string notice;  // Why it was chosen, if the user may disagree.
  std::string column;  // In a new table.

  bool IsEmpty() const { return counts == decltype(counts){}; }
};

enum class Literal {
  kCell,        // May stand for a value of any type.
  kJsonString,  // Is text or a date, unless the table says otherwise.
  kJsonNumber,
};

void Observe(Shape& shape, std::string_view text, Literal literal, Place place, const LoadOptions& options);

// Chooses the spelling of each column by its own values, or else by the file's other columns and its delimiter.
void SettleSpellings(Shape& root, std::optional<char> delimiter, const LoadOptions& options);

inline bool MeansNull(std::string_view text, const LoadOptions& options) {
  return !options.nulls.empty() && std::ranges::count(options.nulls, Trim(text)) > 0;
}

}  // namespace firn::ingest
