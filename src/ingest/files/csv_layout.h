#pragma once

#include <string>
#include <vector>

#include "ingest/files/csv_rows.h"
#include "ingest/files/options.h"

namespace firn::ingest {

struct CsvLayout {
  CsvDialect dialect;
  std::vector<std::string> names;  // One for each column; empty where the header has none.
  size_t required_cells = 0;       // A row may leave out the unnamed columns at its end.
  int64_t first_data_line = 1;
  int64_t title_lines = 0;  // Found above the header, and passed over.
  bool quotes_all = false;  // So "" is its only way to write null.
};

// Finds the delimiter and the header at the start of a file. Fails with kInvalid if that would take a guess.
CsvLayout FindLayout(TextBlocks& text, const LoadOptions& options, bool tabs_expected);

// Whether the first cell of a row says that it sums the others.
bool IsTotalsLabel(std::string_view text);

}  // namespace firn::ingest
