#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/context.h"
#include "ingest/integrations/ownership.h"

namespace firn::ingest {

// The roles that integrations use at one source or target.
struct ResourceProperty {
  std::string arn;
  std::string id;
  std::optional<std::string> source_role;
  std::optional<std::string> target_role;
};

std::optional<ResourceProperty> FindResourceProperty(db::Transaction& txn, const std::string& arn);

// Glue's integration resource properties and table properties. Each operation takes its caller, and fails with
// kNoSuchEntity for what is not there. Thread-safe.
class Properties {
 public:
  explicit Properties(const Context& context) : context_(context) {}

  // An update keeps a role that it does not give.
  ResourceProperty PutResource(const access::Caller& caller, ResourceProperty property, bool is_new) const;
  ResourceProperty GetResource(const access::Caller& caller, const std::string& arn) const;
  void DeleteResource(const access::Caller& caller, const std::string& arn) const;
  std::vector<ResourceProperty> ListResources(const access::Caller& caller) const;

  // While a pair is owned, its settings cannot change. `pair.owner` may only repeat the present one.
  void PutTable(const access::Caller& caller, const TablePair& pair, bool is_new) const;
  TablePair GetTable(const access::Caller& caller, const std::string& resource, const std::string& name) const;
  void DeleteTable(const access::Caller& caller, const std::string& resource, const std::string& name) const;
  struct Listed {
    TablePair pair;
    std::string source_arn;  // Of its owner, if any.
  };
  std::vector<Listed> ListTables(const access::Caller& caller) const;

 private:
  void Authorize(const access::Caller& caller, std::string_view action, const std::string& arn) const;

  Context context_;
};

}  // namespace firn::ingest
