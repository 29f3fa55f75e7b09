#include "iceberg/codec/avro/compression.h"

#define ZLIB_CONST
#include <snappy.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <array>

#include "iceberg/model/properties.h"
#include "platform/base/digest.h"
#include "platform/base/error.h"

namespace firn::iceberg::avro {
namespace {

constexpr std::string_view kCodecProperty = "write.avro.compression-codec";
constexpr std::string_view kLevelProperty = "write.avro.compression-level";

// Both in the order of Codec.
using CodecNames = std::array<std::string_view, 4>;
constexpr CodecNames kHeaderNames = {"null", "deflate", "snappy", "zstandard"};
constexpr CodecNames kPropertyNames = {"uncompressed", "gzip", "snappy", "zstd"};

constexpr int kRawDeflateWindow = -MAX_WBITS;
constexpr size_t kCrcBytes = 4;
constexpr size_t kFirstBufferBytes = 16 << 10;

std::optional<Codec> FindCodec(const CodecNames& names, std::string_view name) {
  const auto* found = std::ranges::find(names, name);
  return found != names.end() ? std::optional(static_cast<Codec>(found - names.begin())) : std::nullopt;
}

[[noreturn]] void FailTooLarge() {
  Fail(Code::kCorrupt, "an Avro block unpacks past the limit of {} bytes", kMaxBlockBytes);
}

void Point(z_stream& stream, std::string_view input) {
  stream.next_in = reinterpret_cast<const Bytef*>(input.data());
  stream.avail_in = static_cast<uInt>(input.size());
}

void Aim(z_stream& stream, std::string& output) {
  stream.next_out = reinterpret_cast<Bytef*>(output.data()) + stream.total_out;
  stream.avail_out = static_cast<uInt>(output.size() - stream.total_out);
}

std::string Deflate(std::string_view block, int level) {
  z_stream stream{};
  FIRN_CHECK(deflateInit2(&stream, level, Z_DEFLATED, kRawDeflateWindow, 8, Z_DEFAULT_STRATEGY) == Z_OK);
  const std::unique_ptr<z_stream, int (*)(z_stream*)> guard(&stream, deflateEnd);
  std::string packed(deflateBound(&stream, block.size()), '\0');
  Point(stream, block);
  Aim(stream, packed);
  FIRN_CHECK(deflate(&stream, Z_FINISH) == Z_STREAM_END);
  packed.resize(stream.total_out);
  return packed;
}

std::string PackZstandard(std::string_view block, int level) {
  const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  FIRN_CHECK(context != nullptr);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(block.size()), '\0');
  const size_t size = ZSTD_compress2(context.get(), packed.data(), packed.size(), block.data(), block.size());
  FIRN_CHECK(ZSTD_isError(size) == 0);
  packed.resize(size);
  return packed;
}

std::string PackSnappy(std::string_view block) {
  std::string packed;
  snappy::Compress(block.data(), block.size(), &packed);
  return packed + Digest(Algorithm::kCrc32, block);
}

}  // namespace

std::string_view CodecName(Codec codec) { return kHeaderNames.at(static_cast<size_t>(codec)); }

Codec ParseCodec(std::string_view name) {
  const std::optional<Codec> codec = FindCodec(kHeaderNames, name);
  if (!codec) Fail(Code::kCorrupt, "the Avro codec {} is not null, deflate, snappy or zstandard", Excerpt(name));
  return *codec;
}

Compression Compression::Of(const StringMap& table_properties) {
  const std::string name = AsciiLower(property::Text(table_properties, kCodecProperty, "gzip"));
  std::optional<Codec> codec = FindCodec(kPropertyNames, name);
  if (!codec) codec = FindCodec(kHeaderNames, name);
  if (!codec) Fail(Code::kInvalid, "{} must be gzip, zstd, snappy or uncompressed, not {}", kCodecProperty, name);
  const bool has_levels = codec == Codec::kDeflate || codec == Codec::kZstandard;
  if (!has_levels || !table_properties.contains(kLevelProperty)) return {*codec};

  const int64_t level = property::Integer(table_properties, kLevelProperty, 0);
  const int lowest = codec == Codec::kDeflate ? Z_DEFAULT_COMPRESSION : ZSTD_minCLevel();
  const int highest = codec == Codec::kDeflate ? Z_BEST_COMPRESSION : ZSTD_maxCLevel();
  if (level < lowest || level > highest) {
    Fail(Code::kInvalid, "{} must be from {} to {} for {}", kLevelProperty, lowest, highest, name);
  }
  return {*codec, static_cast<int>(level)};
}

