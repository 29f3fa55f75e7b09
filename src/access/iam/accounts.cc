#include "access/iam/accounts.h"

#include <algorithm>

#include "access/authenticator.h"
#include "access/iam/key_rows.h"
#include "access/iam/revision.h"
#include "access/identity.h"
#include "platform/aws/arn.h"
#include "platform/base/random.h"

namespace firn::access::iam {
namespace {

constexpr size_t kMaxAccounts = 10'000;

bool IsOperator(const Caller& caller) {
  return caller.arn == RootArn(std::string(kFirstAccount)) && !(caller.identity && caller.identity->session);
}

void CheckOperator(const Caller& caller, std::string_view action, std::string resource) {
  const Verdict verdict = IsOperator(caller)
                              ? Verdict{Decision::kAllowed}
                              : Verdict{Decision::kImplicitDeny, "because only the server's root key may"};
  Enforce(caller, action, {std::move(resource), std::string(kFirstAccount)}, verdict);
}

// A name cannot be taken for an id.
void CheckAccount(const Account& account) {
  const std::string& name = account.name;
  if (name.empty() || name.size() > 63 || !HasOnly(name, "abcdefghijklmnopqrstuvwxyz0123456789-") || name[0] < 'a') {
    Fail(Code::kInvalid, "\"{}\" is not an account's name: a lower-case letter, then up to 62 of those, digits and -",
         Excerpt(name));
  }
  if (!aws::IsAccountId(account.id)) Fail(Code::kInvalid, "\"{}\" is not an id of 12 digits", Excerpt(account.id));
}

RootKey IssueRootKey(db::Transaction& txn, const Directory& directory, const Account& account) {
  RootKey issued{account, NewCredentials()};
  InsertAccessKey(txn, directory.vault, issued.key, account.id, account.id, directory.clock.Now());
  RaiseRevision(txn);
  return issued;
}

}  // namespace

RootKey CreateAccount(const Directory& directory, const Caller& caller, const std::string& name,
                      const std::optional<std::string>& id) {
  const Account account{id.value_or(RandomText(1, "123456789") + RandomText(11, "0123456789")), name};
  CheckOperator(caller, "firn:CreateAccount", RootArn(account.id));
  CheckAccount(account);
  return directory.database.Write([&](db::Transaction& txn) {
    if (ListAccounts(txn).size() >= kMaxAccounts) Fail(Code::kQuotaExceeded, "there can be {} accounts", kMaxAccounts);
    InsertAccount(txn, account);
    return IssueRootKey(txn, directory, account);
  });
}

std::vector<Account> ListAccounts(const Directory& directory, const Caller& caller) {
  CheckOperator(caller, "firn:ListAccounts", "*");
  return directory.database.Read([](db::Transaction& txn) { return ListAccounts(txn); });
}

RootKey ResetAccountKey(const Directory& directory, const Caller& caller, std::string_view name_or_id) {
  const std::vector<Account> accounts = directory.database.Read([](db::Transaction& txn) { return ListAccounts(txn); });
  const auto found = std::ranges::find_if(
      accounts, [&](const Account& account) { return account.id == name_or_id || account.name == name_or_id; });
  const bool may_know = found != accounts.end() && IsOperator(caller);
  CheckOperator(caller, "firn:ResetAccountKey", may_know ? RootArn(found->id) : "*");
  if (found == accounts.end()) Fail(Code::kNoSuchEntity, "there is no account {}", Excerpt(name_or_id));
  CheckKeysAreStored(found->id);
  return directory.database.Write([&](db::Transaction& txn) {
    for (const AccessKey& key : AccessKeysOf(txn, found->id)) DeleteAccessKey(txn, key.id);
    return IssueRootKey(txn, directory, *found);
  });
}

void CheckKeysAreStored(std::string_view owner_id) {
  if (owner_id == kFirstAccount) {
    Fail(Code::kInvalid, "the first account's root has one key, which only the server's settings can change");
  }
}

}  // namespace firn::access::iam
