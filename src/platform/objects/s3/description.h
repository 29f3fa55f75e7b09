#pragma once

#include "platform/http/client.h"
#include "platform/objects/object.h"

namespace firn::objects {

// What the store would not keep of an object's description goes into one field of its user metadata.

// `write` is unique to one write, which can then be told from others after a lost reply. The ETag is kept unless it is
// empty.
void AddDescription(http::Request& request, const ObjectInfo& info, std::string_view write);

struct Description {
  ObjectInfo info;
  std::string stored_etag;  // The store's own, for conditions.
  std::string write;
};
// From the reply to a HEAD, or to a GET of a range.
Description ReadDescription(const http::Reply& reply);

}  // namespace firn::objects
