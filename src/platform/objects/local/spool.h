#pragma once

#include <functional>
#include <memory>
#include <string>

#include "platform/base/digest.h"
#include "platform/base/file.h"
#include "platform/objects/object_store.h"

namespace firn::objects {

// A file in the spool folder, which is removed unless it is moved out first.
class SpoolFile {
 public:
  explicit SpoolFile(const File& spool);
  // A second name for an existing file.
  SpoolFile(const File& spool, const File& folder, const std::string& name);
  SpoolFile(const SpoolFile&) = delete;
  SpoolFile& operator=(const SpoolFile&) = delete;
  ~SpoolFile();

  const File& file() const { return file_; }
  void AppendFile(const File& source, uint64_t bytes) const;
  void MoveTo(const File& folder, const std::string& name);

 private:
  const File& spool_;
  std::string name_;  // Empty once moved.
  File file_;
};

// Streams into a spool file, in bounded memory, and works out the ETag on the way.
class SpooledDraft final : public Draft {
 public:
  using Publisher = std::function<void(SpoolFile&, ObjectInfo&, const Precondition&)>;

  SpooledDraft(const File& spool, Publisher publish) : spooled_(spool), publish_(std::move(publish)) {}

  void Append(Source& source) override;
  ObjectInfo& Seal() override;
  ObjectInfo Publish(const Precondition& precondition) override;

 private:
  SpoolFile spooled_;
  Publisher publish_;
  std::unique_ptr<Hasher> md5_ = Hasher::For(Algorithm::kMd5);  // Null once sealed.
  ObjectInfo info_;
  uint64_t written_back_ = 0;
};

}  // namespace firn::objects
