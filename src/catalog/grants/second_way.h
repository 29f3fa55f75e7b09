#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "catalog/context.h"
#include "catalog/grants/sight.h"
#include "catalog/state/table_rows.h"

// Lake Formation is a second way in. What IAM denies only implicitly, a grant allows to a principal that IAM allows the
// matching action of Glue, and lakeformation:GetDataAccess.
namespace firn::catalog::grants {

// Stands in for the context's authorizer during one check, on one thread. It allows the actions of S3 and S3 Tables
// that IAM leaves open, if `opens` says so.
class SecondWay final : public access::Authorizer {
 public:
  SecondWay(const Context& context, std::function<bool()> opens) : first_(context), opens_(std::move(opens)) {}

  access::Verdict Decide(const access::Caller& caller, std::string_view action,
                         const access::Resource& resource) const override;

  Context context() const { return {first_.database, first_.store, *this, first_.clock}; }
  // Whether IAM has left any action open; or that of reading a table's files.
  bool needed() const { return needed_; }
  bool needed_to_read() const { return needed_to_read_; }

 private:
  Context first_;
  std::function<bool()> opens_;
  mutable bool needed_ = false;
  mutable bool needed_to_read_ = false;
};

// What Lake Formation's actions are checked on, in the account and region of the bucket.
access::Resource LakeResource(const BucketName& lake);

// Whether IAM lets the caller use grants for that action of Glue.
bool MayUseGrants(const Context& context, const access::Caller& caller, std::string_view glue_action,
                  const TableName& name);

// Checks the action of a listing as Finder does. If that took grants, the listing must show only what they see.
std::optional<Sight> AuthorizeListing(const Context& context, const access::Caller& caller, const TableName& name,
                                      std::string_view action);

// For a rename into another database, whose wildcard grants would then cover the table. Where only a grant allows the
// rename, it takes the right to commit to the table, and to create one there.
void CheckMove(const Context& context, const access::Caller& caller, const TableRecord& table, const TableName& to);

}  // namespace firn::catalog::grants
