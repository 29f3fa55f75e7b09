#pragma once

#include <functional>
#include <memory>

#include "platform/objects/object_store.h"

namespace firn::testing {

// A store that tells a hook of each operation on an object. The hook may throw, or do something else first.
class FaultyStore final : public objects::ObjectStore {
 public:
  enum class Moment { kOpen, kCreate, kPublished, kDelete, kDeleted, kList };
  using Hook = std::function<void(Moment, const std::string& key)>;

  FaultyStore(std::unique_ptr<ObjectStore> real, Hook hook) : real_(std::move(real)), hook_(std::move(hook)) {}

  std::optional<objects::Object> Open(const objects::ObjectPath& path) override {
    hook_(Moment::kOpen, path.key);
    return real_->Open(path);
  }
  std::unique_ptr<objects::Draft> Create(const objects::ObjectPath& path) override {
    hook_(Moment::kCreate, path.key);
    return std::make_unique<WatchedDraft>(real_->Create(path), [this, path] { hook_(Moment::kPublished, path.key); });
  }
  void Delete(const objects::ObjectPath& path, const objects::Precondition& precondition) override {
    hook_(Moment::kDelete, path.key);
    real_->Delete(path, precondition);
    hook_(Moment::kDeleted, path.key);
  }
  objects::Listing List(const objects::ListQuery& query) override {
    hook_(Moment::kList, query.prefix);
    return real_->List(query);
  }

  objects::Upload BeginUpload(objects::Upload upload) override { return real_->BeginUpload(std::move(upload)); }
  objects::Upload GetUpload(const objects::ObjectPath& path, const std::string& id) override {
    return real_->GetUpload(path, id);
  }
  std::unique_ptr<objects::Draft> CreatePart(const objects::Upload& upload, int number) override {
    return real_->CreatePart(upload, number);
  }
  std::vector<objects::Part> ListParts(const objects::Upload& upload) override { return real_->ListParts(upload); }
  void AbortUpload(const objects::Upload& upload) override { real_->AbortUpload(upload); }
  objects::ObjectInfo CompleteUpload(const objects::ObjectPath& path, const std::string& id,
                                     const objects::Completion& completion,
                                     const objects::Precondition& precondition) override {
    return real_->CompleteUpload(path, id, completion, precondition);
  }
  std::vector<objects::Upload> ListUploads(const std::string& bucket) override { return real_->ListUploads(bucket); }

 private:
  class WatchedDraft final : public objects::Draft {
   public:
    WatchedDraft(std::unique_ptr<Draft> real, std::function<void()> published)
        : real_(std::move(real)), published_(std::move(published)) {}
    void Append(Source& source) override { real_->Append(source); }
    objects::ObjectInfo& Seal() override { return real_->Seal(); }
    objects::ObjectInfo Publish(const objects::Precondition& precondition) override {
      objects::ObjectInfo info = real_->Publish(precondition);
      published_();
      return info;
    }

   private:
    std::unique_ptr<Draft> real_;
    std::function<void()> published_;
  };

  std::unique_ptr<ObjectStore> real_;
  Hook hook_;
};

}  // namespace firn::testing
