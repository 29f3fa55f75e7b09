#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "platform/base/text.h"

namespace firn::iceberg::avro {

// Packed or unpacked.
inline constexpr size_t kMaxBlockBytes = 256 << 20;

enum class Codec { kNull, kDeflate, kSnappy, kZstandard };

// The names in a file's header. An unknown one fails with kCorrupt.
std::string_view CodecName(Codec codec);
Codec ParseCodec(std::string_view name);

struct Compression {
  Codec codec = Codec::kDeflate;
  std::optional<int> level;

  // By write.avro.compression-codec and write.avro.compression-level. Fails with kInvalid.
  static Compression Of(const StringMap& table_properties);
};

std::string Compress(const Compression& compression, std::string_view block);

// Keeps its buffer and the library's state between blocks, as some writers make a block of every row.
class Decompressor {
 public:
  explicit Decompressor(Codec codec);
  ~Decompressor();

  // The result lasts until the next call, and no longer than the input. Fails with kCorrupt.
  std::string_view Unpack(std::string_view block);

 private:
  struct Streams;

  std::string_view Inflate(std::string_view block);
  std::string_view UnpackSnappy(std::string_view block);
  std::string_view UnpackZstandard(std::string_view block);
  void MakeRoomAfter(size_t used_bytes);

  Codec codec_;
  std::unique_ptr<Streams> streams_;
  std::string buffer_;
};

}  // namespace firn::iceberg::avro
