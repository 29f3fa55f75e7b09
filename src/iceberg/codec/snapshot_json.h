#pragma once

#include "iceberg/model/table_metadata.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"

// Snapshots, and what belongs to them: refs, statistics files and encryption keys.
namespace firn::iceberg {

// Writers spell "no snapshot" as an absent member, null or -1.
std::optional<SnapshotId> ReadOptionalSnapshotId(const Json& object, std::string_view key);

Snapshot ReadSnapshot(const Json& json);
void WriteSnapshot(JsonWriter& out, const Snapshot& snapshot);

SnapshotRef ReadRef(const Json& json);
// Writes into an open object, without the extras.
void WriteRefMembers(JsonWriter& out, const SnapshotRef& ref);

StatisticsFile ReadStatisticsFile(const Json& json);
StatisticsFile ReadPartitionStatisticsFile(const Json& json);
void WriteStatisticsFile(JsonWriter& out, const StatisticsFile& file);

EncryptionKey ReadEncryptionKey(const Json& json);
void WriteEncryptionKey(JsonWriter& out, const EncryptionKey& key);

}  // namespace firn::iceberg
