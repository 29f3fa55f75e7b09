#include "access/iam/entities.h"
#include "access/iam/pass_role.h"
#include "access/iam/schema.h"
#include "access/vault.h"
#include "platform/db/migrate.h"
#include "support/backends.h"
#include "support/helpers.h"

namespace firn::access {
namespace {

TEST(Vault, OpensOnlyWhatItSealedForThatPurposeUnaltered) {
  const Vault vault(std::string(Vault::kKeyBytes, 'a'));
  const std::string sealed = vault.Seal("purpose", "secret");
  EXPECT_EQ(vault.Open("purpose", sealed), "secret");
  EXPECT_EQ(vault.Open("purpose", vault.Seal("purpose", "")), "");
  EXPECT_NE(vault.Seal("purpose", "secret"), sealed);
  EXPECT_FALSE(vault.Open("another", sealed));
  EXPECT_FALSE(Vault(std::string(Vault::kKeyBytes, 'b')).Open("purpose", sealed));
  for (size_t at = 0; at < sealed.size(); ++at) {
    std::string altered = sealed;
    altered[at] ^= 1;
    EXPECT_FALSE(vault.Open("purpose", altered));
    EXPECT_FALSE(vault.Open("purpose", sealed.substr(0, at)));
  }
  EXPECT_EQ(vault.Derive("ab", "c"), vault.Derive("ab", "c"));
  EXPECT_NE(vault.Derive("ab", "c"), vault.Derive("a", "bc"));
}

class PassingToReplication final : public Authorizer {
 public:
  Verdict Decide(const Caller& caller, std::string_view action, const Resource& /*resource*/) const override {
    const bool fits = action == "iam:PassRole" && caller.facts.at("iam:PassedToService").at(0) == "replication" &&
                      caller.facts.at("iam:AssociatedResourceArn").at(0) == "table";
    return {fits ? Decision::kAllowed : Decision::kImplicitDeny};
  }
};

TEST(PassRole, NeedsTheRightAndAnExistingRoleOfTheCallersAccount) {
  const testing::TempFolder folder;
  const auto database = testing::OpenDatabase(folder.path() + "/db");
  db::Migrate(*database, std::array{iam::kSchema});
  const iam::Entity role{iam::EntityKind::kRole, "AROA1", "123456789012", "/service/", "copier"};
  database->Write([&](db::Transaction& txn) { InsertEntity(txn, role); });
  const auto pass = [&](const std::string& account, const std::string& arn, std::string_view service) {
    iam::CheckPassRole(*database, PassingToReplication(), {.account = account}, arn, service, "table");
  };
  pass(role.account, role.Arn(), "replication");
  EXPECT_FAILS(pass(role.account, role.Arn(), "firehose"), kAccessDenied, "iam:PassRole");
  EXPECT_FAILS(pass("111111111111", role.Arn(), "replication"), kOtherAccount, "another account's");
  EXPECT_FAILS(pass(role.account, "arn:aws:iam::123456789012:role/copier", "replication"), kNoSuchEntity, "copier");
  EXPECT_FAILS(pass(role.account, "arn:aws:iam::123456789012:user/copier", "replication"), kInvalid, "role's ARN");
}

}  // namespace
}  // namespace firn::access
