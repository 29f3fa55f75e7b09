#pragma once

#include <span>

#include "catalog/catalog.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"
#include "platform/http/message.h"

namespace firn::api::iceberg_rest {

struct Vending;

struct Call {
  catalog::Catalog& catalog;
  const access::Caller& caller;
  const http::Request& request;
  const http::Fields& path;
  catalog::BucketName bucket;
  Json body;
  const Vending& vending;

  std::string Namespace() const;
  // The table or view in the path.
  catalog::TableName Name() const;
  // The "name" in the body, in the path's namespace.
  catalog::TableName NewName() const;
  catalog::TableName ReadIdentifier(const Json& identifier) const;
  // Without a pageToken, everything at once.
  catalog::PageRequest Paging() const;
};

// A namespace as the catalog spells it: from its levels, or from a URL, where 0x1F parts them.
std::string JoinLevels(const std::vector<std::string>& levels);
std::string NamespaceFromUrl(std::string_view text);
JsonWriter& WriteLevels(JsonWriter& out, const std::string& space);

// Ends the object.
http::Response Reply(JsonWriter& out);
http::Response ReplyWithPage(JsonWriter& out, const std::optional<std::string>& next_token);
http::Response MetadataReply(const std::string& location, const Rope& metadata);

// Gives the reply again to a request that has taken effect, from the result in its receipt.
using Repeat = http::Response (*)(const Call&, const std::string& result);
http::Response RepeatNoContent(const Call& call, const std::string& result);

struct Route {
  std::string_view operation;
  std::string_view method;
  std::string_view path;  // As in the specification.
  http::Response (*handle)(const Call&);
  Repeat repeat = nullptr;  // Set for each operation that changes something.
};

std::span<const Route> NamespaceRoutes();
std::span<const Route> TableRoutes();
std::span<const Route> ViewRoutes();
std::span<const Route> NameRoutes();

// Those that /v1/config lists.
const std::vector<Route>& CatalogRoutes();

http::Response GetConfig(const Call& call);

}  // namespace firn::api::iceberg_rest
