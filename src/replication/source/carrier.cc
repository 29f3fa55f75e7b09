#include "replication/source/carrier.h"

#include "catalog/warehouse.h"
#include "platform/base/encoding.h"

namespace firn::replication {
namespace {

constexpr uint64_t kPartBytes = 16 << 20;
constexpr uint64_t kSmallPartBytes = 1 << 20;  // These never wait behind large ones.
constexpr Algorithm kCrc = Algorithm::kCrc64Nvme;

// Holds a file's bytes to what the store noted when they were written, so that rot does not spread.
class Proof {
 public:
  explicit Proof(const objects::ObjectInfo& info) {
    if (info.checksum && info.checksum->parts == 0) {
      expected_ = info.checksum->digest;
      if (info.checksum->algorithm != kCrc) hasher_ = Hasher::For(info.checksum->algorithm);
    } else if (const auto md5 = FromHex(info.etag); md5 && !md5->empty()) {
      expected_ = *md5;
      hasher_ = Hasher::For(Algorithm::kMd5);
    }
  }

  // Returns the part's CRC.
  std::string Add(std::string_view part) {
    if (hasher_) hasher_->Update(part);
    const std::string crc = Digest(kCrc, part);
    crc_ = crc_.empty() ? crc : CombineCrcs(kCrc, crc_, crc, part.size());
    return ToHex(crc);
  }

  void Check(const std::string& key) {
    if (expected_.empty() || expected_ == (hasher_ ? hasher_->Finish() : crc_)) return;
    throw SourceFault({Code::kCorrupt, fmt::format("the source's {} does not match its checksum", key)});
  }

  std::string WholeCrc() const { return ToHex(crc_); }

 private:
  std::string expected_;
  std::unique_ptr<Hasher> hasher_;
  std::string crc_;
};

}  // namespace

std::vector<std::optional<StoredFile>> Carrier::Look(const std::vector<std::string>& locations) const {
  std::vector<std::optional<StoredFile>> files;
  while (files.size() < locations.size()) {
    goes_on_();
    std::vector<std::string> keys;
    for (size_t i = files.size(); i < locations.size() && keys.size() < kMaxKeysPerLook; ++i) {
      keys.push_back(catalog::ParseLocation(locations[i]).key);
    }
    const std::vector<std::optional<StoredFile>> found = destination_.Look(ticket_, keys);
    if (found.size() != keys.size()) Fail(Code::kInternal, "the destination did not answer for each file");
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

void Carrier::Send(const std::string& location, const std::string& origin, const objects::Object& file) const {
  const uint64_t size = file.bytes->size();
  const uint64_t part_bytes = std::max(kPartBytes, (size / objects::kMaxParts) + 1);
  const bool whole = size <= part_bytes;
  Parcel parcel{catalog::ParseLocation(location).key, origin};
  const OpenUpload upload = whole ? OpenUpload() : destination_.Resume(ticket_, parcel);
  parcel.upload_id = upload.id;

  Proof proof(file.info);
  for (uint64_t offset = 0; offset == 0 || offset < size; offset += part_bytes) {
    goes_on_();
    const size_t length = std::min(part_bytes, size - offset);
    std::shared_ptr<Road> room;
    if (length > kSmallPartBytes) {
      road_.large_parts.acquire();
      room.reset(&road_, [](Road* road) { road->large_parts.release(); });
    }
    const auto buffer = std::make_unique_for_overwrite<char[]>(length);  // NOLINT(modernize-avoid-c-arrays)
    file.bytes->ReadAt(offset, {buffer.get(), length});
    const std::string_view bytes(buffer.get(), length);
    parcel.crc = proof.Add(bytes);
    if (offset + length == size) proof.Check(parcel.key);
    if (!whole) ++parcel.part;
    if (const auto sent = upload.crcs.find(parcel.part); sent != upload.crcs.end() && sent->second == parcel.crc)
      continue;
    road_.throttle.Admit(length, goes_on_);
    destination_.Put(ticket_, parcel, bytes);
    road_.bytes_sent += static_cast<int64_t>(length);
  }
  parcel.crc = proof.WholeCrc();
  if (!whole) destination_.Assemble(ticket_, parcel);
  ++road_.files_sent;
}

}  // namespace firn::replication
