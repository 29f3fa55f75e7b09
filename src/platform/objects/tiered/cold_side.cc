#include "platform/objects/tiered/cold_side.h"

#include "platform/base/error.h"
#include "platform/base/random.h"

namespace firn::objects {
namespace {

// No client can name these buckets.
constexpr const char* kMarks = "_cold";
constexpr const char* kIdentity = "_store";

std::string ReadId(ObjectStore& store, const ObjectPath& path) {
  const std::optional<Object> object = store.Open(path);
  return object ? ReadAll(*object->bytes, 1 << 10) : "";
}

std::vector<ListEntry> Marks(ObjectStore& hot) { return hot.List({.bucket = kMarks, .limit = SIZE_MAX}).entries; }

}  // namespace

void CheckNothingIsCold(ObjectStore& hot) {
  const std::vector<ListEntry> marks = Marks(hot);
  if (marks.empty()) return;
  Fail(Code::kInvalid, "files of s3://{} are in a cold store, and none is configured", marks.front().key);
}

ColdSide::ColdSide(ObjectStore& hot, ObjectStore& cold) : hot_(hot), cold_(cold), id_(ReadId(cold, {kIdentity, "id"})) {
  for (const ListEntry& mark : Marks(hot)) {
    const std::string wanted = ReadId(hot, {kMarks, mark.key});
    if (wanted != id_) {
      Fail(Code::kInvalid, "files of s3://{} are in the cold store with the id {}, but this one {}", mark.key, wanted,
           id_.empty() ? "has no id: is its volume mounted?" : "has the id " + id_);
    }
    witnesses_.emplace(mark.key, "");
    // A crash may have come between the last deletion and the mark's.
    if (!cold.List({.bucket = mark.key, .limit = 0}).truncated) UnmarkIfEmpty(mark.key);
  }
  if (!id_.empty()) return;
  id_ = NewUuid();
  cold.Put({kIdentity, "id"}, id_);
}

bool ColdSide::Holds(const std::string& bucket) const {
  const std::scoped_lock lock(mutex_);
  return witnesses_.contains(bucket);
}

std::optional<Object> ColdSide::Open(const ObjectPath& path) const {
  return Holds(path.bucket) ? cold_.Open(path) : std::nullopt;
}

Listing ColdSide::List(const ListQuery& query) const { return Holds(query.bucket) ? cold_.List(query) : Listing(); }

void ColdSide::Publish(const ObjectPath& path, Draft& draft) {
  const auto frozen = Freeze(path.bucket);
  if (!Holds(path.bucket)) {
    hot_.Put({kMarks, path.bucket}, id_);
    const std::scoped_lock lock(mutex_);
    witnesses_.emplace(path.bucket, "");
  }
  draft.Publish({});
}

void ColdSide::Delete(const ObjectPath& path) {
  const auto frozen = Freeze(path.bucket);
  ++deletions_;
  cold_.Delete(path, {});
  std::unique_lock lock(mutex_);
  const auto witness = witnesses_.find(path.bucket);
  if (witness == witnesses_.end() || (!witness->second.empty() && witness->second != path.key)) return;
  witness->second.clear();
  lock.unlock();
  UnmarkIfEmpty(path.bucket);
}

void ColdSide::UnmarkIfEmpty(const std::string& bucket) {
  const Listing rest = cold_.List({.bucket = bucket});
  {
    const std::scoped_lock lock(mutex_);
    if (!rest.entries.empty()) {
      witnesses_[bucket] = rest.entries.back().key;
      return;
    }
    // First, so that the next move writes the mark again however its deletion ends.
    witnesses_.erase(bucket);
  }
  hot_.Delete({kMarks, bucket}, {});
}

}  // namespace firn::objects
