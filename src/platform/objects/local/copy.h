#pragma once

#include <functional>

#include "platform/objects/object_store.h"

namespace firn::objects {

struct Copied {
  int64_t objects = 0;
  uint64_t bytes = 0;

  void Add(const Copied& more) {
    objects += more.objects;
    bytes += more.bytes;
  }
};

// Copies the objects of a local store's folder, with their descriptions, unless `is_wanted` declines them. It changes
// nothing there, so a server may be using it.
Copied CopyLocalObjects(const std::string& folder, ObjectStore& to,
                        const std::function<bool(const ObjectPath&)>& is_wanted);

}  // namespace firn::objects
