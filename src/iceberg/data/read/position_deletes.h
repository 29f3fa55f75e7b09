#pragma once

#include <map>
#include <string>
#include <vector>

#include "iceberg/model/position_set.h"
#include "iceberg/ops/scan.h"

namespace firn::iceberg {

// By the location of the data file.
using PositionsByFile = std::map<std::string, PositionSet, std::less<>>;

// The task's vector if it has one, which stands for all earlier deletes, and otherwise its position delete files.
std::vector<const DataFile*> PositionDeletesOf(const FileTask& task);

// Adds the positions that a vector or position delete file holds for the data files in `targets`.
void CollectPositions(FileIo& io, const DataFile& deletes, PositionsByFile& targets);

}  // namespace firn::iceberg
