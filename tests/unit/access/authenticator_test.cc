#include "access/authenticator.h"

#include "access/iam/entities.h"
#include "access/root_authorizer.h"
#include "access/sessions/service_role.h"
#include "access/sessions/sessions.h"
#include "access/sessions/vending.h"
#include "support/catalog_rig.h"

namespace firn::access {
namespace {

using std::chrono::hours;

class AuthenticatorTest : public ::testing::Test, protected testing::CatalogRig {
 protected:
  std::string MakeRole(const std::string& name, std::string_view principal, std::string_view more = "") {
    const iam::Entity role{
        .kind = iam::EntityKind::kRole,
        .id = iam::NewEntityId(iam::EntityKind::kRole),
        .account = std::string(kFirstAccount),
        .name = name,
        .trust_policy = fmt::format(
            R"({{"Version": "2012-10-17", "Statement": {{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {}{}}}}})",
            principal, more)};
    database.Write([&](db::Transaction& txn) { iam::InsertEntity(txn, role); });
    return role.Arn();
  }

  const Vault vault{std::string(Vault::kKeyBytes, 'k')};
  const Keyring keyring{{"KEY", "secret"}, database, vault, clock};
  const Authenticator authenticator{keyring, clock};
  const Caller owner = authenticator.FromSecret({"KEY", "secret"});
};

TEST_F(AuthenticatorTest, ATokenLastsItsLifetimeAndDiesWithItsKey) {
  const Keyring rotated({"KEY", "rotated"}, database, vault, clock);
  const std::string token = authenticator.IssueToken(owner).text;
  clock.Advance(kTokenLifetime - Millis(1));
  EXPECT_EQ(authenticator.FromToken(token).arn, "arn:aws:iam::123456789012:root");
  EXPECT_FAILS(Authenticator(rotated, clock).FromToken(token), kBadToken, "not valid");
  EXPECT_FAILS(authenticator.FromToken("9" + token), kBadToken, "not valid");
  clock.Advance(Millis(1));
  EXPECT_FAILS(authenticator.FromToken(token), kBadToken, "expired");
}

TEST_F(AuthenticatorTest, ASessionEndsOnTimeWithItsTokensAndVendedKeys) {
  const testing::WatchingAuthorizer lenient;
  const Key session = Sessions(database, lenient, keyring, clock)
                          .AssumeRole(owner, {MakeRole("job", R"({"AWS": "123456789012"})"), "night", hours(1)});
  clock.Advance(hours(1) - Millis(1));
  const std::string token = authenticator.IssueToken(session.holder).text;
  const Key vended = Vend(keyring, authenticator.FromToken(token), "s3://files", clock.Now(), hours(12));
  for (const Key& key : {session, vended}) EXPECT_EQ(keyring.Get(key.id(), key.session_token)->secret, key.secret);
  clock.Advance(Millis(1));
  for (const Key& key : {session, vended}) {
    EXPECT_FAILS(keyring.Get(key.id(), key.session_token), kExpiredToken, "expired");
  }
  EXPECT_FAILS(authenticator.FromToken(token), kBadToken, "expired");
}

TEST_F(AuthenticatorTest, AServiceActsOnlyAsARoleThatTrustsIt) {
  const std::string role = MakeRole("copier", R"({"Service": "replication.s3tables.amazonaws.com"})",
                                    R"(, "Condition": {"StringEquals": {"aws:SourceAccount": "123456789012"}})");
  const Facts facts = {{"aws:SourceAccount", {"123456789012"}}};
  const std::string_view service = "replication.s3tables.amazonaws.com";
  const Caller caller = AssumeForService(database, clock, role, service, facts);
  EXPECT_EQ(caller.arn, "arn:aws:sts::123456789012:assumed-role/copier/replication");
  EXPECT_EQ(caller.identity->arn, role);
  EXPECT_FAILS(AssumeForService(database, clock, role, service), kAccessDenied, "trust policy");
  EXPECT_FAILS(AssumeForService(database, clock, role, "firehose.amazonaws.com", facts), kAccessDenied, "firehose");
  EXPECT_FAILS(AssumeForService(database, clock, role + "2", service, facts), kAccessDenied, "does not exist");
}

TEST(RootAuthorizer, ADenialNamesTheCallerTheActionAndTheResource) {
  const Caller root{.account = "111111111111", .arn = RootArn("111111111111")};
  EXPECT_FAILS(RootAuthorizer().Check(root, "s3:GetObject", {"arn:aws:s3:::b/k", "222222222222"}), kOtherAccount,
               "111111111111:root is not authorized to perform: s3:GetObject on resource: arn:aws:s3:::b/k");
}

}  // namespace
}  // namespace firn::access
