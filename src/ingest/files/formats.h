#pragma once

#include <memory>
#include <vector>

#include "ingest/files/file_reader.h"

namespace firn::ingest {

// A reader for each file, by its content or else its name. Fails with kInvalid if an option applies to none of them.
std::vector<std::unique_ptr<FileReader>> OpenReaders(const std::vector<InputFile>& files, const LoadOptions& options);

}  // namespace firn::ingest
