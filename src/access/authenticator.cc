#include "access/authenticator.h"

#include "access/sessions/keyring.h"
#include "platform/base/digest.h"
#include "platform/base/encoding.h"
#include "platform/base/text.h"

namespace firn::access {
namespace {

std::string SealToken(std::string_view claims, const Key& key) {
  return fmt::format("{}.{}", claims, ToHex(HmacSha256("firn-token" + key.secret, claims)));
}

}  // namespace

Claimant Authenticator::BeginVerifying(aws::Signature signature) const {
  std::optional<Key> key = keyring_.Find(signature.access_key_id);
  if (!key) {
    Fail(Code::kUnknownKey, "the access key id {} is unknown here; `firn env` prints the server's key",
         Excerpt(signature.access_key_id));
  }
  aws::Verifier verifier(std::move(signature), key->secret);
  verifier.CheckTime(clock_.Now());
  return {std::move(verifier), std::move(key->holder)};
}

Caller Authenticator::FromSignature(const Claimant& claimant, const http::Request& request,
                                    std::string_view payload_hash) const {
  claimant.verifier.CheckRequest(request, payload_hash);
  Caller caller = claimant.unproven;
  caller.region = claimant.verifier.signature().region;
  return caller;
}

Caller Authenticator::FromSecret(const aws::Credentials& claimed) const {
  std::optional<Key> key = keyring_.Find(claimed.access_key_id);
  if (!key || !SecretsEqual(Sha256Hex(claimed.secret), Sha256Hex(key->secret))) {
    Fail(Code::kBadToken, "the client id and secret must be an access key id and its secret key");
  }
  return std::move(key->holder);
}

// A token reads EXPIRY.KEY_ID.SEAL.
Caller Authenticator::FromToken(std::string_view token) const {
  const std::string_view claims = token.substr(0, token.rfind('.'));
  const auto [expiry, key_id] = SplitOnce(claims, '.');
  std::optional<Key> key = keyring_.Find(key_id);
  if (!key || !SecretsEqual(token, SealToken(claims, *key))) {
    Fail(Code::kBadToken, "the bearer token is not valid; give the client a credential of the form KEY_ID:SECRET");
  }
  if (FromEpochMillis(ParseInteger(expiry).value_or(0)) <= clock_.Now()) {
    Fail(Code::kBadToken, "the bearer token has expired");
  }
  return std::move(key->holder);
}

BearerToken Authenticator::IssueToken(const Caller& caller) const {
  const std::string claims = fmt::format("{}.{}", EpochMillis(clock_.Now() + kTokenLifetime), caller.access_key_id);
  return {SealToken(claims, keyring_.Find(caller.access_key_id).value()), kTokenLifetime};
}

}  // namespace firn::access
