#pragma once

#include <string>

#include "maintenance/configuration.h"

// A table of the default catalog has no maintenance but what its optimizers ask for. Each is stored as the
// TableOptimizerConfiguration that Glue was given.
namespace firn::maintenance {

enum class OptimizerType { kCompaction, kRetention, kOrphanFiles };

// Glue's names. Reading fails with kInvalid.
std::string_view NameOf(OptimizerType type);
OptimizerType ReadOptimizerType(const Json& name);

std::string SettingOf(OptimizerType type);

// Fails, naming the member, if one is wrong or cannot be honoured.
void ApplyOptimizer(OptimizerType type, const Json& optimizer, Configuration& configuration);
// The folder that an optimizer of orphan files names, if any.
std::optional<std::string> OrphanLocation(const Json& optimizer);

Configuration ConfigurationOfOptimizers(db::Transaction& txn, const catalog::TableId& table);

}  // namespace firn::maintenance
