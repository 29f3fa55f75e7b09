#pragma once

#include <vector>

#include "iceberg/data/copy/relocation.h"
#include "replication/destination.h"

// What a replica lacks of a version of its source. Pure.
namespace firn::replication {

// It points into the source's metadata.
struct Difference {
  std::vector<const iceberg::Snapshot*> snapshots;
  std::vector<const iceberg::Snapshot*> bases;  // Their parents that the replica has.
  std::vector<const iceberg::StatisticsFile*> statistics;
  std::vector<const iceberg::StatisticsFile*> partition_statistics;
  // All of the delivery but the copies of those, and the revision.
  Delivery delivery;
};

Difference Compare(const iceberg::TableMetadata& source, const Position& position, const Holdings& holdings,
                   const iceberg::Relocation& paths);

// Makes the holdings those of a replica that has taken the delivery.
void NoteDelivery(Holdings& holdings, const Delivery& delivery);

}  // namespace firn::replication
