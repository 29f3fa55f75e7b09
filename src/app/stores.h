#pragma once

#include "app/config.h"
#include "platform/base/file.h"
#include "platform/objects/s3/store.h"
#include "platform/objects/tiered/store.h"

namespace firn::app {

// Where the server's objects are.
class Stores {
 public:
  // Fails with the reason if some objects are in a cold store other than the configured one.
  Stores(const Config& config, db::Database& database, const Clock& clock);

  objects::ObjectStore& all() { return tiered_ ? *tiered_ : *hot_; }
  // Null for local disk.
  objects::S3Store* remote() { return remote_; }
  // Null without a cold store.
  objects::TieredStore* tiered() { return tiered_.get(); }

 private:
  void OpenRemote(const Config& config, db::Database& database, const Clock& clock);
  void OpenCold(const std::string& path, const Clock& clock);

  std::unique_ptr<objects::ObjectStore> hot_;
  objects::S3Store* remote_ = nullptr;
  std::optional<File> cold_folder_;  // Locked.
  std::unique_ptr<objects::ObjectStore> cold_;
  std::unique_ptr<objects::TieredStore> tiered_;
};

}  // namespace firn::app
