#include "platform/http/connection.h"

#include <array>

#include "platform/base/encoding.h"
#include "platform/base/random.h"
#include "platform/base/text.h"
#include "platform/http/chunks.h"
#include "platform/http/head.h"

namespace firn::http {
namespace {

// A body that the handler left unread is skipped up to this size, to keep the connection.
constexpr uint64_t kMaxSkippedBytes = 64 << 10;

class RequestBody final : public Source {
 public:
  RequestBody(Socket& socket, BufferedSource& input, const Request& request)
      : socket_(socket),
        input_(input),
        chunks_(input),
        remaining_(request.content_length),
        client_waits_(EqualsIgnoringCase(request.headers.Get("expect"), "100-continue")) {}

  size_t Read(std::span<char> into) override {
    if (std::exchange(client_waits_, false))
      socket_.Write(std::array{std::string_view("HTTP/1.1 100 Continue\r\n\r\n")});
    if (remaining_ == 0) return 0;
    broken_ = true;
    const size_t count = remaining_ ? ReadCounted(into, *remaining_) : ReadChunked(into);
    broken_ = false;
    return count;
  }

  // Moves the input on to the next request, where that is cheap.
  bool SkipRest() {
    if (broken_ || !remaining_ || *remaining_ > kMaxSkippedBytes || (client_waits_ && *remaining_ > 0)) return false;
    try {
      ReadAll(*this, kMaxSkippedBytes);
      return true;
    } catch (const Error&) {
      return false;
    }
  }

 private:
  size_t ReadCounted(std::span<char> into, uint64_t& remaining) {
    const size_t count = input_.Read(into.first(std::min<uint64_t>(into.size(), remaining)));
    if (count == 0) Fail(Code::kIncompleteBody, "the body ends {} bytes before its Content-Length", remaining);
    remaining -= count;
    return count;
  }

  size_t ReadChunked(std::span<char> into) {
    if (const size_t count = chunks_.Read(into)) return count;
    for (int lines = 0; lines < kMaxTrailerLines; ++lines) {
      const std::optional<std::string> trailer = input_.ReadLine(kMaxFramingLineBytes);
      if (!trailer) Fail(Code::kIncompleteBody, "the body ends inside its trailers");
      if (trailer->empty()) {
        remaining_ = 0;
        return 0;
      }
    }
    Fail(Code::kMalformed, "the body has more than {} trailers", kMaxTrailerLines);
  }

  Socket& socket_;
  BufferedSource& input_;
  ChunkSource chunks_;
  std::optional<uint64_t> remaining_;  // Unknown until a chunked body ends.
  bool client_waits_;
  bool broken_ = false;
};

}  // namespace

bool Connection::Exchange(const std::function<bool()>& stopping) {
  socket_.RenewPatience();
  if (!HasInput() && !input_.Fill()) return false;
  Request request = NewRequest();
  bool keep_alive = false;
  try {
    keep_alive = ReadRequestHead(input_, request);
  } catch (const Error& error) {
    Send(request, handler_.Refuse(request, error), false);
    return false;
  }
  socket_.RenewPatience();
  RequestBody body(socket_, input_, request);
  request.body = &body;
  const Response response = handler_.Handle(request);
  keep_alive = keep_alive && body.SkipRest() && !stopping();
  Send(request, response, keep_alive);
  return keep_alive;
}

void Connection::Refuse(const Error& error) {
  Request request = NewRequest();
  ReadRequestHead(input_, request);
  Send(request, handler_.Refuse(request, error), false);
}

Request Connection::NewRequest() const {
  return {.id = AsciiUpper(ToHex(RandomBytes(8))), .peer = peer_, .secure = secure_};
}

void Connection::Send(const Request& request, const Response& response, bool keep_alive) {
  socket_.RenewPatience();
  const std::string head = PrintResponseHead(response, keep_alive);
  const bool with_body = request.method != "HEAD";
  std::vector<std::string_view> pieces = {head};
  if (with_body) {
    for (const SharedText& piece : response.body.pieces()) pieces.emplace_back(*piece);
  }
  socket_.Write(pieces);
  if (with_body && response.slice) socket_.Write(*response.slice);
  if (!keep_alive) socket_.Linger();
}

}  // namespace firn::http
