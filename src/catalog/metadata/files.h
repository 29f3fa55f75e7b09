#pragma once

#include <string>

#include "iceberg/model/table_metadata.h"
#include "iceberg/model/view.h"
#include "platform/base/rope.h"
#include "platform/objects/object_store.h"

// Metadata files in the store. These see hidden objects too.
namespace firn::catalog {

// One version of a table or view, with its printed form.
template <typename Metadata>
struct Version {
  std::string location;  // Empty for a staged table.
  Metadata metadata;
  Rope json;
};

using TableVersion = Version<iceberg::TableMetadata>;
using TableVersionPtr = std::shared_ptr<const TableVersion>;
using ViewVersion = Version<iceberg::ViewMetadata>;

TableVersionPtr MakeTableVersion(std::string location, iceberg::TableMetadata metadata);

// Whose fault it is if the file is missing or unreadable: the request's (kInvalid), or the store's (kCorrupt).
enum class Blame { kRequest, kStore };

TableVersionPtr ReadTableFile(objects::ObjectStore& store, const std::string& location, Blame blame);
ViewVersion ReadViewFile(objects::ObjectStore& store, const std::string& location, Blame blame);

// Durable on return.
void WriteMetadataFile(objects::ObjectStore& store, const std::string& location, const Rope& json,
                       const std::optional<objects::Placement>& placement = {});

}  // namespace firn::catalog
