#include "api/iam/operations.h"

#include "platform/base/encoding.h"

namespace firn::api::iam {

access::iam::Target Call::Named(EntityKind kind) const {
  if (kind == EntityKind::kPolicy) return {kind, form.Get("PolicyArn", 20, 2048)};
  std::string name = form.Get(MemberOf(kind, "Name"));
  access::iam::CheckName(name, 128);
  return {kind, std::move(name)};
}

access::iam::Target Call::UserOrSelf() const {
  return form.Find("UserName") ? Named(EntityKind::kUser) : access::iam::Target{EntityKind::kUser};
}

void Call::Read(const access::iam::Target& target, const Work& work) const {
  directory.Read(caller, action, target, work);
}

void Call::Change(const access::iam::Target& target, const Work& work) const {
  directory.Change(caller, action, target, work);
}

void Call::CheckOn(std::string_view resource) const {
  directory.authorizer.Check(caller, action,
                             {fmt::format("arn:aws:iam::{}:{}", caller.account, resource), caller.account});
}

std::string Call::Document(std::string_view name) const { return form.Get(name, 1, 131'072); }

std::string Call::PathPrefix() const {
  std::string prefix = form.Find("PathPrefix", 1, 512).value_or("/");
  if (!prefix.starts_with('/')) Fail(Code::kInvalid, "PathPrefix must begin with /");
  return prefix;
}

StringMap Call::Tags() const {
  StringMap tags;
  for (const query_rpc::Form& tag : form.Structures("Tags", 50)) {
    const auto [at, added] = tags.emplace(tag.Get("Key", 1, 128), tag.Get("Value", 0, 256));
    if (!added) Fail(Code::kContradictory, "the tag key {} is given twice", at->first);
  }
  return tags;
}

std::string MemberOf(EntityKind kind, std::string_view ending) {
  return fmt::format("{}{}", access::iam::TraitsOf(kind).title, ending);
}

void WriteDocument(aws::XmlWriter& out, std::string_view member, std::string_view document) {
  out.Add(member, PercentEncode(document));
}

void WriteTags(aws::XmlWriter& out, const StringMap& tags) {
  if (tags.empty()) return;
  out.Begin("Tags");
  for (const auto& [key, value] : tags) out.Begin("member").Add("Key", key).Add("Value", value).End();
  out.End();
}

// A marker is the last key given, so a change between pages neither repeats nor skips another item.
std::vector<size_t> ChoosePage(const Call& call, const std::vector<std::string>& keys, aws::XmlWriter& out) {
  const auto most = static_cast<size_t>(call.form.FindInteger("MaxItems", 1, 1000).value_or(100));
  const std::optional<std::string> after = FromBase64(call.form.Find("Marker").value_or(""));
  if (!after) Fail(Code::kInvalid, "Marker is not one that an earlier page gave");
  std::vector<size_t> page;
  for (size_t at = 0; at < keys.size(); ++at) {
    if (keys[at] > *after) page.push_back(at);
  }
  std::ranges::sort(page, {}, [&](size_t at) -> const std::string& { return keys[at]; });
  out.Add("IsTruncated", page.size() > most);
  if (page.size() > most) {
    page.resize(most);
    out.Add("Marker", ToBase64(keys[page.back()]));
  }
  return page;
}

std::string PageKey(const Entity& entity) { return AsciiLower(entity.name) + " " + entity.id; }

}  // namespace firn::api::iam
