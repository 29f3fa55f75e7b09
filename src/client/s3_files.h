#pragma once

#include "client/s3_download.h"
#include "client/s3_upload.h"

namespace firn::client {

// The s3:// locations of one server. The endpoint must outlive this, and the files that it opens.
class S3Files final : public iceberg::FileIo {
 public:
  explicit S3Files(const Endpoint& endpoint) : endpoint_(endpoint) {}

  std::shared_ptr<const RandomAccess> Open(const std::string& location) override {
    return OpenDownload({endpoint_, location});
  }

  std::unique_ptr<iceberg::OutputFile> Create(const std::string& location) override {
    return BeginUpload({endpoint_, location});
  }

  void Discard(const std::string& location) override {
    const S3Object object(endpoint_, location);
    object.Send(object.NewRequest("DELETE"));
  }

 private:
  const Endpoint& endpoint_;
};

}  // namespace firn::client
