#include "platform/objects/local/store.h"

#include "platform/base/random.h"
#include "platform/objects/local/attributes.h"
#include "platform/objects/local/uploads.h"

namespace firn::objects {
namespace {

class LocalStore final : public ObjectStore {
 public:
  LocalStore(const std::string& folder, const Clock& clock)
      : clock_(clock),
        spool_(File::EnsureFolder(folder + "/spool")),
        tree_(File::EnsureFolder(folder + "/objects")),
        uploads_(File::EnsureFolder(folder + "/uploads"), spool_, tree_, clock) {
    CheckAttributesWork(spool_);
    // None of these was acknowledged. The name is checked because a folder such as /var has a spool of its own.
    for (const FolderEntry& entry : spool_.Entries()) {
      if (IsUuid(entry.name)) spool_.RemoveTree(entry.name);
    }
  }

  std::optional<Object> Open(const ObjectPath& path) override { return tree_.Open(path); }

  std::unique_ptr<Draft> Create(const ObjectPath& path) override {
    CheckKey(path.key);
    const auto publish = [this, path](SpoolFile& content, ObjectInfo& info, const Precondition& precondition) {
      if (info.modified == Instant()) info.modified = clock_.Now();  // A file that changes tier brings its own.
      tree_.Publish(path, content, info, precondition);
    };
    return std::make_unique<SpooledDraft>(spool_, publish);
  }

  void Delete(const ObjectPath& path, const Precondition& precondition) override { tree_.Delete(path, precondition); }

  Listing List(const ListQuery& query) override { return tree_.List(query); }

  Upload BeginUpload(Upload upload) override { return uploads_.Begin(std::move(upload)); }
  Upload GetUpload(const ObjectPath& path, const std::string& id) override { return uploads_.Get(path, id); }
  std::vector<Part> ListParts(const Upload& upload) override { return uploads_.ListParts(upload); }
  void AbortUpload(const Upload& upload) override { uploads_.Abort(upload); }
  std::vector<Upload> ListUploads(const std::string& bucket) override { return uploads_.List(bucket); }

  std::unique_ptr<Draft> CreatePart(const Upload& upload, int number) override {
    return uploads_.CreatePart(upload, number);
  }

  ObjectInfo CompleteUpload(const ObjectPath& path, const std::string& id, const Completion& completion,
                            const Precondition& precondition) override {
    return uploads_.Complete(path, id, completion, precondition);
  }

 private:
  const Clock& clock_;
  File spool_;
  Tree tree_;
  Uploads uploads_;
};

}  // namespace

std::unique_ptr<ObjectStore> OpenLocalStore(const std::string& folder, const Clock& clock) {
  return std::make_unique<LocalStore>(folder, clock);
}

}  // namespace firn::objects
