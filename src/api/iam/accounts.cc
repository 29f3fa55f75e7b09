// Firn's own operations, which `firn account` calls.

#include "access/iam/accounts.h"

#include <array>

#include "api/iam/operations.h"

namespace firn::api::iam {
namespace {

using access::iam::Account;

aws::XmlWriter& WriteAccount(aws::XmlWriter& out, const Account& account) {
  return out.Add("AccountId", account.id).Add("AccountName", account.name);
}

void WriteRootKey(aws::XmlWriter& out, const access::iam::RootKey& root) {
  WriteAccount(out, root.account).Add("AccessKeyId", root.key.access_key_id).Add("SecretAccessKey", root.key.secret);
}

void Create(const Call& call, aws::XmlWriter& out) {
  WriteRootKey(out, CreateAccount(call.directory, call.caller, call.form.Get("AccountName"),
                                  call.form.Find("AccountId", 12, 12)));
}

void List(const Call& call, aws::XmlWriter& out) {
  out.Begin("Accounts");
  for (const Account& account : ListAccounts(call.directory, call.caller)) {
    WriteAccount(out.Begin("member"), account).End();
  }
  out.End();
}

void ResetKey(const Call& call, aws::XmlWriter& out) {
  WriteRootKey(out, ResetAccountKey(call.directory, call.caller, call.form.Get("Account")));
}

constexpr auto kOperations = std::to_array<Operation>({
    {"CreateAccount", "AccountName AccountId", Create},
    {"ListAccounts", "", List},
    {"ResetAccountKey", "Account", ResetKey},
});

}  // namespace

std::span<const Operation> AccountOperations() { return kOperations; }

}  // namespace firn::api::iam
