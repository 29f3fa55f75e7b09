#include "access/policy/policy_cache.h"

#include <mutex>

#include "access/iam/principal_rows.h"
#include "access/policy/resource_policy_rows.h"

namespace firn::access::policy {
namespace {

// Requests choose the keys, so the cache starts afresh when it has this much.
constexpr size_t kMaxBytes = 16 << 20;
constexpr size_t kBytesPerEntry = 128;

}  // namespace

template <typename Read>
PolicyCache::Documents PolicyCache::Get(int64_t revision, const std::string& key, const Read& read) {
  {
    const std::shared_lock lock(mutex_);
    const auto found = entries_.find(key);
    if (found != entries_.end() && revision_ >= revision) return found->second;
  }
  std::shared_ptr<std::vector<Document>> documents;
  size_t bytes = kBytesPerEntry + key.size();
  if (const Sources sources = database_.Read(read)) {
    documents = std::make_shared<std::vector<Document>>();
    for (const Source& source : *sources) {
      documents->push_back(Document::Parse(source.text, source.kind, source.pins));
      bytes += source.text.size();
    }
  }
  const std::scoped_lock lock(mutex_);
  if (revision < revision_) return documents;  // It may have been read before the later change.
  if (revision > revision_ || bytes_ > kMaxBytes) {
    entries_.clear();
    bytes_ = 0;
    revision_ = revision;
  }
  if (entries_.emplace(key, documents).second) bytes_ += bytes;
  return documents;
}

PolicyCache::Documents PolicyCache::OfPrincipal(int64_t revision, const std::string& id) {
  return Get(revision, id, [&](db::Transaction& txn) -> Sources {
    if (!iam::FindEntityById(txn, id)) return std::nullopt;
    std::vector<Source> sources;
    for (iam::AppliedPolicy& policy : iam::PoliciesOf(txn, id)) {
      sources.push_back({std::move(policy.document), Kind::kIdentity});
    }
    return sources;
  });
}

PolicyCache::Documents PolicyCache::OfSession(int64_t revision, const std::string& account,
                                              const SessionTerms& session) {
  const std::string key = account + " " + Join(session.policy_arns, " ") + "\n" + session.policy.value_or("");
  return Get(revision, key, [&](db::Transaction& txn) -> Sources {
    std::vector<Source> sources;
    if (session.policy) sources.push_back({*session.policy, Kind::kSession});
    for (const std::string& arn : session.policy_arns) {
      if (auto text = iam::FindManagedDocument(txn, account, arn))
        sources.push_back({std::move(*text), Kind::kSession});
    }
    return sources;
  });
}

// The innermost holder's ARN gives the others.
PolicyCache::Documents PolicyCache::OfHolders(int64_t revision, const std::vector<std::string>& holders) {
  return Get(revision, holders.empty() ? std::string() : holders.back(), [&](db::Transaction& txn) -> Sources {
    std::vector<Source> sources;
    for (const std::string& holder : holders) {
      std::optional<ResourcePolicy> policy = resource_policy_rows::Find(txn, holder);
      if (policy) sources.push_back({std::move(policy->document), Kind::kResource, std::move(policy->pins)});
    }
    return sources;
  });
}

}  // namespace firn::access::policy
