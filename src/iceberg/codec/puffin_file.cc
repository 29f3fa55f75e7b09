#include "iceberg/codec/puffin_file.h"

#include <array>
#include <bit>

#include "platform/base/error.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"

namespace firn::iceberg {
namespace {

using Magic = std::array<char, 4>;
constexpr Magic kMagic = {'P', 'F', 'A', '1'};
constexpr uint32_t kCompressedFlag = 1;
constexpr size_t kMaxFooterBytes = 256 << 20;

// What ends the file. The footer is the magic, the JSON and this.
struct Trailer {
  uint32_t json_bytes;
  uint32_t flags;
  Magic magic;
};
static_assert(sizeof(Trailer) == 12 && std::endian::native == std::endian::little);

template <typename T>
T ReadAs(const RandomAccess& file, uint64_t offset) {
  std::array<char, sizeof(T)> bytes{};
  file.ReadAt(offset, bytes);
  return std::bit_cast<T>(bytes);
}

PuffinBlob ReadBlob(const Json& json, int64_t blobs_end) {
  PuffinBlob blob{.type = json.Get<std::string>("type"),
                  .fields = json.Get<std::vector<FieldId>>("fields"),
                  .snapshot_id = json.Get<SnapshotId>("snapshot-id"),
                  .sequence = json.Get<int64_t>("sequence-number"),
                  .offset = json.Get<int64_t>("offset"),
                  .length_bytes = json.Get<int64_t>("length"),
                  .compression_codec = json.Optional<std::string>("compression-codec"),
                  .properties = json.GetOr<StringMap>("properties")};
  if (blob.offset < std::ssize(kMagic) || blob.length_bytes < 0 || blob.length_bytes > blobs_end - blob.offset) {
    json.Reject("lies outside the file");
  }
  return blob;
}

std::vector<PuffinBlob> ReadBlobs(std::string_view json, int64_t blobs_end) {
  try {
    const JsonDocument document(json);
    std::vector<PuffinBlob> blobs;
    for (const Json& blob : document.root().At("blobs").Items()) blobs.push_back(ReadBlob(blob, blobs_end));
    return blobs;
  } catch (const Error& error) {
    throw error.Within("bad Puffin footer", Code::kCorrupt);
  }
}

std::string PrintFooter(const std::vector<PuffinBlob>& blobs) {
  JsonWriter out;
  out.BeginObject().BeginArray("blobs");
  for (const PuffinBlob& blob : blobs) {
    out.BeginObject().Member("type", blob.type).Member("fields", blob.fields);
    out.Member("snapshot-id", blob.snapshot_id).Member("sequence-number", blob.sequence);
    out.Member("offset", blob.offset).Member("length", blob.length_bytes);
    out.Member("compression-codec", blob.compression_codec).Member("properties", blob.properties).EndObject();
  }
  out.EndArray().BeginObject("properties").Member("created-by", "Firn").EndObject();
  return out.EndObject().TakeText();
}

std::string EncodeFooter(const std::vector<PuffinBlob>& blobs) {
  const std::string json = PrintFooter(blobs);
  if (json.size() > kMaxFooterBytes) Fail(Code::kTooLarge, "the Puffin footer is past {} bytes", kMaxFooterBytes);
  const Trailer trailer{.json_bytes = static_cast<uint32_t>(json.size()), .flags = 0, .magic = kMagic};
  const auto end = std::bit_cast<std::array<char, sizeof trailer>>(trailer);
  return std::string(kMagic.begin(), kMagic.end()).append(json).append(end.begin(), end.end());
}

}  // namespace

std::vector<PuffinBlob> ReadPuffinFooter(const RandomAccess& file) {
  constexpr size_t kFramingBytes = (2 * sizeof(Magic)) + sizeof(Trailer);
  if (file.size() < kFramingBytes || ReadAs<Magic>(file, 0) != kMagic) Fail(Code::kCorrupt, "it is not a Puffin file");
  const auto trailer = ReadAs<Trailer>(file, file.size() - sizeof(Trailer));
  if (trailer.magic != kMagic || trailer.json_bytes > file.size() - kFramingBytes) {
    Fail(Code::kCorrupt, "the Puffin file does not end with a footer");
  }
  if (trailer.json_bytes > kMaxFooterBytes) Fail(Code::kCorrupt, "the Puffin footer is past {} bytes", kMaxFooterBytes);
  const uint64_t footer_start = file.size() - sizeof(Trailer) - trailer.json_bytes - sizeof(Magic);
  if (ReadAs<Magic>(file, footer_start) != kMagic) Fail(Code::kCorrupt, "the Puffin footer has the wrong length");
  if (trailer.flags > kCompressedFlag) Fail(Code::kCorrupt, "the Puffin footer has unknown flags");
  if (trailer.flags == kCompressedFlag) Fail(Code::kNotImplemented, "Puffin footers in LZ4 are not supported");
  std::string json(trailer.json_bytes, '\0');
  file.ReadAt(footer_start + sizeof(Magic), json);
  return ReadBlobs(json, static_cast<int64_t>(footer_start));
}

void CopyPuffin(const RandomAccess& file, std::unique_ptr<OutputFile> copy,
                const std::function<void(StringMap& properties)>& edit) {
  std::vector<PuffinBlob> blobs = ReadPuffinFooter(file);
  int64_t blobs_end = std::ssize(kMagic);
  for (PuffinBlob& blob : blobs) {
    blobs_end = std::max(blobs_end, blob.offset + blob.length_bytes);
    edit(blob.properties);
  }
  RangeSource content(file, 0, static_cast<uint64_t>(blobs_end));
  std::string block(64 << 10, '\0');
  while (const size_t count = content.Read(block)) copy->Write({block.data(), count});
  copy->Write(EncodeFooter(blobs));
  copy->Close();
}

PuffinWriter::PuffinWriter(std::unique_ptr<OutputFile> file) : file_(std::move(file)) {
  Write({kMagic.data(), kMagic.size()});
}

PuffinBlob PuffinWriter::Add(PuffinBlob description, std::string_view bytes) {
  description.offset = size_bytes_;
  description.length_bytes = std::ssize(bytes);
  Write(bytes);
  return blobs_.emplace_back(std::move(description));
}

int64_t PuffinWriter::Finish() {
  Write(EncodeFooter(blobs_));
  file_->Close();
  return size_bytes_;
}

void PuffinWriter::Write(std::string_view bytes) {
  file_->Write(bytes);
  size_bytes_ += std::ssize(bytes);
}

}  // namespace firn::iceberg
