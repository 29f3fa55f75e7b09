#pragma once

#include <optional>
#include <string>
#include <vector>

#include "iceberg/model/file_io.h"
#include "iceberg/model/manifest.h"
#include "iceberg/model/update.h"

namespace firn::catalog {

// A file that a table's metadata names, and from which all others that it needs are reached.
struct Root {
  enum class Kind { kManifestList, kManifest, kStatistics };  // The numbers are stored.

  Kind kind;
  std::string location;
  const iceberg::Snapshot* snapshot = nullptr;  // Points into where the root was found.
};

// Oldest snapshot first. A location may come more than once.
std::vector<Root> RootsOf(const iceberg::TableMetadata& table);
std::vector<Root> RootsAddedBy(const std::vector<iceberg::Update>& updates);
// Those of `table` that `other` lacks.
std::vector<Root> RootsOnlyIn(const iceberg::TableMetadata& table, const iceberg::TableMetadata& other);
bool MayRemoveRoots(const std::vector<iceberg::Update>& updates);

std::vector<iceberg::ManifestFile> ManifestsOf(iceberg::FileIo& io, const Root& root);

// One spelling for all that some reader would take for the same key: without empty, "." and ".." segments.
std::string NormalKey(std::string_view key);
// The normalised key that the location may stand for in the warehouse; nothing if it surely lies elsewhere.
std::optional<std::string> NormalKeyIn(const std::string& warehouse, std::string_view location);

}  // namespace firn::catalog
