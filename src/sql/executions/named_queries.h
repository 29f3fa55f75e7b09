#pragma once

#include <optional>
#include <string>

#include "sql/executions/workgroups.h"

namespace firn::sql {

inline constexpr int64_t kMaxNamedQueries = 10'000;  // In a workgroup.

// What the API calls a named query. In the syntax tree that name is a WITH query's.
struct SavedQuery {
  std::string id;
  WorkGroupName workgroup;
  std::string name;
  std::optional<std::string> description;
  std::string database;
  std::string text;  // It need not parse: people save drafts.
};

// The saved queries of workgroups. An id is known only in its own account and region, and any other fails with
// kInvalid. Thread-safe.
class NamedQueries {
 public:
  explicit NamedQueries(const catalog::Context& context) : context_(context) {}

  // Returns the id that it gives the query, or gave it when the token was first used.
  std::string Create(const access::Caller& caller, const SavedQuery& query,
                     const std::optional<std::string>& token) const;
  SavedQuery Get(const access::Caller& caller, std::string_view action, const std::string& id) const;
  // Without a description the old one stays. An empty one removes it.
  void Update(const access::Caller& caller, const std::string& id, const std::string& name,
              const std::optional<std::string>& description, const std::string& text) const;
  void Delete(const access::Caller& caller, const std::string& id) const;
  // Their ids.
  catalog::Page<std::string> List(const access::Caller& caller, const WorkGroupName& group,
                                  const catalog::PageRequest& request) const;

  static int64_t Count(db::Transaction& txn, const WorkGroupName& group);

 private:
  catalog::Context context_;
};

}  // namespace firn::sql
