#include "platform/objects/s3/remote.h"

#include <algorithm>
#include <thread>

#include "platform/base/encoding.h"
#include "platform/base/error.h"
#include "platform/base/random.h"
#include "platform/objects/s3/keys.h"

namespace firn::objects {
namespace {

constexpr int kAttempts = 8;
constexpr Millis kFirstPause{50};

// A store that is starting may not know its buckets yet.
bool Passes(const http::Reply& reply, std::string_view code) {
  if (reply.status == 501 || reply.status == 507) return false;
  return reply.status >= 500 || reply.status == 429 || reply.ok() || code == "RequestTimeout" ||
         code == "ConditionalRequestConflict" || code == "NoSuchBucket";
}

// A denial is the operator's matter, and must not pass for the client's.
Code CodeOf(const http::Reply& reply, std::string_view code) {
  if (code.starts_with("KeyTooLong")) return Code::kKeyTooLong;
  if (code == "MetadataTooLarge") return Code::kMetadataTooLarge;
  if (code == "InvalidPart") return Code::kBadPart;
  if (code == "NoSuchUpload") return Code::kNoSuchUpload;
  return reply.status == 507 ? Code::kStorageFull : Code::kInternal;
}

}  // namespace

// Completing an upload can fail after its status has gone out.
std::string ErrorCodeOf(const http::Reply& reply) {
  const bool has_error = reply.body.substr(0, 100).find("<Error>") != std::string::npos;
  if (reply.ok() && (!has_error || reply.headers.Has("etag"))) return "";
  const size_t start = reply.body.find("<Code>");
  if (start == std::string::npos) return std::to_string(reply.status);
  return Excerpt(SplitOnce(std::string_view(reply.body).substr(start + 6), '<').first);
}

std::string Unquoted(std::string_view etag) {
  std::string bare(etag);
  std::erase(bare, '"');
  return bare;
}

Instant ParseListedTime(std::string_view text) {
  std::string compact(text.substr(0, 19));
  std::erase_if(compact, [](char c) { return c == '-' || c == ':'; });
  const std::optional<Instant> time = ParseCompactTime(compact + "Z");
  if (!time) Fail(Code::kInternal, "the store gave the time {}", Excerpt(text));
  return *time;
}

std::string Remote::PrefixOf(const std::string& bucket) const {
  return options_.root.key + (options_.root.key.empty() ? "" : "/") + EscapeKey(bucket) + "/";
}

http::Request Remote::For(std::string method, const ObjectPath& path) const {
  CheckKey(path.key);
  if (!IsPortableKey(path.Uri())) Fail(Code::kInvalid, "in this store, a key has no backslash or control character");
  return {.method = std::move(method),
          .path = PercentEncode(
              fmt::format("/{}/{}{}", options_.root.bucket, PrefixOf(path.bucket), EscapeKey(path.key)), "/")};
}

void Remote::AddPlacement(http::Request& request, const Placement& placement) const {
  if (placement.tiered) request.headers.Add("x-amz-storage-class", options_.tiered_class);
  if (!placement.encryption) return;
  request.headers.Add("x-amz-server-side-encryption", placement.encryption->algorithm);
  if (const auto& key = placement.encryption->kms_key_arn)
    request.headers.Add("x-amz-server-side-encryption-aws-kms-key-id", *key);
}

void Remote::Sign(http::Request& request, std::string_view payload_hash) const {
  request.headers.Add("host", client_.host());
  options_.signer.Sign(request, "s3", payload_hash, SystemClock().Now());
}

http::Reply Remote::Send(const http::Request& request, std::string_view body,
                         std::initializer_list<std::string_view> expected, std::span<char> into) const {
  for (int attempt = 1;; ++attempt) {
    std::string trouble;
    try {
      http::Request signed_request = request;
      Sign(signed_request);
      http::Reply reply = SendOnce(signed_request, body, into);
      const std::string code = ErrorCodeOf(reply);
      if (code.empty() || std::ranges::count(expected, code) > 0) return reply;
      trouble = fmt::format("the store answered {} with {}", request.method, code);
      if (!Passes(reply, code)) throw Error(CodeOf(reply, code), trouble);
    } catch (const Error& error) {
      if (error.code() != Code::kBusy && error.code() != Code::kOutcomeUnknown) throw;
      trouble = error.what();
    }
    if (attempt == kAttempts) Fail(Code::kBusy, "the object store is not available: {}", trouble);
    // From half of the pause to all of it, so that nodes do not come back together.
    const int share = 256 + static_cast<unsigned char>(RandomBytes(1)[0]);
    std::this_thread::sleep_for(kFirstPause * (1 << (attempt - 1)) * share / 512);
  }
}

}  // namespace firn::objects
