#include "access/policy/keys.h"

#include <algorithm>
#include <array>

#include "platform/base/text.h"

namespace firn::access::policy {
namespace {

constexpr auto kServices = std::to_array<std::string_view>(
    {"athena", "firehose", "firn", "glue", "iam", "lakeformation", "s3", "s3tables", "sts"});

// Those that end in a slash are followed by a tag's key.
constexpr auto kKeys = std::to_array<std::string_view>({
    "aws:CalledVia",
    "aws:CalledViaFirst",
    "aws:CalledViaLast",
    "aws:CurrentTime",
    "aws:EpochTime",
    "aws:FederatedProvider",
    "aws:PrincipalAccount",
    "aws:PrincipalArn",
    "aws:PrincipalIsAWSService",
    "aws:PrincipalTag/",
    "aws:PrincipalType",
    "aws:RequestedRegion",
    "aws:RequestTag/",
    "aws:ResourceAccount",
    "aws:ResourceTag/",
    "aws:SecureTransport",
    "aws:SourceAccount",
    "aws:SourceArn",
    "aws:SourceIp",
    "aws:TagKeys",
    "aws:TokenIssueTime",
    "aws:UserAgent",
    "aws:userid",
    "aws:username",
    "aws:ViaAWSService",
    "iam:AssociatedResourceArn",
    "iam:PassedToService",
    "iam:PolicyARN",
    "iam:ResourceTag/",
    "s3:delimiter",
    "s3:max-keys",
    "s3:prefix",
    "s3:ResourceAccount",
    "s3tables:KMSKeyArn",
    "s3tables:namespace",
    "s3tables:SSEAlgorithm",
    "s3tables:StorageClass",
    "s3tables:TableBucketTag/",
    "s3tables:tableName",
    "sts:ExternalId",
    "sts:RoleSessionName",
});

constexpr auto kClaims = std::to_array<std::string_view>({"amr", "aud", "azp", "email", "groups", "oaud", "sub"});

// Such as "login.example/realm:sub".
bool IsClaimOfIssuer(std::string_view key) {
  const size_t colon = key.rfind(':');
  if (colon == std::string_view::npos) return false;
  const std::string_view issuer = key.substr(0, colon);
  const bool is_host = issuer == "localhost" || issuer.find_first_of(".:/") != std::string_view::npos;
  return is_host && !issuer.starts_with("https://") && !issuer.starts_with("http://") &&
         std::ranges::count(kClaims, key.substr(colon + 1)) > 0;
}

}  // namespace

bool IsSuppliedKey(std::string_view key) {
  const auto is_it = [&](std::string_view known) {
    if (!known.ends_with('/')) return EqualsIgnoringCase(key, known);
    return key.size() > known.size() && EqualsIgnoringCase(key.substr(0, known.size()), known);
  };
  return std::ranges::any_of(kKeys, is_it) || IsClaimOfIssuer(AsciiLower(key));
}

bool IsServedService(std::string_view service) { return std::ranges::count(kServices, service) > 0; }

}  // namespace firn::access::policy
