#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/integrations/integration.h"
#include "ingest/integrations/table_settings.h"

namespace firn::ingest {

// A target resource and the name of a source table. One integration at most owns it.
struct TablePair {
  std::string resource;
  std::string name;
  std::optional<TableSettings> settings;
  std::optional<std::string> owner;
  std::optional<catalog::TableId> target_id;  // Of the table that the owner fills.

  std::string TargetName() const;
};

// The statements on `integration_tables`.
namespace ownership {

std::optional<TablePair> Find(db::Transaction& txn, const std::string& resource, const std::string& name);
// Those whose resources begin so, in order.
std::vector<TablePair> List(db::Transaction& txn, const std::string& scope);
void SetSettings(db::Transaction& txn, const std::string& resource, const std::string& name,
                 const std::optional<TableSettings>& settings);

// Makes the integration the owner of just these source tables. Fails with kAlreadyExists, naming the owner, if one of
// them or its target table is another's.
void Claim(db::Transaction& txn, const Integration& integration, const std::vector<std::string>& tables);
void SetTargetId(db::Transaction& txn, const TablePair& pair, const catalog::TableId& id);

}  // namespace ownership
}  // namespace firn::ingest
