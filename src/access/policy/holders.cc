#include "access/policy/holders.h"

#include <algorithm>
#include <array>

#include "access/policy/statement.h"
#include "platform/base/error.h"

namespace firn::access::policy {
namespace {

constexpr auto kPolicyActions = std::to_array<std::string_view>(
    {"glue:DeleteResourcePolicy", "glue:GetResourcePolicy", "glue:PutResourcePolicy", "s3:DeleteBucketPolicy",
     "s3:GetBucketPolicy", "s3:PutBucketPolicy", "s3tables:DeleteTableBucketPolicy", "s3tables:DeleteTablePolicy",
     "s3tables:GetTableBucketPolicy", "s3tables:GetTablePolicy", "s3tables:PutTableBucketPolicy",
     "s3tables:PutTablePolicy"});

// What comes before the separator's nth appearance, or all.
std::string_view Before(std::string_view text, char separator, int nth) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == separator && --nth == 0) return text.substr(0, at);
  }
  return text;
}

// Whether some entry might match `whole`, or something that starts with `prefix`.
bool MayCover(const Element<Pattern>& element, std::string_view whole, std::string_view prefix) {
  return element.negated || std::ranges::any_of(element.entries, [&](const Pattern& pattern) {
           const std::string_view fixed = pattern.FixedPrefix();
           return fixed == whole || fixed.starts_with(prefix) || (!pattern.IsFixed() && prefix.starts_with(fixed));
         });
}

}  // namespace

std::vector<std::string> HoldersOf(std::string_view arn) {
  if (arn.starts_with("arn:aws:s3:")) return {std::string(Before(arn, '/', 1))};
  if (arn.starts_with("arn:aws:glue:")) return {std::string(Before(arn, ':', 5)) + ":catalog"};
  if (!arn.starts_with("arn:aws:s3tables:")) return {};
  std::vector<std::string> holders = {std::string(Before(arn, '/', 2))};
  if (holders.front() != arn) holders.emplace_back(arn);
  return holders;
}

bool ManagesResourcePolicy(std::string_view action) { return std::ranges::count(kPolicyActions, action) > 0; }

void CheckFitsHolder(const Document& document, std::string_view holder) {
  if (document.IsPublic()) {
    Fail(Code::kMalformedPolicy, "the policy is public: name its principals, or tie them down with a condition");
  }
  const std::string service = std::string(Split(holder, ':').at(2)) + ":";
  const std::string within = service == "glue:" ? std::string(Before(holder, ':', 5)) + ":" : std::string(holder) + "/";
  size_t number = 0;
  for (const Statement& statement : document.statements()) {
    ++number;
    if (!MayCover(statement.actions, service, service)) {
      Fail(Code::kMalformedPolicy, "Policy has invalid action: statement {} has none among {}*", number, service);
    }
    if (!MayCover(statement.resources, holder, within)) {
      Fail(Code::kMalformedPolicy, "Policy has invalid resource: statement {} has none within {}", number, holder);
    }
  }
}

}  // namespace firn::access::policy
