#include "platform/base/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>

#include "platform/base/error.h"

namespace firn {
namespace {

constexpr int kGzipWindow = MAX_WBITS + 16;
using StreamGuard = std::unique_ptr<z_stream, int (*)(z_stream*)>;

z_stream StreamOver(std::string_view bytes) {
  FIRN_CHECK(std::in_range<uInt>(bytes.size()));
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  return stream;
}

// Runs one step of deflate or inflate, appending what it yields.
int Step(z_stream& stream, int (*codec)(z_stream*, int), int flush, std::string& out) {
  std::array<char, 64 << 10> block;
  stream.next_out = reinterpret_cast<Bytef*>(block.data());
  stream.avail_out = block.size();
  const int status = codec(&stream, flush);
  out.append(block.data(), block.size() - stream.avail_out);
  return status;
}

}  // namespace

bool LooksGzipped(std::string_view bytes) { return bytes.starts_with("\x1F\x8B"); }

std::string Gzip(std::string_view bytes) {
  z_stream stream = StreamOver(bytes);
  FIRN_CHECK(deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kGzipWindow, 8, Z_DEFAULT_STRATEGY) == Z_OK);
  const StreamGuard guard(&stream, deflateEnd);
  std::string out;
  int status = Z_OK;
  while (status == Z_OK) status = Step(stream, deflate, Z_FINISH, out);
  FIRN_CHECK(status == Z_STREAM_END);
  return out;
}

std::string Gunzip(std::string_view bytes, size_t limit_bytes) {
  z_stream stream = StreamOver(bytes);
  FIRN_CHECK(inflateInit2(&stream, kGzipWindow) == Z_OK);
  const StreamGuard guard(&stream, inflateEnd);
  std::string out;
  while (true) {
    const int status = Step(stream, inflate, Z_NO_FLUSH, out);
    if (out.size() > limit_bytes) Fail(Code::kTooLarge, "gzip data unpacks past the limit of {} bytes", limit_bytes);
    if (status == Z_STREAM_END && stream.avail_in == 0) return out;
    if (status == Z_STREAM_END) {
      inflateReset(&stream);  // Another member follows.
    } else if (status != Z_OK) {
      Fail(Code::kMalformed, "damaged gzip data: {}", stream.msg != nullptr ? stream.msg : "it ends early");
    }
  }
}

}  // namespace firn
