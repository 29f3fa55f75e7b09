#include "access/vault.h"

#include <openssl/evp.h>

#include <memory>

#include "platform/base/digest.h"
#include "platform/base/error.h"
#include "platform/base/random.h"

// A sealed value is SALT, CIPHERTEXT, TAG. The salt picks a key that is used once, so the nonce can be fixed.
namespace firn::access {
namespace {

constexpr size_t kSaltBytes = 24;
constexpr size_t kTagBytes = 16;
constexpr unsigned char kNonce[12] = {};

const unsigned char* Bytes(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }

// Encrypting fills in the tag. Decrypting gives nothing unless the tag fits.
std::optional<std::string> RunGcm(bool encrypt, const std::string& key, std::string_view input, std::string& tag) {
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> owner(EVP_CIPHER_CTX_new(),
                                                                              EVP_CIPHER_CTX_free);
  EVP_CIPHER_CTX* cipher = owner.get();
  std::string output(input.size(), '\0');
  auto* into = reinterpret_cast<unsigned char*>(output.data());
  int written = 0;
  FIRN_CHECK(cipher != nullptr);
  FIRN_CHECK(EVP_CipherInit_ex(cipher, EVP_aes_256_gcm(), nullptr, Bytes(key), kNonce, encrypt ? 1 : 0) == 1);
  FIRN_CHECK(EVP_CipherUpdate(cipher, into, &written, Bytes(input), static_cast<int>(input.size())) == 1);
  if (!encrypt) FIRN_CHECK(EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_SET_TAG, kTagBytes, tag.data()) == 1);
  if (EVP_CipherFinal_ex(cipher, into + written, &written) != 1) return std::nullopt;
  if (encrypt) FIRN_CHECK(EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_GET_TAG, kTagBytes, tag.data()) == 1);
  return output;
}

std::string Subkey(std::string_view master_key, std::string_view use, std::string_view purpose,
                   std::string_view subject) {
  return HmacSha256(master_key, fmt::format("{} {}:{}{}", use, purpose.size(), purpose, subject));
}

}  // namespace

Vault::Vault(std::string master_key) : master_key_(std::move(master_key)) {
  FIRN_CHECK(master_key_.size() == kKeyBytes);
}

std::string Vault::Seal(std::string_view purpose, std::string_view plain) const {
  const std::string salt = RandomBytes(kSaltBytes);
  std::string tag(kTagBytes, '\0');
  const std::string hidden = RunGcm(true, Subkey(master_key_, "seal", purpose, salt), plain, tag).value();
  return salt + hidden + tag;
}

std::optional<std::string> Vault::Open(std::string_view purpose, std::string_view sealed) const {
  if (sealed.size() < kSaltBytes + kTagBytes) return std::nullopt;
  std::string tag(sealed.substr(sealed.size() - kTagBytes));
  return RunGcm(false, Subkey(master_key_, "seal", purpose, sealed.substr(0, kSaltBytes)),
                sealed.substr(kSaltBytes, sealed.size() - kSaltBytes - kTagBytes), tag);
}

std::string Vault::Derive(std::string_view purpose, std::string_view subject) const {
  return Subkey(master_key_, "derive", purpose, subject);
}

}  // namespace firn::access
