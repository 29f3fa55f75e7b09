#include "access/authenticator.h"

#include "access/root_authorizer.h"
#include "access/sessions/keyring.h"
#include "support/helpers.h"

namespace firn::access {
namespace {

TEST(Authenticator, ATokenLastsItsLifetimeAndDiesWithItsKey) {
  testing::ManualClock clock;
  const Keyring keyring({"KEY", "secret"}, clock);
  const Keyring rotated({"KEY", "rotated"}, clock);
  const Authenticator authenticator(keyring, clock);
  const std::string token = authenticator.IssueToken(authenticator.FromSecret({"KEY", "secret"})).text;
  clock.Advance(kTokenLifetime - Millis(1));
  EXPECT_EQ(authenticator.FromToken(token).arn, "arn:aws:iam::123456789012:root");
  EXPECT_FAILS(Authenticator(rotated, clock).FromToken(token), kBadToken, "not valid");
  EXPECT_FAILS(authenticator.FromToken("9" + token), kBadToken, "not valid");
  clock.Advance(Millis(1));
  EXPECT_FAILS(authenticator.FromToken(token), kBadToken, "expired");
}

TEST(RootAuthorizer, ADenialNamesTheCallerTheActionAndTheResource) {
  const Caller root{.account = "111111111111", .arn = RootArn("111111111111")};
  EXPECT_FAILS(RootAuthorizer().Check(root, "s3:GetObject", {"arn:aws:s3:::b/k", "222222222222"}), kOtherAccount,
               "111111111111:root is not authorized to perform: s3:GetObject on resource: arn:aws:s3:::b/k");
}

}  // namespace
}  // namespace firn::access
