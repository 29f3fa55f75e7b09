#pragma once

#include <string>

#include "iceberg/data/batches.h"
#include "iceberg/model/schema.h"

namespace firn::iceberg {

enum class RowFormat {
  kJsonLines,
  kCsv,             // Null is an empty field, and the empty string is quoted. Nested values are JSON.
  kSpreadsheetCsv,  // Also a byte-order mark, and an apostrophe before text that would be taken for a formula.
};

// A field that is not null. Only free text can be taken for a formula.
void AppendCsvField(std::string& out, std::string_view text, bool is_free_text, RowFormat format);

// Prints rows as lines of text, with values as FormatValue spells them. In JSON, booleans, integers and finite reals
// are bare, and other primitives are strings. A map is an object, or if its keys are nested an array of "key" and
// "value".
class RowPrinter {
 public:
  struct Printed {
    std::string text;
    int64_t rows = 0;
  };

  RowPrinter(Schema schema, RowFormat format) : schema_(std::move(schema)), format_(format) {}

  // What comes before the rows, if anything.
  std::string Header() const;
  // From a batch of ToArrow(schema).
  Printed Print(const Batch& batch, int64_t max_rows) const;

 private:
  Schema schema_;
  RowFormat format_;
};

}  // namespace firn::iceberg
