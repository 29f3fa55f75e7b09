#include "platform/objects/local/attributes.h"

#include <array>

#include "platform/base/json.h"
#include "platform/base/json_writer.h"
#include "platform/base/local_paths.h"

namespace firn::objects {
namespace {

// ext4 keeps all of a file's attributes in one 4 KiB block, which must also hold two ETags and checksums.
constexpr size_t kMaxHeadersBytes = 3400;

const char* AttributeName(Role role) { return role == Role::kObject ? "user.firn.object" : "user.firn.part"; }

}  // namespace

void CheckAttributesWork(const File& folder) {
  try {
    folder.Attribute(AttributeName(Role::kObject));
  } catch (const Error& error) {
    throw error.Within("Firn needs a file system with extended attributes, such as ext4, XFS, Btrfs or ZFS");
  }
}

void CheckHeadersFit(const StringMap& headers) {
  if (JsonWriter().Value(headers).TakeText().size() <= kMaxHeadersBytes) return;
  Fail(Code::kMetadataTooLarge, "an object's headers and metadata may take {} bytes, names included", kMaxHeadersBytes);
}

void WriteInfo(const File& file, Role role, const ObjectInfo& info) {
  CheckHeadersFit(info.headers);
  JsonWriter out;
  out.BeginObject().Member("etag", info.etag);
  if (info.checksum) {
    out.Member("algorithm", aws::AlgorithmName(info.checksum->algorithm)).Member("checksum", info.checksum->ToString());
  }
  if (!info.headers.empty()) out.Member("headers", info.headers);
  if (!info.upload_id.empty()) out.Member("upload", info.upload_id);
  file.SetAttribute(AttributeName(role), out.EndObject().TakeText());

  const int64_t millis = EpochMillis(info.modified);
  const timespec modified{.tv_sec = millis / 1000, .tv_nsec = millis % 1000 * 1'000'000};
  if (futimens(file.descriptor(), std::array{modified, modified}.data()) != 0) FailWithErrno("date", file.path());
}

ObjectInfo ReadInfo(const File& file, Role role) {
  const struct stat status = file.Status();
  ObjectInfo info{.size = static_cast<uint64_t>(status.st_size),
                  .modified = FromEpochMillis((status.st_mtim.tv_sec * 1000) + (status.st_mtim.tv_nsec / 1'000'000))};
  const std::optional<std::string> text = file.Attribute(AttributeName(role));
  if (!text) {
    // The suffix tells clients that this is no MD5 of the content.
    info.etag = fmt::format("{:016x}{:016x}-1", EpochMillis(info.modified), info.size);
    return info;
  }
  try {
    const JsonDocument document(*text);
    const Json json = document.root();
    info.etag = json.Get<std::string>("etag");
    if (const auto algorithm = json.Optional<std::string_view>("algorithm")) {
      info.checksum = aws::Checksum::Parse(aws::ParseAlgorithm(*algorithm), json.Get<std::string_view>("checksum"));
    }
    info.headers = json.GetOr<StringMap>("headers");
    info.upload_id = json.GetOr<std::string>("upload");
  } catch (const Error& error) {
    throw error.Within(fmt::format("the attribute of {} is damaged", MentionFile(file.path())), Code::kCorrupt);
  }
  return info;
}

}  // namespace firn::objects
