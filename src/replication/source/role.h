#pragma once

#include "catalog/catalog.h"
#include "replication/rule.h"
#include "replication/source/link_rows.h"

// The rule's role, as whom a link works. Each fails with kAccessDenied, naming what is missing.
namespace firn::replication {

// Assumes it, and checks that it may read the table.
access::Caller AssumeRole(const catalog::Catalog& catalog, const Rule& rule, const catalog::TableRecord& table);

// Another server cannot see the role, so what the role's own policies say of the destination is checked here.
void CheckRoleForPeer(const access::Authorizer& authorizer, const access::Caller& role, const Link& link,
                      const catalog::TableName& replica);

}  // namespace firn::replication
