#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replication/lineage.h"

// How two copies of a table stand to each other after a promotion. Pure.
namespace firn::replication {

enum class Standing {
  kSame,    // Neither has been promoted since they parted.
  kNewer,   // Ours was, so theirs is fenced.
  kOlder,   // Theirs was.
  kRivals,  // Both were.
};

struct Kinship {
  Standing standing = Standing::kSame;
  Position fork;  // The last state that both have, unless they are the same.
};

Kinship Relate(const History& ours, const History& theirs);

// What users did to the table after the fork, a phrase for each thing. Compaction and expiry do not count.
std::vector<std::string> ChangesSince(const iceberg::TableMetadata& table, const Position& fork);

// The table without the snapshots, schemas and specs that came after the fork. Only a mirror step makes it whole again.
iceberg::TableMetadata Rewind(iceberg::TableMetadata table, const Position& fork);

}  // namespace firn::replication
