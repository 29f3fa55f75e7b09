#pragma once

#include <string_view>

#include "access/policy/evaluate.h"
#include "platform/base/clock.h"
#include "platform/db/database.h"

namespace firn::access::policy {

// The tags of a resource that IAM does not keep itself.
using TagReader = StringMap (*)(db::Transaction& txn, std::string_view arn);

// The condition keys of one check: the caller's and the resource's facts, then AWS's global keys. A caller that is
// nobody yet has no keys of a principal. The lookup refers to the arguments, and reads the database only for tags.
KeyLookup KeysOf(db::Database& database, const Clock& clock, const Caller& caller, const Resource& resource,
                 TagReader read_tags = nullptr);

// It refers to the caller.
Requester RequesterOf(const Caller& caller);

// A copy of the caller whose request sets these tags, or removes those with these keys.
Caller SettingTags(Caller caller, const StringMap& tags);
Caller RemovingTags(Caller caller, const std::vector<std::string>& keys);

}  // namespace firn::access::policy
