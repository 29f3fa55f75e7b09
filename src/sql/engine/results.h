#pragma once

#include <memory>

#include "iceberg/data/batches.h"
#include "iceberg/model/schema.h"
#include "sql/engine/pool/lease.h"

namespace firn::sql {

// The answer to the query that the lease has begun.
std::unique_ptr<iceberg::BatchSource> ReceiveRows(Lease& lease);

// As batches of ToArrow(schema). Columns and the fields of structs are matched by position.
iceberg::Batch Conform(const arrow::RecordBatch& batch, const iceberg::Schema& schema);
std::unique_ptr<iceberg::BatchSource> Conform(std::unique_ptr<iceberg::BatchSource> rows, iceberg::Schema schema);

}  // namespace firn::sql
