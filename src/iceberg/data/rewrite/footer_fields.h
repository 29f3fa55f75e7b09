#pragma once

// The ids of parquet.thrift. Each kLastKnown is the highest whose meaning is known here: a later one could be an
// offset.
namespace firn::iceberg::footer {

namespace file {
inline constexpr int kRowCount = 3, kRowGroups = 4, kColumnOrders = 7, kLastKnown = 7;  // Then comes encryption.
}

namespace group {
inline constexpr int kChunks = 1, kRowCount = 3, kOffset = 5, kStoredBytes = 6, kOrdinal = 7, kLastKnown = 7;
}

namespace chunk {
inline constexpr int kOtherFile = 1, kOffset = 2, kPages = 3, kOffsetIndex = 4, kOffsetIndexBytes = 5, kColumnIndex = 6,
                     kColumnIndexBytes = 7, kLastKnown = 7;  // Then comes encryption.
}

// ColumnMetaData.
namespace pages {
inline constexpr int kStoredBytes = 7, kFirstData = 9, kIndexPage = 10, kDictionary = 11, kBloomFilter = 14,
                     kBloomFilterBytes = 15, kLastKnown = 17;
}

namespace offset_index {
inline constexpr int kLocations = 1, kLastKnown = 2;
inline constexpr int kLocationOffset = 1;
}  // namespace offset_index

namespace bloom_header {
inline constexpr int kBitsetBytes = 1;
}

}  // namespace firn::iceberg::footer
