#include "client/s3_upload.h"

#include "platform/aws/checksum.h"
#include "platform/aws/xml.h"

namespace firn::client {
namespace {

constexpr Algorithm kChecksum = Algorithm::kCrc64Nvme;
constexpr size_t kFirstPartBytes = 8 << 20;

class Upload final : public iceberg::OutputFile {
 public:
  explicit Upload(S3Object object) : object_(std::move(object)) {}

  ~Upload() override {
    if (upload_id_.empty()) return;
    try {
      object_.Send(UploadRequest("DELETE"));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): parts that stay behind are not an object.
    }
  }

  void Write(std::string_view bytes) override {
    while (!bytes.empty()) {
      if (buffer_.size() == PartBytes()) SendPart();
      const std::string_view fitting = bytes.substr(0, PartBytes() - buffer_.size());
      buffer_ += fitting;
      bytes.remove_prefix(fitting.size());
    }
  }

  void Close() override {
    FIRN_CHECK(!std::exchange(closed_, true));
    if (upload_id_.empty()) {
      SendBuffer(object_.NewRequest("PUT"), BufferChecksum());
    } else {
      SendPart();
      // S3 may report a failure in the body of a 200.
      ReadReply(object_.Send(UploadRequest("POST"), completion_.Finish()), "CompleteMultipartUploadResult");
      upload_id_.clear();
    }
    std::string().swap(buffer_);
  }

 private:
  size_t PartBytes() const { return kFirstPartBytes * (1 + (parts_ / 1000)); }
  std::string BufferChecksum() const { return aws::Checksum{kChecksum, Digest(kChecksum, buffer_)}.ToString(); }

  http::Request UploadRequest(std::string method) const {
    http::Request request = object_.NewRequest(std::move(method));
    request.query.Add("uploadId", upload_id_);
    return request;
  }

  aws::XmlElement ReadReply(const http::Reply& reply, std::string_view root) const {
    try {
      return aws::ParseXml(reply.body, root);
    } catch (const Error&) {
      Fail(Code::kInternal, "{}: the server answered {}", object_.location(), Excerpt(reply.body));
    }
  }

  http::Reply SendBuffer(http::Request request, const std::string& checksum) const {
    request.headers.Add(aws::ChecksumHeader(kChecksum), checksum);
    return object_.Send(request, buffer_);
  }

  void Begin() {
    http::Request request = object_.NewRequest("POST");
    request.query.Add("uploads", "");
    request.headers.Add("x-amz-checksum-algorithm", std::string(aws::AlgorithmName(kChecksum)));
    upload_id_ = ReadReply(object_.Send(request), "InitiateMultipartUploadResult").Get("UploadId");
  }

  void SendPart() {
    if (upload_id_.empty()) Begin();
    http::Request request = UploadRequest("PUT");
    request.query.Add("partNumber", std::to_string(parts_ + 1));
    const std::string checksum = BufferChecksum();
    const http::Reply reply = SendBuffer(std::move(request), checksum);
    completion_.Begin("Part").Add("PartNumber", ++parts_).Add("ETag", reply.headers.Get("etag"));
    completion_.Add(fmt::format("Checksum{}", aws::AlgorithmName(kChecksum)), checksum).End();
    buffer_.clear();
  }

  S3Object object_;
  std::string buffer_;
  std::string upload_id_;  // Set while a multipart upload is open.
  size_t parts_ = 0;
  aws::XmlWriter completion_{"CompleteMultipartUpload"};
  bool closed_ = false;
};

}  // namespace

std::unique_ptr<iceberg::OutputFile> BeginUpload(S3Object object) {
  return std::make_unique<Upload>(std::move(object));
}

}  // namespace firn::client
