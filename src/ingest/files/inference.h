#pragma once

#include <string>
#include <vector>

#include "iceberg/model/new_table.h"
#include "ingest/files/shape.h"

namespace firn::ingest {

struct SurveyedFile {
  std::string name;
  Shape rows;
  bool complete = false;  // All its rows were seen.
  std::vector<std::string> notes;
};

// The table that holds every value seen, with optional columns. Tells each shape its column, and adds a note for each
// column that is text only because of a few values.
iceberg::TableDefinition InferTable(std::vector<SurveyedFile>& files, const LoadOptions& options);

// Whether --ignore names this column of a file.
bool IsIgnored(const Shape& column, const std::string& normal_name, const LoadOptions& options);

// The members' names as a new table would have them.
std::vector<std::string> NormalNames(const Shape& object);

}  // namespace firn::ingest
