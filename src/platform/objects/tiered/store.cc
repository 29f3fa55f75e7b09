#include "platform/objects/tiered/store.h"

#include <tuple>

#include "platform/base/error.h"
#include "platform/base/log.h"

namespace firn::objects {
namespace {

// Its type tells where an object was found.
class ColdBytes final : public RandomAccess {
 public:
  explicit ColdBytes(std::shared_ptr<const RandomAccess> bytes) : bytes_(std::move(bytes)) {}
  uint64_t size() const override { return bytes_->size(); }
  void ReadAt(uint64_t offset, std::span<char> into) const override { bytes_->ReadAt(offset, into); }
  int descriptor() const override { return bytes_->descriptor(); }

 private:
  std::shared_ptr<const RandomAccess> bytes_;
};

bool IsStill(const std::optional<Object>& object, const ObjectInfo& expected) {
  const auto identity = [](const ObjectInfo& info) {
    return std::tie(info.etag, info.size, info.modified, info.headers, info.upload_id);
  };
  return object && identity(object->info) == identity(expected);
}

// An object's bytes, checked against its checksum if it has one of the whole. A multipart upload has no other proof.
class CheckedSource final : public Source {
 public:
  explicit CheckedSource(const Object& object)
      : bytes_(*object.bytes, 0, object.bytes->size()), checksum_(object.info.checksum) {
    if (checksum_ && checksum_->parts == 0) hasher_ = Hasher::For(checksum_->algorithm);
  }

  size_t Read(std::span<char> into) override {
    const size_t count = bytes_.Read(into);
    if (hasher_) hasher_->Update({into.data(), count});
    return count;
  }

  // Once, at the end.
  bool Matches() { return !hasher_ || (checksum_ && hasher_->Finish() == checksum_->digest); }

 private:
  RangeSource bytes_;
  std::optional<aws::Checksum> checksum_;
  std::unique_ptr<Hasher> hasher_;
};

void Copy(const ObjectPath& path, const Object& object, Draft& draft) {
  CheckedSource source(object);
  draft.Append(source);
  ObjectInfo& copy = draft.Seal();
  const bool etag_is_md5 = object.info.etag.find('-') == std::string::npos;
  if ((etag_is_md5 && copy.etag != object.info.etag) || !source.Matches()) {
    Fail(Code::kCorrupt, "the bytes of {} no longer match its ETag or checksum, so it stays where it is", path.Uri());
  }
  copy = object.info;
}

}  // namespace

class TieredStore::HotDraft final : public Draft {
 public:
  HotDraft(TieredStore& store, const ObjectPath& path) : store_(store), path_(path), draft_(store.hot_.Create(path)) {}

  void Append(Source& source) override { draft_->Append(source); }
  ObjectInfo& Seal() override { return draft_->Seal(); }
  ObjectInfo Publish(const Precondition& precondition) override {
    return store_.Write(path_, precondition, [&](const Precondition& rest) { return draft_->Publish(rest); });
  }

