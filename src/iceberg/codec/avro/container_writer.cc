#include "iceberg/codec/avro/container_writer.h"

#include "iceberg/codec/avro/container_format.h"
#include "platform/base/random.h"

namespace firn::iceberg::avro {
namespace {

constexpr size_t kBlockBytes = 64 << 10;

}  // namespace

ContainerWriter::ContainerWriter(std::unique_ptr<OutputFile> file, std::string schema, StringMap metadata,
                                 Compression compression)
    : file_(std::move(file)), compression_(compression), sync_marker_(RandomBytes(kSyncMarkerBytes)) {
  metadata.emplace(kSchemaKey, std::move(schema));
  metadata.emplace(kCodecKey, CodecName(compression.codec));
  Encoder header;
  header.Fixed(kMagic);
  header.Array(metadata.size(), [&] {
    for (const auto& [key, value] : metadata) {
      header.Bytes(key);
      header.Bytes(value);
    }
  });
  header.Fixed(sync_marker_);
  Write(header);
}

void ContainerWriter::Add(std::string_view row) {
  block_ += row;
  ++block_rows_;
  if (block_.size() >= kBlockBytes) WriteBlock();
}

void ContainerWriter::Close() {
  if (block_rows_ > 0) WriteBlock();
  file_->Close();
}

void ContainerWriter::WriteBlock() {
  Encoder framed;
  framed.Count(block_rows_);
  framed.Bytes(Compress(compression_, block_));
  framed.Fixed(sync_marker_);
  Write(framed);
  block_.clear();
  block_rows_ = 0;
}

void ContainerWriter::Write(const Encoder& encoded) {
  file_->Write(encoded.bytes());
  written_bytes_ += encoded.bytes().size();
}

}  // namespace firn::iceberg::avro
