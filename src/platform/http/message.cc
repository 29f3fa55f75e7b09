#include "platform/http/message.h"

#include <algorithm>

#include "platform/base/encoding.h"
#include "platform/base/text.h"

namespace firn::http {
namespace {

std::string DecodeFormText(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  std::optional<std::string> decoded = PercentDecode(spaced);
  if (!decoded) Fail(Code::kMalformed, "a parameter has a broken percent escape");
  return std::move(*decoded);
}

}  // namespace

std::optional<std::string_view> Fields::Find(std::string_view name) const {
  const auto found = std::ranges::find(fields_, name, &Field::first);
  if (found == fields_.end()) return std::nullopt;
  return found->second;
}

std::vector<std::string> Fields::All(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [key, value] : fields_) {
    if (key == name) values.push_back(value);
  }
  return values;
}

Fields ParseForm(std::string_view text) {
  Fields fields;
  for (const std::string_view pair : Split(text, '&')) {
    if (pair.empty()) continue;
    const auto [name, value] = SplitOnce(pair, '=');
    fields.Add(DecodeFormText(name), DecodeFormText(value));
  }
  return fields;
}

Response JsonResponse(Rope body, int status) {
  Response response{.status = status, .body = std::move(body)};
  response.headers.Add("Content-Type", "application/json");
  return response;
}

int StatusFor(Code code) {
  switch (code) {
    case Code::kInvalid:
    case Code::kMalformed:
    case Code::kMalformedXml:
    case Code::kMalformedPolicy:
    case Code::kQuotaExceeded:
    case Code::kOutOfRange:
    case Code::kMetadataTooLarge:
    case Code::kKeyTooLong:
    case Code::kBadBucketName:
    case Code::kBadDigest:
    case Code::kBadPayloadHash:
    case Code::kIncompleteBody:
    case Code::kBadPart:
    case Code::kBadPartOrder:
    case Code::kPartTooSmall:
    case Code::kMalformedSignature:
      return 400;
    case Code::kBadToken:
      return 401;
    case Code::kNoCredentials:
    case Code::kUnknownKey:
    case Code::kExpiredToken:
    case Code::kBadSignature:
    case Code::kClockSkew:
    case Code::kAccessDenied:
    case Code::kOtherAccount:
      return 403;
    case Code::kNoSuchOperation:
    case Code::kNoSuchBucket:
    case Code::kNoSuchNamespace:
    case Code::kNoSuchTable:
    case Code::kNoSuchView:
    case Code::kNoSuchObject:
    case Code::kNoSuchUpload:
    case Code::kNoSuchEntity:
      return 404;
    case Code::kTimeout:
      return 408;
    case Code::kAlreadyExists:
    case Code::kAlreadyOwned:
    case Code::kNotEmpty:
    case Code::kConflict:
      return 409;
    case Code::kPreconditionFailed:
      return 412;
    case Code::kTooLarge:
      return 413;
    case Code::kBadRange:
      return 416;
    case Code::kContradictory:
      return 422;
    case Code::kHeadTooLarge:
      return 431;
    case Code::kNotImplemented:
      return 501;
    case Code::kBusy:
      return 503;
    case Code::kStorageFull:
      return 507;
    case Code::kOutcomeUnknown:
    case Code::kCorrupt:
    case Code::kInternal:
      break;
  }
  return 500;
}

}  // namespace firn::http
