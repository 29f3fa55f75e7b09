#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "catalog/context.h"
#include "catalog/paging.h"
#include "platform/base/text.h"

namespace firn {
class Json;
class JsonWriter;
}  // namespace firn

namespace firn::sql {

inline constexpr std::string_view kPrimaryWorkGroup = "primary";
inline constexpr int64_t kMaxWorkGroups = 1000;  // In an account's region.

struct WorkGroupName {
  std::string account;
  std::string region;
  std::string name;

  // Both fail with kInvalid.
  static WorkGroupName Checked(std::string account, std::string region, std::string name);
  static WorkGroupName FromArn(std::string_view arn);

  std::string Arn() const;
  access::Resource AsResource() const { return {Arn(), account}; }
};

// Where result files go.
struct OutputSettings {
  std::optional<std::string> location;
  std::optional<std::string> expected_owner;
  bool owner_has_control = false;  // Only echoed: a bucket's owner always has.

  static OutputSettings Read(const Json& object);
  void WriteMembers(JsonWriter& out) const;
};

struct WorkGroup {
  WorkGroupName name;
  Instant created_at;
  std::optional<std::string> description;
  bool enabled = true;
  OutputSettings output;
  bool enforced = false;         // Its output settings win over a statement's.
  bool managed_results = false;  // No statement may name an output location.
  std::optional<int64_t> max_bytes_scanned;
  std::string engine_version = "AUTO";
};

// Athena's workgroups. Every region of every account has `primary`. Thread-safe.
class WorkGroups {
 public:
  explicit WorkGroups(const catalog::Context& context) : context_(context) {}

  // Checks the action on the workgroup, and then finds it. Fails with kInvalid if there is none.
  WorkGroup Use(const access::Caller& caller, std::string_view action, const WorkGroupName& name) const;

  void Create(const access::Caller& caller, WorkGroup group, const StringMap& tags);
  // `change` runs inside a transaction.
  void Update(const access::Caller& caller, const WorkGroupName& name, const std::function<void(WorkGroup&)>& change);
  catalog::Page<WorkGroup> List(const access::Caller& caller, const std::string& region,
                                const catalog::PageRequest& request) const;

  StringMap Tags(const access::Caller& caller, const WorkGroupName& name) const;
  void Tag(const access::Caller& caller, const WorkGroupName& name, const StringMap& tags);
  void Untag(const access::Caller& caller, const WorkGroupName& name, const std::vector<std::string>& keys);

  // Takes its tags, prepared statements and named queries along.
  static void Erase(db::Transaction& txn, const WorkGroupName& name);
  // Fails with kInvalid if there is none.
  static WorkGroup Require(db::Transaction& txn, const WorkGroupName& name);

 private:
  catalog::Context context_;
};

}  // namespace firn::sql
