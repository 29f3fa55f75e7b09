#include "platform/base/digest.h"

#include <aws/checksums/checksums.h>
#include <aws/checksums/crc.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <xxhash.h>

#include <mutex>

#include "platform/base/encoding.h"
#include "platform/base/error.h"

namespace firn {
namespace {

std::string ToBigEndian(uint64_t value, size_t width) {
  std::string bytes(width, '\0');
  for (size_t i = width; i-- > 0; value >>= 8) bytes[i] = static_cast<char>(value);
  return bytes;
}

uint64_t FromBigEndian(std::string_view bytes) {
  uint64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

void PrepareCrcs() {
  static std::once_flag once;
  std::call_once(once, [] { aws_checksums_library_init(aws_default_allocator()); });
}

template <typename Value, Value (*Extend)(const uint8_t*, size_t, Value)>
class CrcHasher final : public Hasher {
 public:
  CrcHasher() { PrepareCrcs(); }
  void Update(std::string_view bytes) override {
    crc_ = Extend(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), crc_);
  }
  std::string Finish() override { return ToBigEndian(crc_, sizeof(Value)); }

 private:
  Value crc_ = 0;
};

class OpenSslHasher final : public Hasher {
 public:
  explicit OpenSslHasher(const EVP_MD* kind) { FIRN_CHECK(EVP_DigestInit_ex(context_.get(), kind, nullptr) == 1); }
  void Update(std::string_view bytes) override { EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()); }
  std::string Finish() override {
    std::string digest(static_cast<size_t>(EVP_MD_CTX_get_size(context_.get())), '\0');
    FIRN_CHECK(EVP_DigestFinal_ex(context_.get(), reinterpret_cast<uint8_t*>(digest.data()), nullptr) == 1);
    return digest;
  }

 private:
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

class Xx64Hasher final : public Hasher {
 public:
  Xx64Hasher() { XXH64_reset(state_.get(), 0); }
  void Update(std::string_view bytes) override { XXH64_update(state_.get(), bytes.data(), bytes.size()); }
  std::string Finish() override { return ToBigEndian(XXH64_digest(state_.get()), 8); }

 private:
  std::unique_ptr<XXH64_state_t, XXH_errorcode (*)(XXH64_state_t*)> state_{XXH64_createState(), XXH64_freeState};
};

// XXH3's two widths share their state and differ in the last step.
class Xx3Hasher final : public Hasher {
 public:
  explicit Xx3Hasher(bool wide) : wide_(wide) { XXH3_64bits_reset(state_.get()); }
  void Update(std::string_view bytes) override { XXH3_64bits_update(state_.get(), bytes.data(), bytes.size()); }
  std::string Finish() override {
    if (!wide_) return ToBigEndian(XXH3_64bits_digest(state_.get()), 8);
    const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
    return ToBigEndian(hash.high64, 8) + ToBigEndian(hash.low64, 8);
  }

 private:
  bool wide_;
  std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state_{XXH3_createState(), XXH3_freeState};
};

// Looking an algorithm up costs more than hashing a short text, so the two common ones are looked up once.
const EVP_MD* Sha256Kind() {
  static const EVP_MD* const kind = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  return kind;
}

const EVP_MD* Md5Kind() {
  static const EVP_MD* const kind = EVP_MD_fetch(nullptr, "MD5", nullptr);
  return kind;
}

}  // namespace

std::unique_ptr<Hasher> Hasher::For(Algorithm algorithm) {
  switch (algorithm) {
    case Algorithm::kCrc32:
      return std::make_unique<CrcHasher<uint32_t, aws_checksums_crc32_ex>>();
    case Algorithm::kCrc32c:
      return std::make_unique<CrcHasher<uint32_t, aws_checksums_crc32c_ex>>();
    case Algorithm::kCrc64Nvme:
      return std::make_unique<CrcHasher<uint64_t, aws_checksums_crc64nvme_ex>>();
    case Algorithm::kMd5:
      return std::make_unique<OpenSslHasher>(Md5Kind());
    case Algorithm::kSha1:
      return std::make_unique<OpenSslHasher>(EVP_sha1());
    case Algorithm::kSha256:
      return std::make_unique<OpenSslHasher>(Sha256Kind());
    case Algorithm::kSha512:
      return std::make_unique<OpenSslHasher>(EVP_sha512());
    case Algorithm::kXxHash64:
      return std::make_unique<Xx64Hasher>();
    case Algorithm::kXxHash3:
    case Algorithm::kXxHash128:
      break;
  }
  return std::make_unique<Xx3Hasher>(algorithm == Algorithm::kXxHash128);
}

std::string Digest(Algorithm algorithm, std::string_view bytes) {
  const auto hasher = Hasher::For(algorithm);
  hasher->Update(bytes);
  return hasher->Finish();
}

std::string Sha256Hex(std::string_view bytes) { return ToHex(Digest(Algorithm::kSha256, bytes)); }

std::string HmacSha256(std::string_view key, std::string_view message) {
  std::string mac(32, '\0');
  FIRN_CHECK(EVP_Q_mac(nullptr, "HMAC", nullptr, "SHA256", nullptr, key.data(), key.size(),
                       reinterpret_cast<const uint8_t*>(message.data()), message.size(),
                       reinterpret_cast<uint8_t*>(mac.data()), mac.size(), nullptr) != nullptr);
  return mac;
}

bool IsCrc(Algorithm algorithm) {
  return algorithm == Algorithm::kCrc32 || algorithm == Algorithm::kCrc32c || algorithm == Algorithm::kCrc64Nvme;
}

std::string CombineCrcs(Algorithm algorithm, std::string_view first, std::string_view second, uint64_t second_bytes) {
  FIRN_CHECK(IsCrc(algorithm));
  PrepareCrcs();
  const uint64_t a = FromBigEndian(first);
  const uint64_t b = FromBigEndian(second);
  if (algorithm == Algorithm::kCrc64Nvme) return ToBigEndian(aws_checksums_crc64nvme_combine(a, b, second_bytes), 8);
  const auto combine = algorithm == Algorithm::kCrc32 ? aws_checksums_crc32_combine : aws_checksums_crc32c_combine;
  return ToBigEndian(combine(static_cast<uint32_t>(a), static_cast<uint32_t>(b), second_bytes), 4);
}

bool SecretsEqual(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace firn
