#pragma once

#include <optional>
#include <string>

#include "platform/aws/sigv4.h"
#include "platform/base/file.h"

namespace firn::app {

// The data folder, held for one server until this object or the process ends.
class DataFolder {
 public:
  static constexpr const char* kDatabaseFile = "firn.db";
  static constexpr const char* kMasterKeyFile = "master-key";
  static constexpr const char* kRootKeyFile = "root-key.json";

  // Creates it if need be. Fails if another server holds it.
  explicit DataFolder(const std::string& path);

  std::string DatabaseFile() const;
  bool HasDatabaseFile() const { return folder_.KindOf(kDatabaseFile).has_value(); }

  // What other nodes know this one by.
  std::string EnsureNodeId() const;

  // The key stored by an earlier start, or else a new one, stored with mode 0600.
  aws::Credentials EnsureRootKey() const;

  // Empty if there is none.
  std::string ReadMasterKey() const;
  void StoreMasterKey(const std::string& text) const { folder_.Replace(kMasterKeyFile, text + "\n"); }

  // Tells `firn env`, and any second server, about this one.
  void Announce(const std::string& url, const std::string& region, const std::string& access_key_id) const;

 private:
  File folder_;
};

// What the last server on a folder announced.
struct Announcement {
  std::string url;
  std::string region;
  std::string access_key_id;
  int64_t process_id = 0;
};

std::optional<Announcement> ReadAnnouncement(const std::string& folder);
std::optional<aws::Credentials> ReadStoredRootKey(const std::string& folder);

}  // namespace firn::app
