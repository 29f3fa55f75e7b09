#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// The specification's field ids for manifests and manifest lists. Names differ between writers; these do not.
namespace firn::iceberg {

namespace entry_field {
enum : int32_t { kStatus = 0, kSnapshotId = 1, kDataFile = 2, kDataSequence = 3, kFileSequence = 4 };
}

namespace file_field {
enum : int32_t {
  kPath = 100,
  kFormat = 101,
  kPartition = 102,
  kRecordCount = 103,
  kSize = 104,
  kBlockSize = 105,
  kColumnSizes = 108,
  kValueCounts = 109,
  kNullCounts = 110,
  kLowerBounds = 125,
  kUpperBounds = 128,
  kKeyMetadata = 131,
  kSplitOffsets = 132,
  kContent = 134,
  kEqualityIds = 135,
  kNanCounts = 137,
  kSortOrderId = 140,
  kFirstRowId = 142,
  kReferencedDataFile = 143,
  kContentOffset = 144,
  kContentSize = 145,
};
}

namespace list_field {
enum : int32_t {
  kPath = 500,
  kLength = 501,
  kSpecId = 502,
  kAddedSnapshotId = 503,
  kAddedFiles = 504,
  kExistingFiles = 505,
  kDeletedFiles = 506,
  kPartitions = 507,
  kPartitionSummary = 508,
  kContainsNull = 509,
  kLowerBound = 510,
  kUpperBound = 511,
  kAddedRows = 512,
  kExistingRows = 513,
  kDeletedRows = 514,
  kSequence = 515,
  kMinSequence = 516,
  kContent = 517,
  kContainsNan = 518,
  kKeyMetadata = 519,
  kFirstRowId = 520,
};
}

// In the order of FileFormat.
inline constexpr std::array<std::string_view, 4> kFileFormatNames = {"PARQUET", "ORC", "AVRO", "PUFFIN"};

// In a manifest's header.
inline constexpr std::string_view kSpecIdKey = "partition-spec-id";
// In the header of the lists that Firn writes. Nothing else shows that a list was cut between blocks.
inline constexpr std::string_view kManifestCountKey = "firn.manifest-count";

}  // namespace firn::iceberg
