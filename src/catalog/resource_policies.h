#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "access/policy/resource_policy_rows.h"
#include "catalog/finder.h"

namespace firn::catalog {

// The policy of one holder, for a caller who may do one thing with it.
class HeldPolicy {
 public:
  using Policy = access::policy::ResourcePolicy;
  // Sees the present policy in the transaction that changes it, and may refuse by failing.
  using Precondition = std::function<void(const std::optional<Policy>&)>;

  // Each checks the action first.
  static HeldPolicy OfTableBucket(const Context& context, const Finder& finder, const access::Caller& caller,
                                  const BucketName& bucket, std::string_view action);
  static HeldPolicy OfTable(const Context& context, const Finder& finder, const access::Caller& caller,
                            const TableName& table, std::string_view action);
  // As at AWS, only the owner's account gets this far, whatever the policy says.
  static HeldPolicy OfObjectBucket(const Context& context, const access::Caller& caller, const std::string& bucket,
                                   std::string_view action);
  // That of the caller's account.
  static HeldPolicy OfGlueCatalog(const Context& context, const access::Caller& caller, const std::string& region,
                                  std::string_view action);

  const std::string& holder() const { return holder_; }

  // Fails with kNoSuchEntity.
  Policy Get() const;
  void Put(std::string_view document, const Precondition& precondition = {}) const;
  // Succeeds if there is none.
  void Delete(const Precondition& precondition = {}) const;

 private:
  HeldPolicy(const Context& context, std::string holder, db::Database::Work require_holder)
      : context_(context), holder_(std::move(holder)), require_holder_(std::move(require_holder)) {}

  void Change(const Precondition& precondition, const db::Database::Work& work) const;

  Context context_;
  std::string holder_;
  db::Database::Work require_holder_;  // So that no policy outlives its holder, and passes to a namesake.
};

}  // namespace firn::catalog
