#include "iceberg/codec/deletion_vector.h"

#include "iceberg/codec/damage.h"
#include "iceberg/codec/puffin_file.h"
#include "platform/base/digest.h"

// A blob is a length, the magic, the bitmap and a CRC. The length and the CRC cover the middle two.
namespace firn::iceberg {
namespace {

constexpr std::string_view kMagic = "\xD1\xD3\x39\x64";
constexpr size_t kWordBytes = 4;
constexpr size_t kMaxBlobBytes = 512 << 20;

std::string BigEndianWord(size_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
          static_cast<char>(number)};
}

std::string EncodeBlob(const PositionSet& positions) {
  const std::string body = std::string(kMagic) + positions.ToPortable();
  std::string blob = BigEndianWord(body.size()) + body + Digest(Algorithm::kCrc32, body);
  if (blob.size() > kMaxBlobBytes) Fail(Code::kTooLarge, "a deletion vector is past {} bytes", kMaxBlobBytes);
  return blob;
}

PositionSet DecodeBlob(std::string_view blob) {
  if (blob.size() < 3 * kWordBytes) Fail(Code::kCorrupt, "the deletion vector is too short");
  const std::string_view body = blob.substr(kWordBytes, blob.size() - (2 * kWordBytes));
  if (!blob.starts_with(BigEndianWord(body.size()))) Fail(Code::kCorrupt, "the deletion vector has the wrong length");
  if (!body.starts_with(kMagic)) Fail(Code::kCorrupt, "the deletion vector lacks its magic bytes");
  if (!blob.ends_with(Digest(Algorithm::kCrc32, body))) {
    Fail(Code::kCorrupt, "the deletion vector's checksum does not match");
  }
  return PositionSet::FromPortable(body.substr(kMagic.size()));
}

// The manifest says where the blob is, so the footer is not needed.
std::string ReadBlob(const RandomAccess& file, const DataFile& vector) {
  if (!vector.content_offset || !vector.content_size_bytes) {
    Fail(Code::kCorrupt, "the manifest gives no offset and size for the deletion vector");
  }
  const auto offset = static_cast<uint64_t>(*vector.content_offset);
  const auto size = static_cast<uint64_t>(*vector.content_size_bytes);
  if (offset > file.size() || size > file.size() - offset) {
    Fail(Code::kCorrupt, "the deletion vector at {} runs past the file's end at {}", offset, file.size());
  }
  if (size > kMaxBlobBytes) Fail(Code::kCorrupt, "the deletion vector is past {} bytes", kMaxBlobBytes);
  std::string blob(size, '\0');
  if (size > 0) file.ReadAt(offset, blob);
  return blob;
}

}  // namespace

PositionSet ReadDeletionVector(FileIo& io, const DataFile& vector) {
  return NamingDamage(vector.path, [&] {
    PositionSet positions = DecodeBlob(ReadBlob(*io.Open(vector.path), vector));
    if (positions.size() != vector.record_count) {
      Fail(Code::kCorrupt, "the deletion vector holds {} positions, but the manifest says {}", positions.size(),
           vector.record_count);
    }
    return positions;
  });
}

std::vector<DataFile> WriteDeletionVectors(FileIo& io, const std::string& location,
                                           const std::vector<NewVector>& vectors) {
  PuffinWriter puffin(io.Create(location));
  std::vector<DataFile> files;
  files.reserve(vectors.size());
  for (const NewVector& vector : vectors) {
    const int64_t cardinality = vector.positions.size();
    const StringMap properties = {{"referenced-data-file", vector.data_path},
                                  {"cardinality", std::to_string(cardinality)}};
    const PuffinBlob blob =
        puffin.Add({.type = "deletion-vector-v1", .fields = {kPositionColumn}, .properties = properties},
                   EncodeBlob(vector.positions));
    files.push_back({.content = Content::kPositionDeletes,
                     .path = location,
                     .format = FileFormat::kPuffin,
                     .spec_id = vector.spec_id,
                     .partition = vector.partition,
                     .record_count = cardinality,
                     .referenced_data_file = vector.data_path,
                     .content_offset = blob.offset,
                     .content_size_bytes = blob.length_bytes});
  }
  const int64_t size_bytes = puffin.Finish();
  for (DataFile& file : files) file.size_bytes = size_bytes;
  return files;
}

}  // namespace firn::iceberg
