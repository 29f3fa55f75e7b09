#pragma once

#include <functional>

#include "platform/base/digest.h"
#include "platform/base/file.h"
#include "platform/objects/object_store.h"

namespace firn::objects {

// A draft's content as its publisher gets it.
struct Content {
  std::string_view bytes;  // Mapped from a file unless they are few.
  std::string md5;
};

// Holds the content until it is published, because the store wants an object's description and length first, and so
// that a request can be repeated.
class HeldDraft final : public Draft {
 public:
  using Publisher = std::function<void(const Content&, ObjectInfo&, const Precondition&)>;

  HeldDraft(const File& spool, Publisher publish) : spool_(spool), publish_(std::move(publish)) {}

  void Append(Source& source) override;
  ObjectInfo& Seal() override;
  ObjectInfo Publish(const Precondition& precondition) override;

 private:
  void Spill();

  const File& spool_;
  Publisher publish_;
  std::unique_ptr<Hasher> hasher_ = Hasher::For(Algorithm::kMd5);  // Null once sealed.
  std::string md5_;
  std::string memory_;
  std::optional<File> file_;  // It has no name.
  ObjectInfo info_;
};

}  // namespace firn::objects
