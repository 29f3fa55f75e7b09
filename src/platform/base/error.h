#pragma once

#include <fmt/format.h>

#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace firn {

// Why a request or job ended. Each protocol maps these to its own names in one place.
enum class Code {
  // The input is wrong.
  kInvalid,
  kMalformed,  // Not well-formed JSON or HTTP.
  kMalformedXml,
  kMalformedPolicy,
  kOutOfRange,    // A length or count outside the API model's range.
  kTooLarge,      // A body past its limit.
  kHeadTooLarge,  // HTTP headers past their limit.
  kMetadataTooLarge,
  kKeyTooLong,
  kBadBucketName,
  kBadDigest,
  kBadPayloadHash,
  kIncompleteBody,
  kBadRange,
  kBadPart,
  kBadPartOrder,
  kPartTooSmall,
  kContradictory,  // Well-formed, but asks for two opposite things.
  kTimeout,
  kNoSuchOperation,
  kNotImplemented,

  // The caller is unknown or not allowed.
  kNoCredentials,
  kMalformedSignature,
  kUnknownKey,
  kBadSignature,
  kClockSkew,
  kBadToken,
  kExpiredToken,
  kAccessDenied,
  kOtherAccount,

  // The request does not fit the stored state.
  kNoSuchBucket,
  kNoSuchNamespace,
  kNoSuchTable,
  kNoSuchView,
  kNoSuchObject,
  kNoSuchUpload,
  kNoSuchEntity,  // Anything else that is absent, such as a user or a policy.
  kAlreadyExists,
  kAlreadyOwned,  // It exists, and is the caller's.
  kNotEmpty,
  kQuotaExceeded,
  kConflict,  // A commit lost a race; nothing changed, and a retry on fresh state may land.
  kPreconditionFailed,

  // The server could not do it.
  kBusy,
  kStorageFull,
  kOutcomeUnknown,  // The change may or may not have landed.
  kCorrupt,
  kInternal,
};

// The only exception type that Firn throws.
class Error : public std::runtime_error {
 public:
  Error(Code code, const std::string& message) : std::runtime_error(message), code_(code) {}

  Code code() const { return code_; }

  // The same failure as seen from further out: "context: cause".
  Error Within(std::string_view context) const { return Within(context, code_); }
  Error Within(std::string_view context, Code code) const;

 private:
  Code code_;
};

namespace internal {
[[noreturn]] void Throw(Code code, fmt::string_view format, fmt::format_args arguments);
[[noreturn]] void BrokenInvariant(const char* condition, std::source_location where = std::source_location::current());
}  // namespace internal

template <typename... Args>
[[noreturn]] void Fail(Code code, fmt::format_string<const Args&...> format, const Args&... arguments) {
  internal::Throw(code, format, fmt::make_format_args(arguments...));
}

// Fails with the text of errno: as kStorageFull where space ran out, otherwise as kInternal.
[[noreturn]] void FailWithErrno(std::string_view action, std::string_view subject);

}  // namespace firn

// For invariants, never for input.
#define FIRN_CHECK(condition) ((condition) ? void() : ::firn::internal::BrokenInvariant(#condition))
