#include "access/authenticator.h"

#include <algorithm>

#include "access/sessions/keyring.h"
#include "platform/base/digest.h"
#include "platform/base/encoding.h"
#include "platform/base/text.h"

namespace firn::access {
namespace {

// A token reads EXPIRY.KEY_ID.SEAL, or EXPIRY.KEY_ID~SESSION_TOKEN.SEAL.
std::string SealToken(std::string_view claims, const Key& key) {
  return fmt::format("{}.{}", claims, ToHex(HmacSha256("firn-token" + key.secret, claims)));
}

// Null for a key that is not in force.
std::shared_ptr<const Key> FindKey(const Keyring& keyring, std::string_view id, std::string_view session_token) {
  try {
    return keyring.Get(id, session_token);
  } catch (const Error& error) {
    if (error.code() == Code::kUnknownKey) return nullptr;
    if (error.code() == Code::kExpiredToken) Fail(Code::kBadToken, "the session has expired");
    throw;
  }
}

Caller HolderOutsideS3(const Key& key) {
  if (key.holder.identity->warehouse) Fail(Code::kBadToken, "a vended key works only with S3");
  return key.holder;
}

}  // namespace

Claimant Authenticator::BeginVerifying(aws::Signature signature) const {
  const std::shared_ptr<const Key> key = keyring_.Get(signature.access_key_id, signature.session_token);
  aws::Verifier verifier(std::move(signature), key->secret);
  verifier.CheckTime(clock_.Now());
  return {std::move(verifier), key->holder};
}

Caller Authenticator::FromSignature(const Claimant& claimant, const http::Request& request,
                                    std::string_view payload_hash) const {
  claimant.verifier.CheckRequest(request, payload_hash);
  const aws::Signature& signature = claimant.verifier.signature();
  Caller caller = claimant.unproven;
  if (caller.identity->warehouse && signature.service != "s3") {
    Fail(Code::kAccessDenied, "User: {} is not authorized to call {} with a vended key, which works only with S3",
         caller.arn, Excerpt(signature.service));
  }
  caller.region = signature.region;
  return caller;
}

Caller Authenticator::FromSecret(const aws::Credentials& claimed) const {
  const auto [secret, session_token] = SplitOnce(claimed.secret, ':');
  const std::shared_ptr<const Key> key = FindKey(keyring_, claimed.access_key_id, session_token);
  // A root key's secret may have a colon of its own.
  if (!key || !SecretsEqual(Sha256Hex(key->session_token.empty() ? claimed.secret : secret), Sha256Hex(key->secret))) {
    Fail(Code::kBadToken, "the client id and secret must be an active access key's id and its secret key");
  }
  return HolderOutsideS3(*key);
}

Caller Authenticator::FromToken(std::string_view token) const {
  const std::string_view claims = token.substr(0, token.rfind('.'));
  const auto [expiry, key_name] = SplitOnce(claims, '.');
  const auto [key_id, session_token] = SplitOnce(key_name, '~');
  const std::shared_ptr<const Key> key = FindKey(keyring_, key_id, session_token);
  if (!key || !SecretsEqual(token, SealToken(claims, *key))) {
    Fail(Code::kBadToken, "the bearer token is not valid; give the client a credential of the form KEY_ID:SECRET");
  }
  if (FromEpochMillis(ParseInteger(expiry).value_or(0)) <= clock_.Now()) {
    Fail(Code::kBadToken, "the bearer token has expired");
  }
  return HolderOutsideS3(*key);
}

BearerToken Authenticator::IssueToken(const Caller& caller) const {
  const Key key = keyring_.KeyOf(caller);
  const Instant now = clock_.Now();
  Instant end = now + kTokenLifetime;
  std::string key_name = key.id();
  if (!key.session_token.empty()) {
    end = std::min(end, key.expires_at());
    key_name += "~" + key.session_token;
  }
  return {SealToken(fmt::format("{}.{}", EpochMillis(end), key_name), key),
          std::chrono::floor<std::chrono::seconds>(end - now)};
}

}  // namespace firn::access
