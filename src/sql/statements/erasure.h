#pragma once

#include "sql/statements/context.h"

// What VACUUM does beyond expiry and removal, so that a deleted row is really gone.
namespace firn::sql::statements {

// The current manifests still list the files that the last commits removed, with their partition values and, from
// other writers, their bounds. Where that happened before `before`, this commits manifests without them.
void ForgetRemovedFiles(const Context& context, const catalog::TableRecord& record, Instant before);

// Such as "the tag audit". Empty if nothing that Firn knows of can hold a row that the table no longer has.
std::vector<std::string> HoldersOfOldRows(const Context& context, const catalog::TableRecord& record);

}  // namespace firn::sql::statements
