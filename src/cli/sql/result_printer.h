#pragma once

#include <string>
#include <vector>

#include "client/athena.h"

namespace firn::cli {

enum class ResultFormat {
  kTable,
  kLines,  // The cells as they are, for results that are text already.
  kCsv,
  kSpreadsheetCsv,
  kJsonLines,
};

// Fails with kInvalid unless it is table, csv or jsonl.
ResultFormat ParseResultFormat(std::string_view name);

// With control characters spelled out, so that data cannot drive the terminal. Tabs and newlines may be kept.
std::string Printable(std::string_view text, bool keeps_layout);

// Prints one result, a page at a time. A table's columns widen when a later page needs it.
class ResultPrinter {
 public:
  ResultPrinter(std::vector<client::ResultColumn> columns, ResultFormat format)
      : columns_(std::move(columns)), format_(format), widths_(columns_.size()) {}

  // The first call adds the header.
  std::string Print(const std::vector<client::ResultRow>& rows);

 private:
  client::ResultRow Names() const;
  std::string Table(const std::vector<client::ResultRow>& rows, bool with_header);
  std::string TableLine(const std::vector<std::string>& cells) const;
  std::string CsvLine(const client::ResultRow& row, bool is_header) const;
  std::string JsonLine(const client::ResultRow& row) const;

  std::vector<client::ResultColumn> columns_;
  ResultFormat format_;
  std::vector<size_t> widths_;
  bool begun_ = false;
};

}  // namespace firn::cli