std::string Compress(const Compression& compression, std::string_view block) {
  if (block.size() > kMaxBlockBytes) Fail(Code::kTooLarge, "an Avro row is larger than {} bytes", kMaxBlockBytes);
  switch (compression.codec) {
    case Codec::kDeflate:
      return Deflate(block, compression.level.value_or(Z_DEFAULT_COMPRESSION));
    case Codec::kSnappy:
      return PackSnappy(block);
    case Codec::kZstandard:
      return PackZstandard(block, compression.level.value_or(ZSTD_CLEVEL_DEFAULT));
    default:
      return std::string(block);
  }
}

struct Decompressor::Streams {
  z_stream deflate{};
  ZSTD_DCtx* zstandard = nullptr;

  // Both accept a stream that was never begun.
  ~Streams() {
    inflateEnd(&deflate);
    ZSTD_freeDCtx(zstandard);
  }
};

Decompressor::Decompressor(Codec codec) : codec_(codec), streams_(std::make_unique<Streams>()) {
  if (codec == Codec::kDeflate) FIRN_CHECK(inflateInit2(&streams_->deflate, kRawDeflateWindow) == Z_OK);
  if (codec == Codec::kZstandard) {
    streams_->zstandard = ZSTD_createDCtx();
    FIRN_CHECK(streams_->zstandard != nullptr);
  }
}

Decompressor::~Decompressor() = default;

std::string_view Decompressor::Unpack(std::string_view block) {
  switch (codec_) {
    case Codec::kDeflate:
      return Inflate(block);
    case Codec::kSnappy:
      return UnpackSnappy(block);
    case Codec::kZstandard:
      return UnpackZstandard(block);
    default:
      return block;
  }
}

void Decompressor::MakeRoomAfter(size_t used_bytes) {
  if (used_bytes < buffer_.size()) return;
  if (used_bytes >= kMaxBlockBytes) FailTooLarge();
  buffer_.resize(std::clamp(2 * used_bytes, kFirstBufferBytes, kMaxBlockBytes));
}

// Bytes after the stream's end are let be: Python's writers leave part of zlib's trailer there.
std::string_view Decompressor::Inflate(std::string_view block) {
  z_stream& stream = streams_->deflate;
  inflateReset(&stream);
  Point(stream, block);
  while (true) {
    MakeRoomAfter(stream.total_out);
    Aim(stream, buffer_);
    const int status = inflate(&stream, Z_FINISH);
    if (status == Z_STREAM_END) return {buffer_.data(), stream.total_out};
    if (status != Z_BUF_ERROR || stream.avail_out != 0) {
      Fail(Code::kCorrupt, "damaged deflate data: {}", stream.msg != nullptr ? stream.msg : "it ends early");
    }
  }
}

std::string_view Decompressor::UnpackSnappy(std::string_view block) {
  const std::string_view packed = block.substr(0, block.size() - std::min(block.size(), kCrcBytes));
  size_t size = 0;
  // Validating first keeps a false length from being allocated.
  if (!snappy::GetUncompressedLength(packed.data(), packed.size(), &size) ||
      !snappy::IsValidCompressedBuffer(packed.data(), packed.size())) {
    Fail(Code::kCorrupt, "damaged snappy data");
  }
  if (size > kMaxBlockBytes) FailTooLarge();
  if (!snappy::Uncompress(packed.data(), packed.size(), &buffer_) ||
      Digest(Algorithm::kCrc32, buffer_) != block.substr(packed.size())) {
    Fail(Code::kCorrupt, "damaged snappy data: its checksum does not match");
  }
  return buffer_;
}

std::string_view Decompressor::UnpackZstandard(std::string_view block) {
  ZSTD_inBuffer input{block.data(), block.size(), 0};
  size_t used_bytes = 0;
  while (true) {
    MakeRoomAfter(used_bytes);
    ZSTD_outBuffer output{buffer_.data(), buffer_.size(), used_bytes};
    const size_t status = ZSTD_decompressStream(streams_->zstandard, &output, &input);
    if (ZSTD_isError(status) != 0) Fail(Code::kCorrupt, "damaged zstandard data: {}", ZSTD_getErrorName(status));
    used_bytes = output.pos;
    if (input.pos < input.size) continue;
    if (status == 0) return {buffer_.data(), used_bytes};
    if (output.pos < output.size) Fail(Code::kCorrupt, "damaged zstandard data: it ends early");
  }
}

}  // namespace firn::iceberg::avro
