#pragma once

#include <memory>
#include <string>
#include <vector>

#include "platform/base/keyed_mutex.h"
#include "platform/objects/local/tree.h"

namespace firn::objects {

// Open multipart uploads: a folder each, with a description and one file a part. The contracts are ObjectStore's.
//
// PyArrow sends even the smallest file as a multipart upload, so nothing is synced before completion. A power cut may
// therefore damage parts, and those of an upload begun by an earlier process are hashed again before they are used.
class Uploads {
 public:
  Uploads(File root, const File& spool, Tree& tree, const Clock& clock);

  Upload Begin(Upload upload);
  Upload Get(const ObjectPath& path, const std::string& id) const;
  std::unique_ptr<Draft> CreatePart(const Upload& upload, int number);
  std::vector<Part> ListParts(const Upload& upload) const;
  void Abort(const Upload& upload);
  ObjectInfo Complete(const ObjectPath& path, const std::string& id, const Completion& completion,
                      const Precondition& precondition);
  std::vector<Upload> List(const std::string& bucket) const;

 private:
  std::optional<Upload> Find(const std::string& id) const;
  File FolderOf(const Upload& upload) const;
  std::unique_ptr<SpoolFile> Assemble(const Upload& upload, const std::vector<PartClaim>& parts) const;
  void Remove(const Upload& upload) const;

  File root_;
  const File& spool_;
  Tree& tree_;
  const Clock& clock_;
  const std::string process_mark_;  // Ends the id of each upload that this process began.
  KeyedMutex upload_locks_;
};

}  // namespace firn::objects
