#pragma once

#include "app/config.h"
#include "platform/base/file.h"
#include "platform/objects/tiered/store.h"

namespace firn::app {

// Where the server's objects are.
class Stores {
 public:
  // Fails with the reason if some objects are in a cold store other than the configured one.
  Stores(const Config& config, const Clock& clock);

  objects::ObjectStore& all() { return tiered_ ? *tiered_ : *hot_; }
  // Null without a cold store.
  objects::TieredStore* tiered() { return tiered_.get(); }

 private:
  void OpenCold(const std::string& path, const Clock& clock);

  std::unique_ptr<objects::ObjectStore> hot_;
  std::optional<File> cold_folder_;  // Locked.
  std::unique_ptr<objects::ObjectStore> cold_;
  std::unique_ptr<objects::TieredStore> tiered_;
};

}  // namespace firn::app
