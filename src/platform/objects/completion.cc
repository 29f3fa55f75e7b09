#include "platform/objects/completion.h"

#include <algorithm>

#include "platform/base/encoding.h"

namespace firn::objects {
namespace {

using Parts = std::vector<const ObjectInfo*>;

bool Contradicts(const PartClaim& claim, const ObjectInfo& part) {
  if (claim.etag != part.etag) return true;
  return claim.checksum && part.checksum && claim.checksum->algorithm == part.checksum->algorithm &&
         claim.checksum->digest != part.checksum->digest;
}

Parts ClaimedParts(const std::vector<PartClaim>& claims, const std::vector<Part>& stored) {
  if (claims.empty()) Fail(Code::kMalformedXml, "an upload needs at least one part");
  if (std::ranges::adjacent_find(claims, std::greater_equal(), &PartClaim::number) != claims.end()) {
    Fail(Code::kBadPartOrder, "the parts must be listed in ascending order");
  }
  Parts parts;
  for (const PartClaim& claim : claims) {
    const auto part = std::ranges::lower_bound(stored, claim.number, {}, &Part::number);
    if (part == stored.end() || part->number != claim.number || Contradicts(claim, part->info)) {
      Fail(Code::kBadPart, "part {} was not uploaded, or has another ETag or checksum", claim.number);
    }
    if (part->info.size < kMinPartBytes && &claim != &claims.back()) {
      Fail(Code::kPartTooSmall, "part {} has {} bytes; all but the last need 5 MiB", claim.number, part->info.size);
    }
    parts.push_back(&part->info);
  }
  return parts;
}

// Nothing if the parts were checked with different algorithms, or with one that cannot be joined as asked.
std::optional<aws::Checksum> JoinChecksums(const Parts& parts, bool composite) {
  std::optional<aws::Checksum> joined;
  for (const ObjectInfo* part : parts) {
    const std::optional<aws::Checksum>& next = part->checksum;
    if (!next || (joined && joined->algorithm != next->algorithm) || (!composite && !IsCrc(next->algorithm))) {
      return std::nullopt;
    }
    if (!joined) {
      joined = next;
    } else if (composite) {
      joined->digest += next->digest;
    } else {
      joined->digest = CombineCrcs(next->algorithm, joined->digest, next->digest, part->size);
    }
  }
  if (joined && composite) {
    joined->digest = Digest(joined->algorithm, joined->digest);
    joined->parts = static_cast<int>(parts.size());
  }
  return joined;
}

}  // namespace

std::string MultipartEtag(const std::vector<PartClaim>& parts) {
  std::string md5s;
  for (const PartClaim& part : parts) md5s += FromHex(part.etag).value_or("");
  return fmt::format("{}-{}", ToHex(Digest(Algorithm::kMd5, md5s)), parts.size());
}

ObjectInfo DescribeCompleted(const Upload& upload, const Completion& completion, const std::vector<Part>& stored) {
  const Parts parts = ClaimedParts(completion.parts, stored);
  ObjectInfo info{
      .checksum = JoinChecksums(parts, upload.composite_checksum), .headers = upload.headers, .upload_id = upload.id};
  for (const ObjectInfo* part : parts) info.size += part->size;
  info.etag = MultipartEtag(completion.parts);
  if (completion.size && *completion.size != info.size) {
    Fail(Code::kInvalid, "the parts hold {} bytes, not the {} stated", info.size, *completion.size);
  }
  if (const auto& claimed = completion.checksum) {
    if (!info.checksum || info.checksum->algorithm != claimed->algorithm) {
      Fail(Code::kInvalid, "the upload was not begun with the {} checksum", aws::AlgorithmName(claimed->algorithm));
    }
    aws::CheckDigest(claimed->algorithm, claimed->digest, info.checksum->digest);
  }
  return info;
}

}  // namespace firn::objects
