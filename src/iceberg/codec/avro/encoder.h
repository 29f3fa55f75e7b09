#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace firn::iceberg::avro {

// Writes Avro's binary encoding. Optional values are unions with null first.
class Encoder {
 public:
  void Long(int64_t number) {
    uint64_t zigzag = (static_cast<uint64_t>(number) << 1) ^ static_cast<uint64_t>(number >> 63);
    for (; zigzag >= 0x80; zigzag >>= 7) bytes_.push_back(static_cast<char>(zigzag | 0x80));
    bytes_.push_back(static_cast<char>(zigzag));
  }

  void Count(size_t count) { Long(static_cast<int64_t>(count)); }
  void Boolean(bool flag) { bytes_.push_back(flag ? 1 : 0); }
  void Fixed(std::string_view bytes) { bytes_ += bytes; }

  void Bytes(std::string_view bytes) {
    Count(bytes.size());
    Fixed(bytes);
  }

  // Starts an optional value, and returns whether it is to follow.
  bool Present(bool present) {
    Long(present ? 1 : 0);
    return present;
  }

  void OptionalLong(const std::optional<int64_t>& number) {
    if (Present(number.has_value())) Long(*number);
  }

  void OptionalBytes(const std::optional<std::string>& bytes) {
    if (Present(bytes.has_value())) Bytes(*bytes);
  }

  // An array of that many items, all of which `write_items` writes.
  template <typename WriteItems>
  void Array(size_t count, const WriteItems& write_items) {
    if (count > 0) Count(count);
    write_items();
    Count(0);
  }

  const std::string& bytes() const { return bytes_; }
  void Clear() { bytes_.clear(); }

 private:
  std::string bytes_;
};

}  // namespace firn::iceberg::avro
