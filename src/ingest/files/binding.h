#pragma once

#include <map>
#include <string>
#include <vector>

#include "ingest/files/inference.h"

namespace firn::ingest {

// Where one column of one file goes, and how it is read. It has the form of the column's Shape.
struct Binding {
  static constexpr size_t kIgnored = SIZE_MAX;
  static constexpr size_t kMustBeBlank = SIZE_MAX - 1;  // Has no name, and no value so far.

  std::string name;
  size_t field = 0;  // Its position among the fields of the parent's type, or one of the above.
  Spelling spelling;
  std::vector<Binding> children;                       // For a struct, one for each member of the shape.
  std::map<std::string, size_t, std::less<>> by_name;  // Of a struct's children.
  std::vector<size_t> absent;                          // A struct's fields that no child fills.

  bool IsStored() const { return field < kMustBeBlank; }
  bool operator==(const Binding&) const = default;
};

// Matches a file's columns to the fields of a row, by name as given or else as normalised. Fails with kInvalid if one
// has no match or a required field has no source, and with kMisfit if a spelling that matters is in doubt.
Binding Bind(SurveyedFile& file, const iceberg::Type& row, const LoadOptions& options);

// The field that Bind would most likely choose, or null.
const iceberg::Field* FindField(const iceberg::Type& object, std::string_view name);

}  // namespace firn::ingest
