#pragma once

#include "platform/objects/s3/remote.h"

namespace firn::objects {

// One of the store's own multipart uploads.
class Multipart {
 public:
  Multipart(const Remote& remote, ObjectPath path, std::string id)
      : remote_(remote), path_(std::move(path)), id_(std::move(id)) {}

  // `headers` are the new object's.
  static Multipart Begin(const Remote& remote, const ObjectPath& path, const http::Fields& headers);

  const std::string& id() const { return id_; }

  http::Request ForPart(int number) const;
  // Returns its ETag.
  std::string PutPart(int number, std::string_view bytes, std::string_view md5) const;
  std::vector<Part> Parts() const;
  // Returns the error's code if it is that of a condition, or of an upload that has ended.
  std::string Complete(const std::vector<PartClaim>& parts, const http::Fields& conditions) const;
  void Abort() const;

 private:
  http::Request For(std::string method) const;

  const Remote& remote_;
  ObjectPath path_;
  std::string id_;
};

}  // namespace firn::objects