 private:
  TieredStore& store_;
  ObjectPath path_;
  std::unique_ptr<Draft> draft_;
};

bool TieredStore::IsCold(const Object& object) { return dynamic_cast<const ColdBytes*>(object.bytes.get()) != nullptr; }

std::optional<Object> TieredStore::OpenEither(const ObjectPath& path) {
  std::optional<Object> object = hot_.Open(path);
  if (object) return object;
  object = cold_.Open(path);
  if (object) object->bytes = std::make_shared<ColdBytes>(std::move(object->bytes));
  return object;
}

// Looking hot first, a reader can miss only an object that comes back between its two looks, which takes a deletion.
std::optional<Object> TieredStore::Open(const ObjectPath& path) {
  const uint64_t deletions = cold_.deletions();
  std::optional<Object> object = OpenEither(path);
  if (object || cold_.deletions() == deletions) return object;
  const auto frozen = cold_.Freeze(path.bucket);
  return OpenEither(path);
}

TieredStore::TieredListing TieredStore::ListWithTiers(const ListQuery& query) {
  const uint64_t deletions = cold_.deletions();
  TieredListing both = ListBoth(query);
  if (cold_.deletions() == deletions) return both;
  const auto frozen = cold_.Freeze(query.bucket);
  return ListBoth(query);
}

TieredStore::TieredListing TieredStore::ListBoth(const ListQuery& query) {
  Listing hot = hot_.List(query);
  Listing cold = cold_.List(query);
  TieredListing both;
  auto next_hot = hot.entries.begin();
  auto next_cold = cold.entries.begin();
  const auto any_hot = [&] { return next_hot != hot.entries.end(); };
  const auto any_cold = [&] { return next_cold != cold.entries.end(); };
  while ((any_hot() || any_cold()) && both.is_cold.size() < query.limit) {
    if (any_hot() && any_cold() && next_hot->key == next_cold->key) ++next_cold;
    const bool is_cold = !any_hot() || (any_cold() && next_cold->key < next_hot->key);
    both.listing.entries.push_back(std::move(is_cold ? *next_cold++ : *next_hot++));
    both.is_cold.push_back(is_cold);
  }
  both.listing.truncated = hot.truncated || cold.truncated || any_hot() || any_cold();
  return both;
}

std::unique_ptr<Draft> TieredStore::Create(const ObjectPath& path) { return std::make_unique<HotDraft>(*this, path); }

ObjectInfo TieredStore::CompleteUpload(const ObjectPath& path, const std::string& id, const Completion& completion,
                                       const Precondition& precondition) {
  // The hot store knows a repeated completion by the object that it made.
  if (const auto cold = cold_.Open(path); cold && cold->info.upload_id == id) MoveToHot(path);
  return Write(path, precondition,
               [&](const Precondition& rest) { return hot_.CompleteUpload(path, id, completion, rest); });
}

ObjectInfo TieredStore::Write(const ObjectPath& path, const Precondition& precondition,
                              const std::function<ObjectInfo(const Precondition&)>& publish) {
  const auto lock = key_locks_.Lock(path.Uri());
  const std::optional<Object> cold = cold_.Open(path);
  if (!cold) return publish(precondition);
  const bool is_current = !hot_.Open(path);
  if (is_current) precondition.Check(path, cold);
  ObjectInfo info = publish(is_current ? Precondition() : precondition);
  try {
    cold_.Delete(path);
  } catch (const Error& error) {
    Log(LogLevel::kWarning, "a replaced file stays in the cold store for now").With("error", error.what());
  }
  return info;
}

void TieredStore::Delete(const ObjectPath& path, const Precondition& precondition) {
  const auto lock = key_locks_.Lock(path.Uri());
  if (!cold_.Open(path)) {
    hot_.Delete(path, precondition);
    return;
  }
  precondition.Check(path, OpenEither(path));
  cold_.Delete(path);
  hot_.Delete(path, {});
}

bool TieredStore::MoveToCold(const ObjectPath& path, const ObjectInfo& expected) {
  const std::optional<Object> object = hot_.Open(path);
  if (!object || !IsStill(object, expected)) return false;
  const std::unique_ptr<Draft> draft = cold_.Create(path);
  Copy(path, *object, *draft);
  const auto lock = key_locks_.Lock(path.Uri());
  if (!IsStill(hot_.Open(path), expected)) return false;
  cold_.Publish(path, *draft);
  hot_.Delete(path, {});
  return true;
}

bool TieredStore::MoveToHot(const ObjectPath& path) {
  const std::optional<Object> object = OpenEither(path);
  if (!object || !IsCold(*object)) return false;
  const std::unique_ptr<Draft> draft = hot_.Create(path);
  Copy(path, *object, *draft);
  const auto lock = key_locks_.Lock(path.Uri());
  if (hot_.Open(path) || !IsStill(cold_.Open(path), object->info)) return false;
  draft->Publish({});
  cold_.Delete(path);
  return true;
}

void TieredStore::Tidy(const std::string& bucket) {
  ListQuery query{.bucket = bucket, .limit = 20'000};
  for (bool more = true; more;) {
    const Listing page = cold_.List(query);
    more = page.truncated;
    for (const ListEntry& entry : page.entries) {
      query.after = entry.key;
      const ObjectPath path{bucket, entry.key};
      const auto lock = key_locks_.Lock(path.Uri());
      if (hot_.Open(path)) cold_.Delete(path);
    }
  }
}

}  // namespace firn::objects
