#pragma once

#include <functional>

#include "platform/objects/tiered/cold_side.h"

namespace firn::objects {

// Two stores that look like one. An object is in the hot store, or else under the same path in the cold one.
//
// Where both have it, the hot one counts. A move or overwrite publishes before it deletes, and a deletion takes the
// cold copy first, so every state in between, and therefore after a crash, is a right one.
class TieredStore final : public ObjectStore {
 public:
  // Both must keep the ETag and time that are set on a sealed draft. Fails if objects are in another cold store.
  TieredStore(ObjectStore& hot, ObjectStore& cold) : hot_(hot), cold_(hot, cold) {}

  // Each returns false if the object was not on the other side, or changed meanwhile. Its info stays as it is.
  bool MoveToCold(const ObjectPath& path, const ObjectInfo& expected);
  bool MoveToHot(const ObjectPath& path);
  // Removes the cold copies that an interrupted move or overwrite left behind.
  void Tidy(const std::string& bucket);

  // Whether Open found it in the cold store.
  static bool IsCold(const Object& object);
  bool HasColdObjects(const std::string& bucket) const { return cold_.Holds(bucket); }

  struct TieredListing {
    Listing listing;
    std::vector<bool> is_cold;  // For each entry.
  };
  TieredListing ListWithTiers(const ListQuery& query);

  std::optional<Object> Open(const ObjectPath& path) override;
  std::unique_ptr<Draft> Create(const ObjectPath& path) override;
  void Delete(const ObjectPath& path, const Precondition& precondition) override;
  Listing List(const ListQuery& query) override { return ListWithTiers(query).listing; }
  ObjectInfo CompleteUpload(const ObjectPath& path, const std::string& id, const Completion& completion,
                            const Precondition& precondition) override;

  Upload BeginUpload(Upload upload) override { return hot_.BeginUpload(std::move(upload)); }
  Upload GetUpload(const ObjectPath& path, const std::string& id) override { return hot_.GetUpload(path, id); }
  std::unique_ptr<Draft> CreatePart(const Upload& upload, int number) override {
    return hot_.CreatePart(upload, number);
  }
  std::vector<Part> ListParts(const Upload& upload) override { return hot_.ListParts(upload); }
  void AbortUpload(const Upload& upload) override { hot_.AbortUpload(upload); }
  std::vector<Upload> ListUploads(const std::string& bucket) override { return hot_.ListUploads(bucket); }

 private:
  class HotDraft;

  std::optional<Object> OpenEither(const ObjectPath& path);
  TieredListing ListBoth(const ListQuery& query);
  ObjectInfo Write(const ObjectPath& path, const Precondition& precondition,
                   const std::function<ObjectInfo(const Precondition&)>& publish);

  ObjectStore& hot_;
  ColdSide cold_;
  KeyedMutex key_locks_;  // Held for each change on either side, but not while bytes are copied.
};

}  // namespace firn::objects
