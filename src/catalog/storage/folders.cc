#include "catalog/storage/folders.h"

#include "catalog/warehouse.h"

namespace firn::catalog {

std::string CheckWholeFolder(const Context& context, const access::Caller& caller, const std::string& folder,
                             ObjectUse use) {
  access::Caller asking = caller;
  asking.facts["firn:WholeFolder"] = {"true"};
  return BucketResolver(context).Resolve(asking, ParseLocation(folder + "/*"), use).account;
}

void CheckMayHoldTable(const Context& context, const access::Caller& caller, const std::string& folder,
                       const std::string& account) {
  try {
    CheckWholeFolder(context, caller, folder, ObjectUse::kRead);
    // Maintenance would go on working there after the bucket's owner had withdrawn the right.
    if (CheckWholeFolder(context, caller, folder, ObjectUse::kWrite) != account) {
      Fail(Code::kInvalid, "cannot put a table of the account {} at {}, which is another account's", account, folder);
    }
  } catch (const Error& error) {
    if (error.code() != Code::kNoSuchBucket) throw;
    throw error.Within("cannot put a table at " + folder, Code::kInvalid);
  }
}

}  // namespace firn::catalog
