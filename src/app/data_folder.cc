#include "app/data_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "access/iam/key_rows.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"
#include "platform/base/log.h"
#include "platform/base/random.h"

namespace firn::app {
namespace {

constexpr const char* kNodeFile = "node-id";
constexpr const char* kAnnouncementFile = "server.json";
constexpr size_t kMaxFileBytes = 64 << 10;

template <typename T>
std::optional<T> ReadJsonFile(const std::string& path, T (*read)(const Json&)) {
  if (::access(path.c_str(), F_OK) != 0 && errno == ENOENT) return std::nullopt;
  const FileBytes file(File::Open(path, O_RDONLY));
  try {
    const JsonDocument document(ReadAll(file, kMaxFileBytes));
    return read(document.root());
  } catch (const Error& error) {
    throw error.Within("cannot read " + path);
  }
}

}  // namespace

DataFolder::DataFolder(const std::string& path) : folder_(File::EnsureFolder(path)) {
  if (flock(folder_.descriptor(), LOCK_EX | LOCK_NB) == 0) return;
  if (errno != EWOULDBLOCK) FailWithErrno("lock", path);
  const std::optional<Announcement> other = ReadAnnouncement(path);
  Fail(Code::kInvalid, "the data folder {} is already in use by another Firn server{}", path,
       other ? fmt::format(" (process {}, at {})", other->process_id, other->url) : "");
}

std::string DataFolder::DatabaseFile() const {
  // Created here so that it, and with it SQLite's other files, is private whatever the umask.
  return folder_.OpenAt(kDatabaseFile, O_RDWR | O_CREAT).path();
}

std::string DataFolder::EnsureNodeId() const {
  if (!folder_.KindOf(kNodeFile)) folder_.Replace(kNodeFile, NewUuid() + "\n");
  std::string id(Trim(ReadAll(FileBytes(folder_.OpenAt(kNodeFile, O_RDONLY)), kMaxFileBytes)));
  if (!IsUuid(id)) Fail(Code::kCorrupt, "{}/{} is damaged; delete it", folder_.path(), kNodeFile);
  return id;
}

aws::Credentials DataFolder::EnsureRootKey() const {
  if (std::optional<aws::Credentials> stored = ReadStoredRootKey(folder_.path())) return std::move(*stored);
  aws::Credentials key = access::iam::NewCredentials();
  JsonWriter out;
  out.BeginObject().Member("access-key-id", key.access_key_id).Member("secret-access-key", key.secret).EndObject();
  folder_.Replace(kRootKeyFile, out.TakeText() + "\n");
  return key;
}

std::string DataFolder::ReadMasterKey() const {
  std::optional<File> file = folder_.OpenIfPresent(kMasterKeyFile, O_RDONLY);
  return file ? ReadAll(FileBytes(std::move(*file)), kMaxFileBytes) : "";
}

void DataFolder::Announce(const std::string& url, const std::string& region, const std::string& access_key_id) const {
  JsonWriter out;
  out.BeginObject().Member("url", url).Member("region", region).Member("access-key-id", access_key_id);
  try {
    folder_.Replace(kAnnouncementFile, out.Member("process-id", getpid()).EndObject().TakeText() + "\n");
  } catch (const Error& error) {
    // A server on a full disk can still be read from.
    Log(LogLevel::kWarning, "cannot record the address for `firn env`").With("error", error.what());
  }
}

std::optional<Announcement> ReadAnnouncement(const std::string& folder) {
  return ReadJsonFile<Announcement>(folder + "/" + kAnnouncementFile, [](const Json& json) {
    return Announcement{json.Get<std::string>("url"), json.Get<std::string>("region"),
                        json.Get<std::string>("access-key-id"), json.Get<int64_t>("process-id")};
  });
}

std::optional<aws::Credentials> ReadStoredRootKey(const std::string& folder) {
  return ReadJsonFile<aws::Credentials>(folder + "/" + DataFolder::kRootKeyFile, [](const Json& json) {
    return aws::Credentials{json.Get<std::string>("access-key-id"), json.Get<std::string>("secret-access-key")};
  });
}

}  // namespace firn::app
