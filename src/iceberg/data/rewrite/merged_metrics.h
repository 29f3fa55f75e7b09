#pragma once

#include <vector>

#include "iceberg/data/write/settings.h"
#include "iceberg/model/data_file.h"

namespace firn::iceberg {

// The metrics of one file that holds the rows of all these. What is unknown of any of them is unknown of it.
std::vector<ColumnMetrics> MergeMetrics(const std::vector<DataFile>& parts, const Schema& schema,
                                        const MetricsModes& modes);

}  // namespace firn::iceberg
