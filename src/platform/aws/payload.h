#pragma once

#include <memory>
#include <optional>
#include <string>

#include "platform/aws/checksum.h"
#include "platform/aws/sigv4.h"
#include "platform/http/chunks.h"

namespace firn::aws {

// What an S3 request's signature covers in place of its body.
std::string_view ClaimedPayloadHash(const http::Request& request, const Signature& signature);

// The content of an S3 request, with any aws-chunked framing removed. Its length, hash, signatures and checksum are
// verified as it passes, so it can be trusted only once Read has returned 0.
class Payload final : public Source {
 public:
  // What the x-amz-checksum- headers describe. In CompleteMultipartUpload it is the object, not the body.
  enum class ChecksumScope { kBody, kElsewhere };

  // `wanted` is computed when the client names no algorithm.
  Payload(const http::Request& request, Verifier& verifier, ChecksumScope scope = ChecksumScope::kBody,
          Algorithm wanted = Algorithm::kCrc64Nvme);

  size_t Read(std::span<char> into) override;

  std::optional<uint64_t> declared_size() const { return declared_size_; }
  // Its digest is set at the end.
  const Checksum& checksum() const { return checksum_; }

 private:
  void BeginChunks(const http::Request& request, std::string_view form);
  void ReadTrailer();
  void Verify();

  Verifier& verifier_;
  Source* content_;
  std::optional<http::BufferedSource> framed_;
  std::optional<http::ChunkSource> chunks_;
  bool signed_chunks_ = false;
  bool trailer_promised_ = false;

  std::optional<uint64_t> declared_size_;
  uint64_t size_ = 0;
  std::string claimed_sha256_;
  std::unique_ptr<Hasher> sha256_;  // Of the whole body, or of the current signed chunk.
  std::optional<Checksum> claimed_checksum_;
  Checksum checksum_;
  std::unique_ptr<Hasher> checksummer_;
  bool verified_ = false;
};

}  // namespace firn::aws
