#pragma once

#include "maintenance/scheduler.h"

namespace firn::maintenance {

struct TableStatus {
  catalog::TableRecord table;
  Configuration configuration;
  std::map<Step, Run> latest;
};

// Maintenance as its users see it. Each operation takes its caller. Thread-safe.
class Maintenance {
 public:
  // Before the catalog is in use.
  Maintenance(catalog::Catalog& catalog, const Options& options) : catalog_(catalog), scheduler_(catalog, options) {}

  // Each merges the value into the settings that the type names.
  void Configure(const access::Caller& caller, const catalog::TableName& name, std::string_view type,
                 const Json& value) const;
  void Configure(const access::Caller& caller, const catalog::BucketName& name, std::string_view type,
                 const Json& value) const;
  void ConfigureRecordExpiration(const access::Caller& caller, const catalog::TableArn& arn, const Json& value) const;

  RemovalSettings BucketSettings(const access::Caller& caller, const catalog::BucketName& name) const;
  // Of a table that has been found with the right action.
  TableStatus StatusOf(const catalog::TableRecord& table) const;
  // False also where the operator has turned all automatic jobs off.
  bool RunsUnasked(Step step, const Configuration& configuration) const;
  std::vector<Run> History(const access::Caller& caller, const catalog::TableName& name) const;

  // Has the steps run now, even those that are disabled. Returns the request's id.
  std::string Ask(const access::Caller& caller, const catalog::TableId& table, const Wishes& wishes);
  // Fails with kNoSuchObject, as it does a day after the request has ended.
  Request Follow(const access::Caller& caller, const std::string& request_id) const;
  // Ends the request. A step under way stops soon, and keeps what it has committed.
  void Withdraw(const access::Caller& caller, const std::string& request_id) const;

  const Options& options() const { return scheduler_.options(); }
  jobs::Runner& runner() { return scheduler_.runner(); }

 private:
  template <typename Settings, typename Check>
  void Change(const catalog::TableRecord& table, Step step, const Json& value, const Check& check) const;

  catalog::Catalog& catalog_;
  Scheduler scheduler_;
};

}  // namespace firn::maintenance
