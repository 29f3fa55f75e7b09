#include "access/iam/account_rows.h"

#include "platform/base/error.h"

namespace firn::access::iam {

bool AccountExists(db::Transaction& txn, std::string_view id) {
  return txn.QueryOne("SELECT 1 FROM accounts WHERE id = $1", {id}).has_value();
}

std::vector<Account> ListAccounts(db::Transaction& txn) {
  std::vector<Account> accounts;
  for (db::Row& row : txn.Query("SELECT id, name FROM accounts ORDER BY id")) {
    accounts.push_back({row.Text(), row.Text()});
  }
  return accounts;
}

void InsertAccount(db::Transaction& txn, const Account& account) {
  if (txn.Execute("INSERT INTO accounts VALUES ($1, $2) ON CONFLICT DO NOTHING", {account.id, account.name}) == 0) {
    Fail(Code::kAlreadyExists, "the account {} already exists",
         AccountExists(txn, account.id) ? account.id : account.name);
  }
}

}  // namespace firn::access::iam
