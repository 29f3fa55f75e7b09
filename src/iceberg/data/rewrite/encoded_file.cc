#include "iceberg/data/rewrite/encoded_file.h"

#include <algorithm>
#include <cstring>

#include "iceberg/data/rewrite/footer_fields.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

constexpr int64_t kMagicBytes = kParquetMagic.size();
constexpr int64_t kTrailerBytes = sizeof(uint32_t) + kMagicBytes;
constexpr int64_t kMaxBloomHeaderBytes = 256;

void Require(bool condition, std::string_view problem) {
  if (!condition) Fail(Code::kCorrupt, "its footer {}", problem);
}

void RequireKnown(const ThriftStruct& value, int last_known) {
  Require(value.HighestId() <= last_known, "has fields that are not understood");
}

bool IsInside(ByteRange inner, ByteRange outer) {
  return inner.offset >= outer.offset && inner.size > 0 && inner.size <= outer.size &&
         inner.offset - outer.offset <= outer.size - inner.size;
}

std::string ReadRange(const RandomAccess& file, ByteRange range) {
  std::string bytes(static_cast<size_t>(range.size), '\0');
  file.ReadAt(static_cast<uint64_t>(range.offset), bytes);
  return bytes;
}

ThriftStruct Parse(std::string_view bytes) { return ThriftStruct::Consume(bytes); }

class ChunkReader {
 public:
  ChunkReader(const RandomAccess& file, ByteRange body) : file_(file), body_(body), unclaimed_bytes_(body.size) {}

  EncodedChunk Read(const ThriftStruct& chunk) {
    using namespace footer;
    EncodedChunk result{.chunk = chunk, .pages = chunk.Struct(chunk::kPages)};
    ThriftStruct& pages = result.pages;
    RequireKnown(chunk, chunk::kLastKnown);
    RequireKnown(pages, pages::kLastKnown);
    Require(!chunk.Has(chunk::kOtherFile), "refers to another file");

    // Some writers say 0 for no dictionary.
    if (pages.Has(pages::kDictionary) && pages.Integer(pages::kDictionary) == 0) pages.Erase(pages::kDictionary);
    const int first_page = pages.Has(pages::kDictionary) ? pages::kDictionary : pages::kFirstData;
    result.bytes = Claim({pages.Integer(first_page), pages.Integer(pages::kStoredBytes)});
    Require(IsInside({pages.Integer(pages::kFirstData), 1}, result.bytes), "has a page outside its column");

    if (pages.Has(pages::kBloomFilter)) result.bloom_filter = BloomFilterOf(pages);
    if (chunk.Has(chunk::kColumnIndex)) {
      result.column_index = ReadIndex({chunk.Integer(chunk::kColumnIndex), chunk.Integer(chunk::kColumnIndexBytes)});
    }
    if (chunk.Has(chunk::kOffsetIndex)) {
      result.offset_index =
          Parse(ReadIndex({chunk.Integer(chunk::kOffsetIndex), chunk.Integer(chunk::kOffsetIndexBytes)}));
      RequireKnown(*result.offset_index, offset_index::kLastKnown);
      for (const ThriftStruct& page : result.offset_index->Structs(offset_index::kLocations)) {
        Require(IsInside({page.Integer(offset_index::kLocationOffset), 1}, result.bytes), "indexes a stray page");
      }
    }
    return result;
  }

 private:
  // Counting keeps a small file that names the same bytes again and again from becoming a huge one.
  ByteRange Claim(ByteRange range) {
    Require(IsInside(range, body_), "refers to bytes outside it");
    unclaimed_bytes_ -= range.size;
    Require(unclaimed_bytes_ >= 0, "refers to more bytes than there are");
    return range;
  }

  ByteRange BloomFilterOf(const ThriftStruct& pages) {
    using namespace footer;
    const int64_t offset = pages.Integer(pages::kBloomFilter);
    Require(IsInside({offset, 1}, body_), "refers to bytes outside it");
    int64_t size = 0;
    if (pages.Has(pages::kBloomFilterBytes)) {
      size = pages.Integer(pages::kBloomFilterBytes);
    } else {
      const std::string start =
          ReadRange(file_, {offset, std::min(kMaxBloomHeaderBytes, body_.offset + body_.size - offset)});
      std::string_view rest = start;
      size = std::clamp<int64_t>(ThriftStruct::Consume(rest).Integer(bloom_header::kBitsetBytes), 0, INT32_MAX);
      size += std::ssize(start) - std::ssize(rest);
    }
    Require(size <= INT32_MAX, "has too large a bloom filter");
    return Claim({offset, size});
  }

  // Indexes are small and lie together, so the first of them fetches all that follows it.
  std::string ReadIndex(ByteRange range) {
    index_bytes_ += Claim(range).size;
    Require(index_bytes_ <= EncodedFile::kMaxFooterBytes, "has too large page indexes");
    const int64_t to_end = body_.offset + body_.size - range.offset;
    if (tail_.empty() && to_end <= EncodedFile::kMaxFooterBytes) {
      tail_offset_ = range.offset;
      tail_ = ReadRange(file_, {range.offset, to_end});
    }
    if (tail_.empty() || range.offset < tail_offset_) return ReadRange(file_, range);
    return tail_.substr(static_cast<size_t>(range.offset - tail_offset_), static_cast<size_t>(range.size));
  }

  const RandomAccess& file_;
  ByteRange body_;
  int64_t unclaimed_bytes_;
  int64_t index_bytes_ = 0;
  int64_t tail_offset_ = 0;
  std::string tail_;
};

ByteRange FindFooter(const RandomAccess& file) {
  const int64_t end = static_cast<int64_t>(file.size()) - kTrailerBytes;
  Require(end >= kMagicBytes, "is missing");
  const std::string trailer = ReadRange(file, {end, kTrailerBytes});
  Require(trailer.ends_with(kParquetMagic), "is missing");
  uint32_t size = 0;
  std::memcpy(&size, trailer.data(), sizeof size);
  Require(size <= std::min(EncodedFile::kMaxFooterBytes, end - kMagicBytes), "is too large");
  return {end - size, size};
}

}  // namespace

EncodedFile EncodedFile::Open(std::shared_ptr<const RandomAccess> bytes) {
  using namespace footer;
  const ByteRange where = FindFooter(*bytes);
  EncodedFile result{.footer_bytes = ReadRange(*bytes, where)};
  result.bytes = std::move(bytes);
  result.footer = Parse(result.footer_bytes);
  RequireKnown(result.footer, file::kLastKnown);

  ChunkReader reader(*result.bytes, {kMagicBytes, where.offset - kMagicBytes});
  for (const ThriftStruct& row_group : result.footer.Structs(file::kRowGroups)) {
    RequireKnown(row_group, group::kLastKnown);
    const int64_t rows = row_group.Integer(group::kRowCount);
    Require(rows >= 0 && rows <= INT64_MAX - result.row_count, "has a bad count of rows");
    if (rows == 0) continue;
    result.row_count += rows;
    std::vector<EncodedChunk>& chunks = result.groups.emplace_back(row_group).chunks;
    for (const ThriftStruct& chunk : row_group.Structs(group::kChunks)) chunks.push_back(reader.Read(chunk));
  }
  Require(result.row_count == result.footer.Integer(file::kRowCount), "has a bad count of rows");
  return result;
}

}  // namespace firn::iceberg
