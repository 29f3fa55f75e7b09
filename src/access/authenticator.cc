#include "access/authenticator.h"

#include "access/authorizer.h"
#include "platform/base/digest.h"
#include "platform/base/encoding.h"
#include "platform/base/text.h"

namespace firn::access {

aws::Verifier Authenticator::BeginVerifying(aws::Signature signature) const {
  if (signature.access_key_id != root_.access_key_id) {
    Fail(Code::kUnknownKey, "the access key id {} is unknown here; `firn env` prints the server's key",
         Excerpt(signature.access_key_id));
  }
  aws::Verifier verifier(std::move(signature), root_.secret);
  verifier.CheckTime(clock_.Now());
  return verifier;
}

Caller Authenticator::FromSignature(const aws::Verifier& verifier, const http::Request& request,
                                    std::string_view payload_hash) const {
  verifier.CheckRequest(request, payload_hash);
  Caller caller = Root();
  caller.region = verifier.signature().region;
  return caller;
}

Caller Authenticator::FromSecret(const aws::Credentials& claimed) const {
  if (claimed.access_key_id != root_.access_key_id ||
      !SecretsEqual(Sha256Hex(claimed.secret), Sha256Hex(root_.secret))) {
    Fail(Code::kBadToken, "the client id and secret must be an access key id and its secret key");
  }
  return Root();
}

// A token reads EXPIRY.KEY_ID.SEAL.
Caller Authenticator::FromToken(std::string_view token) const {
  if (!SecretsEqual(token, SealToken(token.substr(0, token.rfind('.'))))) {
    Fail(Code::kBadToken, "the bearer token is not valid; give the client a credential of the form KEY_ID:SECRET");
  }
  if (FromEpochMillis(ParseInteger(SplitOnce(token, '.').first).value_or(0)) <= clock_.Now()) {
    Fail(Code::kBadToken, "the bearer token has expired");
  }
  return Root();
}

std::string Authenticator::IssueToken(const Caller& caller) const {
  return SealToken(fmt::format("{}.{}", EpochMillis(clock_.Now() + kTokenLifetime), caller.access_key_id));
}

Caller Authenticator::Root() const {
  const std::string account(kFirstAccount);
  return {.account = account, .arn = RootArn(account), .access_key_id = root_.access_key_id};
}

std::string Authenticator::SealToken(std::string_view claims) const {
  return fmt::format("{}.{}", claims, ToHex(HmacSha256("firn-token" + root_.secret, claims)));
}

}  // namespace firn::access
