#include "access/sessions/oidc/key_set.h"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>

#include <algorithm>

#include "access/sessions/base64url.h"
#include "platform/base/error.h"
#include "platform/base/json.h"

namespace firn::access::oidc {
namespace {

constexpr int kMinRsaBits = 2048;
constexpr size_t kCoordinateBytes = 32;  // On the curve P-256.

template <typename T>
std::unique_ptr<T, void (*)(T*)> Own(T* pointer, void (*release)(T*)) {
  FIRN_CHECK(pointer != nullptr);
  return {pointer, release};
}

const uint8_t* BytesOf(std::string_view text) { return reinterpret_cast<const uint8_t*>(text.data()); }

BIGNUM* NewNumber(std::string_view bytes) { return BN_bin2bn(BytesOf(bytes), static_cast<int>(bytes.size()), nullptr); }

std::string Decoded(const Json& key, std::string_view member) {
  return FromBase64Url(key.GetOr<std::string_view>(member)).value_or("");
}

// Null if the parameters make no key.
std::shared_ptr<EVP_PKEY> BuildKey(const char* type, OSSL_PARAM_BLD* builder) {
  const auto parameters = Own(OSSL_PARAM_BLD_to_param(builder), OSSL_PARAM_free);
  const auto context = Own(EVP_PKEY_CTX_new_from_name(nullptr, type, nullptr), EVP_PKEY_CTX_free);
  EVP_PKEY* key = nullptr;
  if (EVP_PKEY_fromdata_init(context.get()) != 1 ||
      EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, parameters.get()) != 1) {
    ERR_clear_error();
    return nullptr;
  }
  return {key, EVP_PKEY_free};
}

std::shared_ptr<EVP_PKEY> ReadRsaKey(const Json& json) {
  const auto modulus = Own(NewNumber(Decoded(json, "n")), BN_free);
  const auto exponent = Own(NewNumber(Decoded(json, "e")), BN_free);
  if (BN_num_bits(modulus.get()) < kMinRsaBits || BN_num_bits(exponent.get()) < 2) return nullptr;
  const auto builder = Own(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
  return BuildKey("RSA", builder.get());
}

std::shared_ptr<EVP_PKEY> ReadCurveKey(const Json& json) {
  if (json.GetOr<std::string_view>("crv") != "P-256") return nullptr;
  const std::string point = "\x04" + Decoded(json, "x") + Decoded(json, "y");  // Uncompressed.
  const auto builder = Own(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  OSSL_PARAM_BLD_push_utf8_string(builder.get(), OSSL_PKEY_PARAM_GROUP_NAME, "P-256", 0);
  OSSL_PARAM_BLD_push_octet_string(builder.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(), point.size());
  return BuildKey("EC", builder.get());
}

// A token has the two numbers side by side, where OpenSSL wants DER.
std::string CurveSignatureAsDer(std::string_view signature) {
  if (signature.size() != 2 * kCoordinateBytes) return "";
  const auto pair = Own(ECDSA_SIG_new(), ECDSA_SIG_free);
  ECDSA_SIG_set0(pair.get(), NewNumber(signature.substr(0, kCoordinateBytes)),
                 NewNumber(signature.substr(kCoordinateBytes)));
  std::string der(static_cast<size_t>(i2d_ECDSA_SIG(pair.get(), nullptr)), '\0');
  auto* end = reinterpret_cast<uint8_t*>(der.data());
  i2d_ECDSA_SIG(pair.get(), &end);
  return der;
}

bool VerifiesSha256(EVP_PKEY* key, std::string_view message, std::string_view signature) {
  const auto context = Own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  const bool valid =
      EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, key) == 1 &&
      EVP_DigestVerify(context.get(), BytesOf(signature), signature.size(), BytesOf(message), message.size()) == 1;
  ERR_clear_error();
  return valid;
}

}  // namespace

KeySet KeySet::Parse(std::string_view text) {
  const JsonDocument document(text);
  KeySet set;
  for (const Json& json : document.root().At("keys").Items()) {
    const auto type = json.GetOr<std::string_view>("kty");
    if ((type != "RSA" && type != "EC") || json.GetOr<std::string_view>("use", "sig") != "sig") continue;
    const std::string_view algorithm = type == "RSA" ? "RS256" : "ES256";
    if (json.GetOr<std::string_view>("alg", algorithm) != algorithm) continue;
    std::shared_ptr<EVP_PKEY> key = type == "RSA" ? ReadRsaKey(json) : ReadCurveKey(json);
    if (key) set.keys_.push_back({json.GetOr<std::string>("kid"), algorithm, std::move(key)});
  }
  if (set.keys_.empty()) Fail(Code::kInvalid, "it has no key for RS256 (of {} bits or more) or ES256", kMinRsaBits);
  return set;
}

bool KeySet::Verifies(std::string_view algorithm, std::string_view key_id, std::string_view message,
                      std::string_view signature) const {
  const std::string encoded = algorithm == "ES256" ? CurveSignatureAsDer(signature) : std::string(signature);
  return std::ranges::any_of(keys_, [&](const PublicKey& one) {
    return one.algorithm == algorithm && (key_id.empty() || one.id == key_id) &&
           VerifiesSha256(one.key.get(), message, encoded);
  });
}

}  // namespace firn::access::oidc
