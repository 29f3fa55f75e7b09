#pragma once

#include <functional>
#include <memory>

#include "iceberg/data/batches.h"
#include "ingest/files/binding.h"
#include "ingest/files/input_file.h"

namespace firn::ingest {

// Is told how much of the file has been read, from 0 to 1.
using SurveyProgress = std::function<void(double)>;
// Gets the batches in order, one at a time but on any thread.
using BatchSink = std::function<void(const iceberg::Batch&, double fraction_read)>;

// One file in one format. Errors name the line and column, but not the file.
class FileReader {
 public:
  virtual ~FileReader() = default;

  // Looks at the first rows, or at all. `row` is the type of an existing table's rows, or null.
  virtual SurveyedFile Survey(bool whole, const iceberg::Type* row, const SurveyProgress& progress) const = 0;
  // `row` is a required struct. Fails with kMisfit for what the survey did not prepare the binding for. Returns
  // notes for the user.
  virtual std::vector<std::string> Read(const Binding& binding, const iceberg::Field& row,
                                        const BatchSink& sink) const = 0;
};

// The options must outlive the reader.
std::unique_ptr<FileReader> OpenCsv(const InputFile& file, bool tabs_expected, const LoadOptions& options);
std::unique_ptr<FileReader> OpenJsonLines(const InputFile& file, const LoadOptions& options);
std::unique_ptr<FileReader> OpenParquet(const InputFile& file, const LoadOptions& options);

}  // namespace firn::ingest
