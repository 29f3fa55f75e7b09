#include "iceberg/data/rewrite/spliced_file.h"

#include "iceberg/data/rewrite/footer_fields.h"

namespace firn::iceberg {
namespace {

using namespace footer;

constexpr size_t kBufferBytes = 8 << 20;

void Shift(ThriftStruct& value, int id, int64_t distance) {
  if (value.Has(id)) value.SetInt64(id, value.Integer(id) + distance);
}

ThriftStruct Reassemble(EncodedGroup& row_group) {
  std::vector<ThriftStruct> chunks;
  for (EncodedChunk& column : row_group.chunks) {
    column.chunk.SetStruct(chunk::kPages, column.pages);
    chunks.push_back(std::move(column.chunk));
  }
  row_group.group.SetStructs(group::kChunks, chunks);
  return std::move(row_group.group);
}

}  // namespace

SplicedFile::SplicedFile(ThriftStruct footer, OutputFile& output)
    : footer_(std::move(footer)), output_(output), buffer_(std::make_unique_for_overwrite<char[]>(kBufferBytes)) {
  Write(kParquetMagic);
}

void SplicedFile::Append(EncodedFile file) {
  for (EncodedGroup& row_group : file.groups) {
    const int64_t start = size_bytes_;
    for (EncodedChunk& column : row_group.chunks) MovePages(*file.bytes, column);
    row_group.group.SetInt64(group::kOffset, start);
    row_group.group.SetInt64(group::kStoredBytes, size_bytes_ - start);
    row_group.group.Erase(group::kOrdinal);  // Only encryption needs it.
    for (EncodedChunk& column : row_group.chunks) {
      if (!column.bloom_filter) continue;
      column.pages.SetInt64(pages::kBloomFilter, size_bytes_);
      column.pages.SetInt32(pages::kBloomFilterBytes, column.bloom_filter->size);
      Copy(*file.bytes, *column.bloom_filter);
    }
    groups_.push_back(std::move(row_group));
  }
  row_count_ += file.row_count;
}

void SplicedFile::MovePages(const RandomAccess& source, EncodedChunk& column) {
  const int64_t distance = size_bytes_ - column.bytes.offset;
  Copy(source, column.bytes);
  Shift(column.pages, pages::kFirstData, distance);
  Shift(column.pages, pages::kDictionary, distance);
  column.pages.Erase(pages::kIndexPage);     // No such page was ever defined.
  column.chunk.SetInt64(chunk::kOffset, 0);  // It says that the metadata is only in the footer.
  if (!column.offset_index) return;
  std::vector<ThriftStruct> locations = column.offset_index->Structs(offset_index::kLocations);
  for (ThriftStruct& page : locations) Shift(page, offset_index::kLocationOffset, distance);
  column.offset_index->SetStructs(offset_index::kLocations, locations);
}

// Readers fetch all the indexes of one kind in one read, so those stay together.
void SplicedFile::WriteIndexes() {
  const auto write_all = [&](int offset_id, int size_id, const auto& index_of) {
    for (EncodedGroup& row_group : groups_) {
      for (EncodedChunk& column : row_group.chunks) {
        const std::string index = index_of(column);
        if (index.empty()) continue;
        column.chunk.SetInt64(offset_id, size_bytes_);
        column.chunk.SetInt32(size_id, std::ssize(index));
        Write(index);
      }
    }
  };
  write_all(chunk::kColumnIndex, chunk::kColumnIndexBytes,
            [](const EncodedChunk& column) { return column.column_index; });
  write_all(chunk::kOffsetIndex, chunk::kOffsetIndexBytes,
            [](const EncodedChunk& column) { return column.offset_index ? column.offset_index->Encode() : ""; });
}

DataFile SplicedFile::Finish() {
  WriteIndexes();
  DataFile result{.record_count = row_count_};
  std::vector<ThriftStruct> row_groups;
  for (EncodedGroup& row_group : groups_) {
    result.split_offsets.push_back(row_group.group.Integer(group::kOffset));
    row_groups.push_back(Reassemble(row_group));
  }
  footer_.SetInt64(file::kRowCount, row_count_);
  footer_.SetStructs(file::kRowGroups, row_groups);
  const std::string encoded = footer_.Encode();
  const auto footer_size = static_cast<uint32_t>(encoded.size());
  Write(encoded);
  Write({reinterpret_cast<const char*>(&footer_size), sizeof footer_size});
  Write(kParquetMagic);
  Flush();
  result.size_bytes = size_bytes_;
  return result;
}

void SplicedFile::Copy(const RandomAccess& source, ByteRange range) {
  size_bytes_ += range.size;
  auto offset = static_cast<uint64_t>(range.offset);
  for (auto left = static_cast<size_t>(range.size); left > 0;) {
    const size_t count = std::min(left, kBufferBytes - buffered_bytes_);
    source.ReadAt(offset, {buffer_.get() + buffered_bytes_, count});
    offset += count;
    left -= count;
    buffered_bytes_ += count;
    if (buffered_bytes_ == kBufferBytes) Flush();
  }
}

void SplicedFile::Write(std::string_view bytes) { Copy(MemoryBytes(std::string(bytes)), {0, std::ssize(bytes)}); }

void SplicedFile::Flush() {
  output_.Write({buffer_.get(), buffered_bytes_});
  buffered_bytes_ = 0;
}

}  // namespace firn::iceberg
