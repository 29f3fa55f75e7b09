#pragma once

#include <memory>
#include <string>

#include "platform/objects/object_store.h"

namespace firn::objects {

// Keeps objects as ordinary files under FOLDER/objects, and unfinished ones under FOLDER/uploads and FOLDER/spool.
// Only one process may use the folder.
std::unique_ptr<ObjectStore> OpenLocalStore(const std::string& folder, const Clock& clock);

}  // namespace firn::objects
