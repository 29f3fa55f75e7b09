#pragma once

#include <memory>
#include <optional>
#include <string>

#include "iceberg/codec/avro/compression.h"
#include "iceberg/codec/avro/decoder.h"
#include "platform/base/stream.h"

namespace firn::iceberg::avro {

// Streams the rows of an Avro file, holding one block at a time. Damage fails with kCorrupt, but the format cannot
// tell a file that was cut between two blocks from a whole one.
class ContainerReader {
 public:
  // Reads the header.
  explicit ContainerReader(std::shared_ptr<const RandomAccess> file);

  const StringMap& metadata() const { return metadata_; }
  const Node& schema() const { return schema_; }

  // Null at the end. The caller must read exactly one row from the result; its views last until the next call.
  Decoder* NextRow();

 private:
  void ReadMetadata();
  void ReadBlock();
  // Up to that many of the next bytes; fewer only at the end of the file.
  std::string_view Peek(size_t size);
  std::string_view Take(size_t size);
  int64_t TakeLong();
  size_t TakeSize(size_t limit_bytes);

  std::shared_ptr<const RandomAccess> file_;
  uint64_t position_ = 0;
  std::string window_;  // Read ahead, as each read may be a request to a server.
  uint64_t window_start_ = 0;

  StringMap metadata_;
  Node schema_;
  std::string sync_marker_;
  std::optional<Decompressor> decompressor_;
  Decoder block_;
  uint64_t rows_left_ = 0;
};

}  // namespace firn::iceberg::avro
