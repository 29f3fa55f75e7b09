#include "app/stores.h"

#include <sys/file.h>

#include <cerrno>

#include "platform/objects/local/store.h"

namespace firn::app {

Stores::Stores(const Config& config, const Clock& clock) : hot_(objects::OpenLocalStore(config.data, clock)) {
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
