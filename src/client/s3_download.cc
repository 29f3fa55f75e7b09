#include "client/s3_download.h"

#include <algorithm>
#include <mutex>

namespace firn::client {
namespace {

constexpr size_t kWindowBytes = 1 << 20;
// A shorter read fetches a whole window, since the next is likely to follow it.
constexpr size_t kShortReadBytes = 256 << 10;

struct Window {
  uint64_t offset = 0;
  std::string bytes;

  bool Serve(uint64_t from, std::span<char> into) const {
    if (from < offset || from + into.size() > offset + bytes.size()) return false;
    bytes.copy(into.data(), into.size(), from - offset);
    return true;
  }
};

class RangedObject final : public RandomAccess {
 public:
  RangedObject(S3Object object, std::string_view etag, Window tail)
      : object_(std::move(object)), etag_(etag), tail_(std::move(tail)) {}

  uint64_t size() const override { return tail_.offset + tail_.bytes.size(); }

  void ReadAt(uint64_t offset, std::span<char> into) const override {
    if (offset > size() || into.size() > size() - offset) {
      Fail(Code::kCorrupt, "{} ends early, at byte {}", object_.location(), size());
    }
    if (into.empty() || tail_.Serve(offset, into)) return;
    if (into.size() >= kShortReadBytes) {
      Fetch(offset, into);
      return;
    }
    const std::scoped_lock lock(mutex_);
    if (recent_.Serve(offset, into)) return;
    Window next{offset, std::string(std::min<uint64_t>(kWindowBytes, size() - offset), '\0')};
    Fetch(offset, next.bytes);
    recent_ = std::move(next);
    recent_.Serve(offset, into);
  }

 private:
  void Fetch(uint64_t offset, std::span<char> into) const {
    http::Request request = object_.NewRequest("GET");
    request.headers.Add("range", fmt::format("bytes={}-{}", offset, offset + into.size() - 1));
    if (!etag_.empty()) request.headers.Add("if-match", etag_);
    if (object_.Send(request, {}, into).placed_bytes != into.size()) {
      Fail(Code::kInternal, "{}: the server sent less than the range asked for", object_.location());
    }
  }

  S3Object object_;
  std::string etag_;
  Window tail_;
  mutable std::mutex mutex_;
  mutable Window recent_;
};

}  // namespace

std::shared_ptr<const RandomAccess> OpenDownload(S3Object object) {
  http::Request request = object.NewRequest("GET");
  request.headers.Add("range", fmt::format("bytes=-{}", kWindowBytes));
  http::Reply reply;
  try {
    reply = object.Send(request);
  } catch (const Error& error) {
    if (error.code() != Code::kBadRange) throw;  // An empty object has no last bytes.
  }
  if (reply.status != 206) return std::make_shared<MemoryBytes>(std::move(reply.body));

  const auto size = ParseInteger<uint64_t>(SplitOnce(reply.headers.Get("content-range"), '/').second);
  if (!size || reply.body.size() != std::min<uint64_t>(*size, kWindowBytes)) {
    Fail(Code::kInternal, "{}: the server's Content-Range does not fit what it sent", object.location());
  }
  if (*size == reply.body.size()) return std::make_shared<MemoryBytes>(std::move(reply.body));
  Window tail{*size - reply.body.size(), std::move(reply.body)};
  return std::make_shared<RangedObject>(std::move(object), reply.headers.Get("etag"), std::move(tail));
}

}  // namespace firn::client
