#include "platform/aws/payload.h"

#include "platform/base/encoding.h"
#include "platform/base/text.h"

namespace firn::aws {
namespace {

constexpr std::string_view kUnsigned = "UNSIGNED-PAYLOAD";
constexpr std::string_view kUnsignedChunks = "STREAMING-UNSIGNED-PAYLOAD-TRAILER";
constexpr std::string_view kSignedChunks = "STREAMING-AWS4-HMAC-SHA256-PAYLOAD";
constexpr std::string_view kSignedChunksAndTrailer = "STREAMING-AWS4-HMAC-SHA256-PAYLOAD-TRAILER";

}  // namespace

std::string_view ClaimedPayloadHash(const http::Request& request, const Signature& signature) {
  if (signature.expires_after) return kUnsigned;
  if (const auto hash = request.headers.Find("x-amz-content-sha256")) return *hash;
  Fail(Code::kInvalid, "an S3 request needs the header x-amz-content-sha256");
}

Payload::Payload(const http::Request& request, Verifier& verifier, ChecksumScope scope, Algorithm wanted)
    : verifier_(verifier), content_(request.body), declared_size_(request.content_length), checksum_{wanted} {
  const std::string_view form = request.headers.Find("x-amz-content-sha256").value_or(kUnsigned);
  if (form == kUnsignedChunks || form == kSignedChunks || form == kSignedChunksAndTrailer) {
    BeginChunks(request, form);
  } else if (request.headers.Get("content-encoding").find("aws-chunked") != std::string_view::npos) {
    Fail(Code::kInvalid, "an aws-chunked body needs a STREAMING- form in x-amz-content-sha256");
  } else if (form != kUnsigned) {
    claimed_sha256_ = FromHex(form).value_or("");
    if (claimed_sha256_.size() != 32) Fail(Code::kInvalid, "x-amz-content-sha256 cannot be \"{}\"", Excerpt(form));
    sha256_ = Hasher::For(Algorithm::kSha256);
  }

  if (scope == ChecksumScope::kBody) claimed_checksum_ = Checksum::In(request.headers);
  if (claimed_checksum_) checksum_.algorithm = claimed_checksum_->algorithm;
  if (std::string_view trailer = request.headers.Get("x-amz-trailer"); !trailer.empty()) {
    if (claimed_checksum_ || !ConsumePrefix(trailer, "x-amz-checksum-")) {
      Fail(Code::kInvalid, "x-amz-trailer must name the request's only checksum");
    }
    checksum_.algorithm = ParseAlgorithm(trailer);
    trailer_promised_ = true;
  }
  checksummer_ = Hasher::For(checksum_.algorithm);
}

void Payload::BeginChunks(const http::Request& request, std::string_view form) {
  declared_size_.reset();
  if (const auto length = request.headers.Find("x-amz-decoded-content-length")) {
    declared_size_ = ParseInteger<uint64_t>(*length);
    if (!declared_size_) Fail(Code::kInvalid, "x-amz-decoded-content-length must be a number");
  }
  http::ChunkSource::Observer observer;
  signed_chunks_ = form != kUnsignedChunks;
  if (signed_chunks_) {
    sha256_ = Hasher::For(Algorithm::kSha256);
    observer.on_data = [this](std::string_view bytes) { sha256_->Update(bytes); };
    observer.on_chunk_end = [this](std::string_view extension) {
      ConsumePrefix(extension, "chunk-signature=");
      verifier_.CheckChunk(ToHex(std::exchange(sha256_, Hasher::For(Algorithm::kSha256))->Finish()), extension);
    };
  }
  content_ = &chunks_.emplace(framed_.emplace(*request.body), std::move(observer));
}

size_t Payload::Read(std::span<char> into) {
  if (verified_) return 0;
  const size_t count = content_->Read(into);
  size_ += count;
  if (declared_size_ && (size_ > *declared_size_ || (count == 0 && size_ < *declared_size_))) {
    Fail(Code::kIncompleteBody, "the body does not have its declared length of {} bytes", *declared_size_);
  }
  checksummer_->Update({into.data(), count});
  if (!claimed_sha256_.empty()) sha256_->Update({into.data(), count});
  if (count == 0) Verify();
  return count;
}

// Clients differ in the blank lines around the trailer, so it is read to the end of the body.
void Payload::ReadTrailer() {
  http::Fields fields;
  std::string signed_text;
  std::string signature;
  const std::string text = ReadAll(*framed_, http::kMaxFramingLineBytes);
  for (const std::string_view line : Split(text, '\n')) {
    if (Trim(line).empty()) continue;
    const auto [name, value] = SplitOnce(Trim(line), ':');
    if (name == "x-amz-trailer-signature") {
      signature = Trim(value);
    } else {
      fields.Add(AsciiLower(name), std::string(Trim(value)));
      signed_text += fmt::format("{}:{}\n", AsciiLower(name), Trim(value));
    }
  }
  if (signed_text.empty()) return;
  if (signed_chunks_) verifier_.CheckTrailer(Sha256Hex(signed_text), signature);
  if (!trailer_promised_) Fail(Code::kInvalid, "the body has a trailer that x-amz-trailer does not announce");
  claimed_checksum_ = Checksum::In(fields);
}

void Payload::Verify() {
  if (framed_) ReadTrailer();
  if (trailer_promised_ && (!claimed_checksum_ || claimed_checksum_->algorithm != checksum_.algorithm)) {
    Fail(Code::kIncompleteBody, "the body lacks its trailer {}", ChecksumHeader(checksum_.algorithm));
  }
  if (!claimed_sha256_.empty() && sha256_->Finish() != claimed_sha256_) {
    Fail(Code::kBadPayloadHash, "the body does not match x-amz-content-sha256");
  }
  checksum_.digest = checksummer_->Finish();
  if (claimed_checksum_) CheckDigest(checksum_.algorithm, claimed_checksum_->digest, checksum_.digest);
  verified_ = true;
}

}  // namespace firn::aws
