#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "platform/db/database.h"

namespace firn::access::iam {

struct Account {
  std::string id;
  std::string name;
};

// The first account always exists, and none is ever removed.
bool AccountExists(db::Transaction& txn, std::string_view id);

// In the order of their ids.
std::vector<Account> ListAccounts(db::Transaction& txn);

// Fails with kAlreadyExists if the id or the name is taken.
void InsertAccount(db::Transaction& txn, const Account& account);

}  // namespace firn::access::iam
