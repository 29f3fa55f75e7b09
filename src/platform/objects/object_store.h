#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/objects/object.h"

namespace firn::objects {

// An object or part on its way in. Nothing shows until Publish; dropping it leaves nothing behind.
class Draft {
 public:
  virtual ~Draft() = default;
  // Takes the source to its end.
  virtual void Append(Source& source) = 0;
  // Ends the content. The size and ETag are set; the caller may add headers and a checksum.
  virtual ObjectInfo& Seal() = 0;
  // Atomic, together with the check. An object is durable on return, a part once its upload is completed.
  virtual ObjectInfo Publish(const Precondition& precondition) = 0;
};

// Thread-safe. Buckets are only names here: one that holds nothing is the same as none.
class ObjectStore {
 public:
  virtual ~ObjectStore() = default;

  // Whatever then happens to the key, the bytes stay as they were, or reading them fails.
  virtual std::optional<Object> Open(const ObjectPath& path) = 0;
  virtual std::unique_ptr<Draft> Create(const ObjectPath& path) = 0;
  // Durable on return. Without a precondition, an absent object is no error.
  virtual void Delete(const ObjectPath& path, const Precondition& precondition) = 0;
  virtual Listing List(const ListQuery& query) = 0;

  // Fills in the id and time.
  virtual Upload BeginUpload(Upload upload) = 0;
  // These fail with kNoSuchUpload unless the upload is open and is for that path.
  virtual Upload GetUpload(const ObjectPath& path, const std::string& id) = 0;
  virtual std::unique_ptr<Draft> CreatePart(const Upload& upload, int number) = 0;
  virtual std::vector<Part> ListParts(const Upload& upload) = 0;
  virtual void AbortUpload(const Upload& upload) = 0;
  // Safe to repeat after a lost reply.
  virtual ObjectInfo CompleteUpload(const ObjectPath& path, const std::string& id, const Completion& completion,
                                    const Precondition& precondition) = 0;
  // By key, then by age.
  virtual std::vector<Upload> ListUploads(const std::string& bucket) = 0;

  ObjectInfo Put(const ObjectPath& path, std::string_view content, StringMap headers = {},
                 const std::optional<Placement>& placement = {}) {
    const std::unique_ptr<Draft> draft = Create(path);
    TextSource source(content);
    draft->Append(source);
    draft->Seal().headers = std::move(headers);
    draft->Seal().placement = placement;
    return draft->Publish({});
  }
};

}  // namespace firn::objects
