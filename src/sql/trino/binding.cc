#include "sql/trino/binding.h"

#include "catalog/names.h"
#include "platform/base/error.h"

namespace firn::sql::trino {

Binding Binding::Parse(std::string_view text, const std::string& password) {
  Binding binding{.password = password};
  StringMap words = {{"workgroup", ""}, {"url", ""}, {"user", binding.user}, {"ca-bundle", ""}};
  for (const std::string_view word : Split(text, ' ')) {
    const auto [name, value] = SplitOnce(word, '=');
    if (name == "catalog") {
      const auto [catalog, arn] = SplitOnce(value, ':');
      if (catalog.empty() || catalog == "arn") Fail(Code::kInvalid, "\"{}\" is not catalog=NAME:BUCKET_ARN", word);
      binding.catalogs[catalog::BucketName::FromArn(arn).Arn()] = catalog;
    } else if (const auto known = words.find(name); known != words.end()) {
      known->second = value;
    } else if (!word.empty()) {
      Fail(Code::kInvalid, "\"{}\" is not workgroup, url, catalog, user or ca-bundle", name);
    }
  }
  binding.workgroup = words["workgroup"];
  binding.user = words["user"];
  if (binding.workgroup.empty() || binding.catalogs.empty()) Fail(Code::kInvalid, "it needs a workgroup and a catalog");
  binding.coordinator = std::make_shared<http::Client>(words["url"], words["ca-bundle"]);
  if (!password.empty() && !words["url"].starts_with("https:")) Fail(Code::kInvalid, "a password needs an https url");
  return binding;
}

}  // namespace firn::sql::trino
