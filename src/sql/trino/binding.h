#pragma once

#include <map>
#include <memory>
#include <string>

#include "platform/base/text.h"
#include "platform/http/client.h"

namespace firn::sql::trino {

// The operator's word that the workgroups of one name run on a Trino cluster.
struct Binding {
  std::string workgroup;
  std::shared_ptr<const http::Client> coordinator;
  std::string user = "firn";
  std::string password;
  StringMap catalogs;  // Trino's names, by the ARNs of the table buckets that they read.

  // Reads "workgroup=NAME url=URL catalog=NAME:ARN ...", with an optional user and ca-bundle. Fails with kInvalid.
  static Binding Parse(std::string_view text, const std::string& password);
};

}  // namespace firn::sql::trino
