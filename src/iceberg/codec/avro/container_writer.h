#pragma once

#include <memory>
#include <string>

#include "iceberg/codec/avro/compression.h"
#include "iceberg/codec/avro/encoder.h"
#include "iceberg/model/file_io.h"

namespace firn::iceberg::avro {

// Streams rows into an Avro file, which exists once Close returns.
class ContainerWriter {
 public:
  ContainerWriter(std::unique_ptr<OutputFile> file, std::string schema, StringMap metadata,
                  Compression compression = {});

  // The bytes of one whole row, from an Encoder.
  void Add(std::string_view row);
  void Close();

  // Exact after Close. Before, the last rows count as uncompressed.
  int64_t size_bytes() const { return static_cast<int64_t>(written_bytes_ + block_.size()); }

 private:
  void WriteBlock();
  void Write(const Encoder& encoded);

  std::unique_ptr<OutputFile> file_;
  Compression compression_;
  std::string sync_marker_;
  std::string block_;
  size_t block_rows_ = 0;
  size_t written_bytes_ = 0;
};

}  // namespace firn::iceberg::avro
