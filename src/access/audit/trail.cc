#include "access/audit/trail.h"

#include <algorithm>
#include <array>

#include "access/audit/audit_log.h"
#include "platform/base/json_writer.h"

namespace firn::access {
namespace {

// An action that is not known to be a read counts as a change.
bool OnlyReads(std::string_view action) {
  constexpr auto kVerbs = std::to_array<std::string_view>({"Get", "List", "BatchGet", "Describe", "Simulate"});
  const std::string_view name = SplitOnce(action, ':').second;
  return action != "sts:GetSessionToken" &&
         std::ranges::any_of(kVerbs, [name](std::string_view verb) { return name.starts_with(verb); });
}

bool IsDenial(Code code) { return code == Code::kAccessDenied || code == Code::kOtherAccount; }

bool IsUnproven(Code code) {
  constexpr std::array kCodes = {Code::kNoCredentials, Code::kMalformedSignature, Code::kUnknownKey,
                                 Code::kBadSignature,  Code::kClockSkew,          Code::kBadToken,
                                 Code::kExpiredToken};
  return std::ranges::count(kCodes, code) > 0;
}

std::string_view OutcomeOf(const Error* failure) {
  if (failure == nullptr) return "done";
  if (IsDenial(failure->code())) return "denied";
  if (IsUnproven(failure->code())) return "unauthenticated";
  return failure->code() == Code::kOutcomeUnknown ? "unknown" : "failed";
}

}  // namespace

void Trail::Identify(const Caller& caller) {
  const std::scoped_lock lock(mutex_);
  principal_ = caller.arn;
  access_key_id_ = caller.access_key_id;
}

void Trail::Note(const Caller& caller, std::string_view action, const Resource& resource, const Verdict& verdict) {
  if (verdict.allowed() && OnlyReads(action)) return;
  const std::scoped_lock lock(mutex_);
  if (principal_.empty()) principal_ = caller.arn;
  if (!verdict.allowed()) {
    entries_.push_back({resource.arn, {std::string(action)}, true, std::string(verdict.reason)});
    return;
  }
  auto entry = std::ranges::find_if(
      entries_, [&](const Entry& known) { return !known.denied && !known.error && known.resource == resource.arn; });
  if (entry == entries_.end()) entry = entries_.insert(entry, {resource.arn});
  if (std::ranges::count(entry->actions, action) == 0) entry->actions.emplace_back(action);
}

void Trail::NoteFailure(const Error& /*error*/) {}

void Trail::Finish(const Ending& ending) {
  const std::scoped_lock lock(mutex_);
  std::string lines;
  for (const Entry& entry : entries_) lines += Line(ending, entry);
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
  out.BeginObject().Member("time", FormatIso8601(log_.clock().Now()));
  out.Member("outcome", entry.denied ? "denied" : OutcomeOf(ending.failure));
  out.Member("principal", principal_).Member("actions", entry.actions).Member("resource", entry.resource);
  return out.EndObject().TakeText() + '\n';
}

}  // namespace firn::access
