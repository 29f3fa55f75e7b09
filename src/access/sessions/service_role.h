#pragma once

#include <string_view>

#include "access/caller.h"
#include "platform/base/clock.h"
#include "platform/db/database.h"

namespace firn::access {

// The caller as whom one of Firn's services, such as "replication.s3tables.amazonaws.com", does one piece of work.
// `facts` are for the trust policy's conditions, such as aws:SourceArn. Fails with kAccessDenied, naming the absent
// role or the missing trust. Never called inside a transaction.
Caller AssumeForService(db::Database& database, const Clock& clock, std::string_view role_arn, std::string_view service,
                        const Facts& facts = {});

}  // namespace firn::access
