#include "iceberg/codec/avro/container_reader.h"

#include <algorithm>

#include "iceberg/codec/avro/container_format.h"
#include "iceberg/model/properties.h"
#include "platform/base/error.h"

namespace firn::iceberg::avro {
namespace {

constexpr size_t kReadAheadBytes = 4 << 20;
constexpr size_t kMaxHeaderBytes = 64 << 20;
constexpr size_t kMaxHeaderEntries = 10'000;
constexpr size_t kMaxLongBytes = 10;

}  // namespace

ContainerReader::ContainerReader(std::shared_ptr<const RandomAccess> file) : file_(std::move(file)) {
  if (Peek(kMagic.size()) != kMagic) Fail(Code::kCorrupt, "it is not an Avro file");
  Take(kMagic.size());
  ReadMetadata();
  sync_marker_ = Take(kSyncMarkerBytes);
  if (!metadata_.contains(kSchemaKey)) Fail(Code::kCorrupt, "the Avro header has no schema");
  schema_ = ParseSchema(property::Text(metadata_, kSchemaKey));
  decompressor_.emplace(ParseCodec(property::Text(metadata_, kCodecKey, CodecName(Codec::kNull))));
}

Decoder* ContainerReader::NextRow() {
  while (rows_left_ == 0) {
    if (block_.bytes_left() != 0) Fail(Code::kCorrupt, "an Avro block holds more than its count of rows");
    if (position_ == file_->size()) return nullptr;
    ReadBlock();
  }
  --rows_left_;
  if (!block_.IsPresent(schema_)) schema_.Reject("is null");
  return &block_;
}

void ContainerReader::ReadMetadata() {
  size_t entries = 0;
  while (int64_t count = TakeLong()) {
    if (count < 0) TakeLong();  // The size in bytes.
    for (; count != 0; count += count < 0 ? 1 : -1) {
      std::string key(Take(TakeSize(kMaxHeaderBytes)));
      metadata_[std::move(key)] = Take(TakeSize(kMaxHeaderBytes));
      if (++entries > kMaxHeaderEntries || position_ > kMaxHeaderBytes) {
        Fail(Code::kCorrupt, "the Avro header is past {} entries or {} bytes", kMaxHeaderEntries, kMaxHeaderBytes);
      }
    }
  }
}

void ContainerReader::ReadBlock() {
  const int64_t rows = TakeLong();
  if (rows < 0) Fail(Code::kCorrupt, "an Avro block has a negative count of rows");
  const size_t size = TakeSize(kMaxBlockBytes);
  const std::string_view block = Take(size + kSyncMarkerBytes);
  if (!block.ends_with(sync_marker_)) Fail(Code::kCorrupt, "an Avro block does not end with the sync marker");
  block_ = Decoder(size == 0 ? "" : decompressor_->Unpack(block.substr(0, size)));
  rows_left_ = block_.CheckedCount(rows, schema_);
}

std::string_view ContainerReader::Peek(size_t size) {
  const uint64_t file_left = file_->size() - position_;
  size = std::min<uint64_t>(size, file_left);
  if (position_ + size > window_start_ + window_.size()) {
    window_.erase(0, position_ - window_start_);
    window_start_ = position_;
    const size_t kept = window_.size();
    window_.resize(std::min<uint64_t>(std::max(size, kReadAheadBytes), file_left));
    file_->ReadAt(window_start_ + kept, std::span(window_).subspan(kept));
  }
  return std::string_view(window_).substr(position_ - window_start_, size);
}

std::string_view ContainerReader::Take(size_t size) {
  if (size > file_->size() - position_) Fail(Code::kCorrupt, "the Avro file ends early, at {} bytes", file_->size());
  const std::string_view bytes = Peek(size);
  position_ += size;
  return bytes;
}

int64_t ContainerReader::TakeLong() {
  const std::string_view ahead = Peek(kMaxLongBytes);
  const auto* last = std::ranges::find_if(ahead, [](char byte) { return (byte & 0x80) == 0; });
  return Decoder(Take(static_cast<size_t>(last - ahead.begin()) + 1)).Long();
}

size_t ContainerReader::TakeSize(size_t limit_bytes) {
  const int64_t size = TakeLong();
  if (size < 0 || std::cmp_greater(size, limit_bytes)) {
    Fail(Code::kCorrupt, "the Avro file gives a size of {} bytes where the limit is {}", size, limit_bytes);
  }
  return static_cast<size_t>(size);
}

}  // namespace firn::iceberg::avro
