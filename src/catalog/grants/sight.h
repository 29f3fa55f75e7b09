#pragma once

#include <set>
#include <string>

#include "access/caller.h"
#include "catalog/names.h"
#include "catalog/paging.h"
#include "platform/db/database.h"

namespace firn::catalog::grants {

// The names that a caller's grants let them see: whatever they hold anything on, or in.
class Sight {
 public:
  // In the account and region of the bucket.
  Sight(db::Transaction& txn, const access::Caller& caller, const BucketName& lake);

  bool SeesAnything() const { return all_ || !names_.empty(); }
  // The name may lack its last parts.
  bool Sees(const TableName& name) const;

 private:
  bool all_;
  std::set<std::string> names_;  // Glue's ARNs.
};

// The page of those items which `keeps` accepts. Its token, which can be decoded, names one of them.
template <typename List, typename Keeps, typename KeyOf>
auto FilteredPage(const PageRequest& request, const List& list, const Keeps& keeps, const KeyOf& key_of) {
  decltype(list(request).items) kept;
  PageRequest next{.prefix = request.prefix, .token = request.token};
  while (kept.size() <= request.limit) {
    auto page = list(next);
    for (auto& item : page.items) {
      if (kept.size() <= request.limit && keeps(item)) kept.push_back(std::move(item));
    }
    if (!page.next_token) break;
    next.token = *page.next_token;
  }
  return MakePage(std::move(kept), request, key_of);
}

}  // namespace firn::catalog::grants
