#include "catalog/names.h"

#include <algorithm>
#include <array>

#include "catalog/default_catalog.h"
#include "platform/aws/arn.h"
#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::catalog {
namespace {

constexpr size_t kMaxNameLength = 255;
constexpr std::string_view kWordCharacters = "abcdefghijklmnopqrstuvwxyz0123456789_";
constexpr std::string_view kGlueCharacters = "abcdefghijklmnopqrstuvwxyz0123456789_-";
constexpr std::string_view kTableBucketCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-";
constexpr std::string_view kObjectBucketCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-.";
constexpr std::array<std::string_view, 3> kReservedPrefixes = {"xn--", "sthree-", "amzn-s3-demo-"};
constexpr std::array<std::string_view, 4> kReservedSuffixes = {"-s3alias", "--ol-s3", "--x-s3", "--table-s3"};

bool IsBucketName(std::string_view name, std::string_view characters) {
  return name.size() >= 3 && name.size() <= 63 && HasOnly(name, characters) && std::isalnum(name.front()) != 0 &&
         std::isalnum(name.back()) != 0;
}

bool IsReserved(std::string_view bucket) {
  return std::ranges::any_of(kReservedPrefixes, [&](auto prefix) { return bucket.starts_with(prefix); }) ||
         std::ranges::any_of(kReservedSuffixes, [&](auto suffix) { return bucket.ends_with(suffix); });
}

bool IsWord(std::string_view name) {
  return !name.empty() && name.size() <= kMaxNameLength && HasOnly(name, kWordCharacters) && name.front() != '_';
}

[[noreturn]] void RefuseWord(std::string_view what, std::string_view name) {
  Fail(Code::kInvalid, "the {} name \"{}\" is not valid: use 1 to 255 of a-z, 0-9 and _, and do not start with _", what,
       Excerpt(name));
}

void CheckGlueName(std::string_view what, std::string_view name) {
  if (!name.empty() && name.size() <= kMaxNameLength && HasOnly(name, kGlueCharacters)) return;
  Fail(Code::kInvalid, "the {} name \"{}\" is not valid: use 1 to 255 of a-z, 0-9, _ and -", what, Excerpt(name));
}

}  // namespace

BucketName BucketName::FromArn(std::string_view arn) {
  const aws::Arn parts = aws::Arn::Parse(arn).value_or(aws::Arn());
  std::string_view name = parts.resource;
  if (parts.service != "s3tables" || !aws::IsRegionName(parts.region) || !aws::IsAccountId(parts.account) ||
      !ConsumePrefix(name, "bucket/") || (name != kDefaultCatalog && !IsBucketName(name, kTableBucketCharacters))) {
    Fail(Code::kInvalid, "\"{}\" is not a table bucket's ARN, arn:aws:s3tables:REGION:ACCOUNT:bucket/NAME",
         Excerpt(arn));
  }
  return {parts.account, parts.region, std::string(name)};
}

std::string BucketName::Arn() const { return aws::Arn{"s3tables", region, account, "bucket/" + name}.ToString(); }

std::string TableName::ToString() const { return Excerpt(space) + "." + Excerpt(name); }

TableArn TableArn::Parse(std::string_view arn) {
  const size_t bucket_end = std::min(arn.find('/', arn.find('/') + 1), arn.size());
  std::string_view id = arn.substr(bucket_end);
  if (!ConsumePrefix(id, "/table/") || id.empty() || id.size() > kMaxNameLength) {
    Fail(Code::kInvalid, "\"{}\" is not a table's ARN, which is its bucket's followed by /table/ID", Excerpt(arn));
  }
  return {BucketName::FromArn(arn.substr(0, bucket_end)), TableId(std::string(id))};
}

void CheckTableBucketName(std::string_view name) {
  if (!IsBucketName(name, kTableBucketCharacters)) {
    Fail(Code::kInvalid,
         "the bucket name \"{}\" is not valid: use 3 to 63 of a-z, 0-9 and -, with a letter or digit at each end",
         Excerpt(name));
  }
  if (IsReserved(name) || name.starts_with("aws")) {
    Fail(Code::kInvalid, "the bucket name \"{}\" has a prefix or suffix that AWS reserves", name);
  }
}

void CheckObjectBucketName(std::string_view name) {
  const bool like_address = HasOnly(name, "0123456789.") && std::ranges::count(name, '.') == 3;
  if (!IsBucketName(name, kObjectBucketCharacters) || name.find("..") != std::string_view::npos || like_address ||
      IsReserved(name)) {
    Fail(Code::kBadBucketName,
         "the bucket name \"{}\" is not valid: use 3 to 63 of a-z, 0-9, - and ., with a letter or digit at each end, "
         "no IP address, and no prefix or suffix that AWS reserves",
         Excerpt(name));
  }
}

void CheckNamespaceName(std::string_view name) {
  if (name.size() > kMaxNameLength || !std::ranges::all_of(Split(name, '.'), IsWord)) RefuseWord("namespace", name);
  if (name.starts_with("aws")) Fail(Code::kInvalid, "the namespace name \"{}\" may not start with aws", name);
}

void CheckTableName(std::string_view name) {
  if (!IsWord(name)) RefuseWord("table or view", name);
}

void CheckNamespaceName(const BucketName& bucket, std::string_view name) {
  IsDefaultCatalog(bucket) ? CheckGlueName("database", name) : CheckNamespaceName(name);
}

void CheckTableName(const BucketName& bucket, std::string_view name) {
  IsDefaultCatalog(bucket) ? CheckGlueName("table or view", name) : CheckTableName(name);
}

std::string ParentNamespace(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? "" : std::string(name.substr(0, dot));
}

}  // namespace firn::catalog
