#pragma once

#include <optional>
#include <string>

#include "sql/executions/workgroups.h"

namespace firn::sql {

inline constexpr int64_t kMaxPreparedStatements = 1000;  // In a workgroup.

struct PreparedStatement {
  std::string name;
  std::string text;
  std::optional<std::string> description;
  Instant modified_at;
};

// The prepared statements of workgroups, for the API and for SQL alike. Names keep their letter case. Thread-safe.
class PreparedStatements {
 public:
  enum class Mode { kCreate, kUpdate, kEither };

  PreparedStatements(const catalog::Context& context, const WorkGroups& workgroups)
      : context_(context), workgroups_(workgroups) {}

  // The text must parse. Fails with kAlreadyExists or kNoSuchObject if the mode does not fit.
  void Put(const access::Caller& caller, const WorkGroupName& group, const PreparedStatement& statement, Mode mode);
  std::optional<PreparedStatement> Find(const access::Caller& caller, const WorkGroupName& group,
                                        const std::string& name,
                                        std::string_view action = "athena:GetPreparedStatement") const;
  // False if there was none.
  bool Delete(const access::Caller& caller, const WorkGroupName& group, const std::string& name);
  catalog::Page<PreparedStatement> List(const access::Caller& caller, const WorkGroupName& group,
                                        const catalog::PageRequest& request) const;

  static int64_t Count(db::Transaction& txn, const WorkGroupName& group);

 private:
  catalog::Context context_;
  const WorkGroups& workgroups_;
};

[[noreturn]] void FailForLackOf(const std::string& prepared_statement, const WorkGroupName& group);

}  // namespace firn::sql
