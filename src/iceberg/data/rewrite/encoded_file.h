#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "iceberg/data/rewrite/thrift.h"
#include "platform/base/stream.h"

namespace firn::iceberg {

struct ByteRange {
  int64_t offset = 0;
  int64_t size = 0;
};

// One column of a row group. Its offsets are still those of the file that it is in.
struct EncodedChunk {
  ThriftStruct chunk;
  ThriftStruct pages;
  ByteRange bytes;
  std::optional<ByteRange> bloom_filter;
  std::string column_index;  // Empty if it has none.
  std::optional<ThriftStruct> offset_index;
};

struct EncodedGroup {
  ThriftStruct group;
  std::vector<EncodedChunk> chunks;
};

// A Parquet file, taken apart so that its row groups can be moved without being decoded.
struct EncodedFile {
  // For the footer, and again for all page indexes.
  static constexpr int64_t kMaxFooterBytes = 32 << 20;

  // Fails with kCorrupt unless every offset in it is understood and lies inside it.
  static EncodedFile Open(std::shared_ptr<const RandomAccess> bytes);

  std::shared_ptr<const RandomAccess> bytes;
  std::string footer_bytes;
  ThriftStruct footer;
  std::vector<EncodedGroup> groups;  // Without the empty ones.
  int64_t row_count = 0;
};

inline constexpr std::string_view kParquetMagic = "PAR1";

}  // namespace firn::iceberg
