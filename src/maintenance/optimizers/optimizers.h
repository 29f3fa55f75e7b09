#pragma once

#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "maintenance/optimizers/settings.h"

namespace firn::maintenance {

struct Optimizer {
  std::string configuration;  // As it was given, in JSON.
  std::vector<Run> runs;      // The latest, and before it those that changed something or failed.
};

// Glue's table optimizers. An operation on one that is not there fails with kNoSuchObject.
class Optimizers {
 public:
  explicit Optimizers(catalog::Catalog& catalog) : catalog_(catalog) {}

  void Create(const access::Caller& caller, const catalog::TableName& name, OptimizerType type,
              const Json& configuration) const;
  // Replaces the whole configuration.
  void Update(const access::Caller& caller, const catalog::TableName& name, OptimizerType type,
              const Json& configuration) const;
  void Delete(const access::Caller& caller, const catalog::TableName& name, OptimizerType type) const;
  // Several of Glue's operations show one, each under its own action.
  Optimizer Get(const access::Caller& caller, const catalog::TableName& name, OptimizerType type,
                std::string_view action) const;

 private:
  catalog::TableRecord Find(const access::Caller& caller, const catalog::TableName& name,
                            std::string_view action) const;
  void Check(const access::Caller& caller, const catalog::TableRecord& table, OptimizerType type,
             const Json& configuration) const;
  void Store(db::Transaction& txn, const catalog::TableRecord& table, OptimizerType type,
             const Json& configuration) const;

  catalog::Catalog& catalog_;
};

}  // namespace firn::maintenance
