#include "access/audit/trail.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "access/audit/audit_log.h"
#include "platform/base/json_writer.h"

namespace firn::access {
namespace {

constexpr std::string_view kDenied = "denied";
// Holds the ARN of the longest key.
constexpr size_t kMaxTextBytes = 1200;

// An action that is not known to be a read counts as a change. So does handing out keys.
bool OnlyReads(std::string_view action) {
  constexpr auto kVerbs = std::to_array<std::string_view>({"Get", "List", "BatchGet", "Describe", "Simulate"});
  const std::string_view name = SplitOnce(action, ':').second;
  return action != "sts:GetSessionToken" &&
         std::ranges::any_of(kVerbs, [name](std::string_view verb) { return name.starts_with(verb); });
}

bool IsDenial(const Error* failure) {
  return failure != nullptr && (failure->code() == Code::kAccessDenied || failure->code() == Code::kOtherAccount);
}

// Empty for other failures. The error's own text may quote what was sent, which may be a secret.
std::string_view WhyUnproven(const Error* failure) {
  constexpr auto kReasons = std::to_array<std::pair<Code, std::string_view>>({
      {Code::kNoCredentials, "no credentials"},
      {Code::kMalformedSignature, "malformed signature"},
      {Code::kUnknownKey, "unknown or disabled key"},
      {Code::kBadSignature, "wrong signature"},
      {Code::kClockSkew, "signature out of date"},
      {Code::kBadToken, "wrong token or secret"},
      {Code::kExpiredToken, "expired token"},
  });
  for (const auto& [code, reason] : kReasons) {
    if (failure != nullptr && failure->code() == code) return reason;
  }
  return {};
}

void AddOnce(std::vector<std::string>& texts, std::string_view text) {
  text = text.substr(0, kMaxTextBytes);
  if (std::ranges::find(texts, text) == texts.end()) texts.emplace_back(text);
}

}  // namespace

void Trail::Entry::Add(std::string_view action, const Resource& resource) {
  AddOnce(actions, action);
  AddOnce(resources, resource.arn);
  std::string name;
  for (const std::string_view key : {"s3tables:namespace", "s3tables:tableName"}) {
    const auto fact = resource.facts.find(key);
    if (fact == resource.facts.end() || fact->second.empty()) continue;
    name.append(name.empty() ? "" : ".").append(fact->second.front());
  }
  if (!name.empty()) AddOnce(names, name);
}

void Trail::Identify(const Caller& caller) {
  const std::scoped_lock lock(mutex_);
  principal_ = caller.arn;
  access_key_id_ = caller.access_key_id;
}

void Trail::Note(const Caller& caller, std::string_view action, const Resource& resource, const Verdict& verdict) {
  if (verdict.allowed() && OnlyReads(action)) return;
  const std::scoped_lock lock(mutex_);
  if (principal_.empty()) principal_ = caller.arn;
  if (verdict.allowed()) return change_.Add(action, resource);
  concluded_.push_back({.outcome = kDenied, .reason = std::string(verdict.reason)});
  concluded_.back().Add(action, resource);
}

void Trail::Conclude(const Error* failure) {
  Entry entry = std::exchange(change_, {});
  if (IsDenial(failure)) {
    if (concluded_.size() > item_start_) return;  // A check has said it better.
    entry.outcome = kDenied;
    entry.reason = failure->what();
  } else if (const std::string_view reason = WhyUnproven(failure); !reason.empty()) {
    entry.outcome = "unauthenticated";
    entry.reason = reason;
  } else if (entry.actions.empty()) {
    return;
  } else if (failure == nullptr) {
    entry.outcome = "done";
  } else {
    entry.outcome = failure->code() == Code::kOutcomeUnknown ? "unknown" : "failed";
  }
  concluded_.push_back(std::move(entry));
}

void Trail::EndItem(std::string_view item, const Error* failure) {
  const std::scoped_lock lock(mutex_);
  if (change_.actions.empty() && item_start_ > 0 && item_start_ == concluded_.size()) {
    change_ = {concluded_.back().actions, concluded_.back().resources};
  }
  Conclude(failure);
  for (Entry& entry : std::span(concluded_).subspan(item_start_)) AddOnce(entry.names, item);
  item_start_ = concluded_.size();
}

void Trail::Finish(const Ending& ending) {
  const std::scoped_lock lock(mutex_);
  // A request that fails as its item did has its line already.
  if (item_start_ == 0 || !change_.actions.empty()) Conclude(ending.failure);
  std::string lines;
  for (const Entry& entry : concluded_) lines.append(Line(ending, entry)).push_back('\n');
  if (!lines.empty()) log_.Append(lines);
}

std::shared_ptr<Trail> Trail::Branch() const {
  auto branch = std::make_shared<Trail>(log_, origin_);
  const std::scoped_lock lock(mutex_);
  branch->principal_ = principal_;
  branch->access_key_id_ = access_key_id_;
  return branch;
}

std::string Trail::Line(const Ending& ending, const Entry& entry) const {
  JsonWriter out;
  const auto add = [&out](std::string_view key, std::string_view text) {
    if (!text.empty()) out.Member(key, text.substr(0, kMaxTextBytes));
  };
  out.BeginObject().Member("time", FormatIso8601(log_.clock().Now())).Member("outcome", entry.outcome);
  add("principal", principal_);
  add("access_key_id", principal_.empty() ? ending.claimed_key : access_key_id_);
  add("protocol", ending.protocol);
  add("operation", ending.operation);
  out.Member("actions", entry.actions).Member("resources", entry.resources);
  if (!entry.names.empty()) out.Member("names", entry.names);
  add("path", ending.path);
  add("reason", entry.reason);
  add("query_id", ending.query_id);
  add("request_id", origin_->request_id);
  add("address", origin_->address);
  return out.EndObject().TakeText();
}

}  // namespace firn::access
