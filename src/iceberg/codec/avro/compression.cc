#include "iceberg/codec/avro/compression.h"

#include <libdeflate.h>
#include <snappy.h>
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

constexpr int kUsualDeflateLevel = 6;
constexpr int kBestDeflateLevel = 9;
constexpr size_t kCrcBytes = 4;
constexpr size_t kFirstBufferBytes = 96 << 10;  // Most writers end a block just past 64 KiB.

std::optional<Codec> FindCodec(const CodecNames& names, std::string_view name) {
  const auto* found = std::ranges::find(names, name);
  return found != names.end() ? std::optional(static_cast<Codec>(found - names.begin())) : std::nullopt;
}

[[noreturn]] void FailTooLarge() {
  Fail(Code::kCorrupt, "an Avro block unpacks past the limit of {} bytes", kMaxBlockBytes);
}

// A negative level asks for the usual one, as in zlib.
std::string Deflate(std::string_view block, int level) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(level < 0 ? kUsualDeflateLevel : level), libdeflate_free_compressor);
  FIRN_CHECK(compressor != nullptr);
  std::string packed(libdeflate_deflate_compress_bound(compressor.get(), block.size()), '\0');
  packed.resize(
      libdeflate_deflate_compress(compressor.get(), block.data(), block.size(), packed.data(), packed.size()));
  FIRN_CHECK(!packed.empty());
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
  const int lowest = codec == Codec::kDeflate ? -1 : ZSTD_minCLevel();
  const int highest = codec == Codec::kDeflate ? kBestDeflateLevel : ZSTD_maxCLevel();
  if (level < lowest || level > highest) {
    Fail(Code::kInvalid, "{} must be from {} to {} for {}", kLevelProperty, lowest, highest, name);
  }
  return {*codec, static_cast<int>(level)};
}

std::string Compress(const Compression& compression, std::string_view block) {
  if (block.size() > kMaxBlockBytes) Fail(Code::kTooLarge, "an Avro row is larger than {} bytes", kMaxBlockBytes);
  switch (compression.codec) {
    case Codec::kDeflate:
      return Deflate(block, compression.level.value_or(kUsualDeflateLevel));
    case Codec::kSnappy:
      return PackSnappy(block);
    case Codec::kZstandard:
      return PackZstandard(block, compression.level.value_or(ZSTD_CLEVEL_DEFAULT));
    default:
      return std::string(block);
  }
}

struct Decompressor::Streams {
  libdeflate_decompressor* deflate = nullptr;
  ZSTD_DCtx* zstandard = nullptr;

  // Both accept null.
  ~Streams() {
    libdeflate_free_decompressor(deflate);
    ZSTD_freeDCtx(zstandard);
  }
};

Decompressor::Decompressor(Codec codec) : codec_(codec), streams_(std::make_unique<Streams>()) {
  if (codec == Codec::kDeflate) {
    streams_->deflate = libdeflate_alloc_decompressor();
    FIRN_CHECK(streams_->deflate != nullptr);
  }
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
  // The size is not stored, and libdeflate cannot resume, so a block that does not fit is begun again in a larger
  // buffer.
  for (MakeRoomAfter(0);; MakeRoomAfter(buffer_.size())) {
    size_t size = 0;
    const auto result = libdeflate_deflate_decompress(streams_->deflate, block.data(), block.size(), buffer_.data(),
                                                      buffer_.size(), &size);
    if (result == LIBDEFLATE_SUCCESS) return {buffer_.data(), size};
    if (result != LIBDEFLATE_INSUFFICIENT_SPACE) Fail(Code::kCorrupt, "damaged deflate data");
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
