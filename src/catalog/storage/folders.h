#pragma once

#include <string>

#include "catalog/storage/bucket_resolver.h"

// A table in an ordinary bucket may come to name any file in its folder, and the server then reads or erases that file
// for it. So what counts is the right to all of the folder.
namespace firn::catalog {

// Checks s3:GetObject for kRead, or else s3:PutObject, on every key that the folder could hold. Returns the bucket's
// owner. Fails with kNoSuchBucket.
std::string CheckWholeFolder(const Context& context, const access::Caller& caller, const std::string& folder,
                             ObjectUse use);

// Before a table of that account is put there.
void CheckMayHoldTable(const Context& context, const access::Caller& caller, const std::string& folder,
                       const std::string& account);

}  // namespace firn::catalog
