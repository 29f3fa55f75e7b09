#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// The parts of Parquet's variant encoding. Views point into the bytes given, and what reads fails with kCorrupt.
namespace firn::iceberg::variant {

// The low two bits of a value's first byte.
enum class BasicType { kPrimitive, kShortString, kObject, kArray };

[[noreturn]] void Damaged(std::string_view why);
std::string_view Slice(std::string_view bytes, uint64_t offset, uint64_t length);
std::string_view From(std::string_view bytes, uint64_t offset);
// Little-endian.
uint64_t Unsigned(std::string_view bytes, uint64_t offset, uint64_t width);
void AppendUnsigned(std::string& out, uint64_t number, uint64_t width);

BasicType BasicTypeOf(std::string_view value);

// A variant's metadata: the names of its objects' fields, by id.
class Dictionary {
 public:
  explicit Dictionary(std::string_view metadata);

  uint64_t size() const { return size_; }
  std::string_view NameOf(uint64_t id) const;

 private:
  std::string_view metadata_;
  uint64_t width_;
  uint64_t size_;
};

struct Item {
  uint64_t id = 0;      // Of its name. An array's items have none.
  uint64_t offset = 0;  // In the container's values.
};

// An object or an array.
class Container {
 public:
  explicit Container(std::string_view value);

  uint64_t size() const { return size_; }
  Item operator[](uint64_t index) const;
  // The bytes that offsets count in. They may go on past the container's end.
  std::string_view values() const { return values_; }

 private:
  uint64_t id_width_;
  uint64_t offset_width_;
  uint64_t size_;
  std::string_view ids_;
  std::string_view offsets_;
  std::string_view values_;
};

// An object's items must be in the order of their names.
void AppendContainer(std::string& out, BasicType type, std::span<const Item> items, std::string_view values);

}  // namespace firn::iceberg::variant
