#include "api/s3/errors.h"

namespace firn::api::s3 {

ErrorShape ShapeOf(Code code) {
  switch (code) {
    case Code::kInvalid:
    case Code::kOutOfRange:
    case Code::kContradictory:
    case Code::kQuotaExceeded:
      return {400, "InvalidArgument"};
    case Code::kMalformed:
      return {400, "InvalidRequest"};
    case Code::kMalformedXml:
      return {400, "MalformedXML"};
    case Code::kMalformedPolicy:
      return {400, "MalformedPolicy"};
    case Code::kTooLarge:
      return {400, "EntityTooLarge"};
    case Code::kHeadTooLarge:
      return {400, "RequestHeaderSectionTooLarge"};
    case Code::kMetadataTooLarge:
      return {400, "MetadataTooLarge"};
    case Code::kKeyTooLong:
      return {400, "KeyTooLongError"};
    case Code::kBadBucketName:
      return {400, "InvalidBucketName"};
    case Code::kBadDigest:
      return {400, "BadDigest"};
    case Code::kBadPayloadHash:
      return {400, "XAmzContentSHA256Mismatch"};
    case Code::kIncompleteBody:
      return {400, "IncompleteBody"};
    case Code::kBadPart:
      return {400, "InvalidPart"};
    case Code::kBadPartOrder:
      return {400, "InvalidPartOrder"};
    case Code::kPartTooSmall:
      return {400, "EntityTooSmall"};
    case Code::kTimeout:
      return {400, "RequestTimeout"};
    case Code::kMalformedSignature:
      return {400, "AuthorizationHeaderMalformed"};
    case Code::kExpiredToken:
      return {400, "ExpiredToken"};
    case Code::kNoCredentials:
    case Code::kBadToken:
    case Code::kAccessDenied:
    case Code::kOtherAccount:
      return {403, "AccessDenied"};
    case Code::kUnknownKey:
      return {403, "InvalidAccessKeyId"};
    case Code::kBadSignature:
      return {403, "SignatureDoesNotMatch"};
    case Code::kClockSkew:
      return {403, "RequestTimeTooSkewed"};
    case Code::kNoSuchBucket:
    case Code::kNoSuchNamespace:
    case Code::kNoSuchTable:
    case Code::kNoSuchView:
      return {404, "NoSuchBucket"};
    case Code::kNoSuchObject:
      return {404, "NoSuchKey"};
    case Code::kNoSuchUpload:
      return {404, "NoSuchUpload"};
    case Code::kNoSuchEntity:
      return {404, "NoSuchBucketPolicy"};
    case Code::kNoSuchOperation:
      return {405, "MethodNotAllowed"};
    case Code::kAlreadyExists:
      return {409, "BucketAlreadyExists"};
    case Code::kAlreadyOwned:
      return {409, "BucketAlreadyOwnedByYou"};
    case Code::kNotEmpty:
      return {409, "BucketNotEmpty"};
    case Code::kConflict:
      return {409, "OperationAborted"};
    case Code::kPreconditionFailed:
      return {412, "PreconditionFailed"};
    case Code::kBadRange:
      return {416, "InvalidRange"};
    case Code::kNotImplemented:
      return {501, "NotImplemented"};
    case Code::kBusy:
      return {503, "SlowDown"};
    case Code::kStorageFull:
      return {507, "InsufficientStorage"};
    case Code::kOutcomeUnknown:
    case Code::kCorrupt:
    case Code::kInternal:
      break;
  }
  return {500, "InternalError"};
}

}  // namespace firn::api::s3
