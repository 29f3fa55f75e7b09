#include "app/stores.h"

#include <sys/file.h>

#include <cerrno>

#include "catalog/storage/placement.h"
#include "platform/objects/local/store.h"

namespace firn::app {

Stores::Stores(const Config& config, db::Database& database, const Clock& clock) {
  if (config.storage) {
    OpenRemote(config, database, clock);
    return;
  }
  hot_ = objects::OpenLocalStore(config.data, clock);
  try {
    if (config.cold_storage.empty()) {
      objects::CheckNothingIsCold(*hot_);
    } else {
      OpenCold(config.cold_storage, clock);
    }
  } catch (const Error& error) {
    throw error.Within(config.cold_storage.empty() ? "cold-storage" : "cold-storage " + config.cold_storage);
  }
}

void Stores::OpenRemote(const Config& config, db::Database& database, const Clock& clock) {
  const objects::S3Options options{
      .remote = config.storage.value(),
      .folder = config.data,
      .cache_bytes = config.storage_cache_bytes,
      .placement_of = [&database](const std::string& bucket) { return catalog::PlacementOfBucket(database, bucket); }};
  try {
    auto store = std::make_unique<objects::S3Store>(options, database, clock);
    remote_ = store.get();
    hot_ = std::move(store);
  } catch (const Error& error) {
    throw error.Within("storage " + options.remote.root.Uri());
  }
}

void Stores::OpenCold(const std::string& path, const Clock& clock) {
  cold_folder_ = File::EnsureFolder(path);
  if (cold_folder_->KindOf("firn.db")) Fail(Code::kInvalid, "it is a data folder; the cold store needs its own");
  if (flock(cold_folder_->descriptor(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) FailWithErrno("lock", path);
    Fail(Code::kInvalid, "it is already in use by another Firn server");
  }
  cold_ = objects::OpenLocalStore(path, clock);
  tiered_ = std::make_unique<objects::TieredStore>(*hot_, *cold_);
}

}  // namespace firn::app
