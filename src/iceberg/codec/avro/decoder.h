#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "iceberg/codec/avro/schema.h"

namespace firn::iceberg::avro {

// Reads Avro's binary encoding from bytes that it does not own. Whatever does not fit fails with kCorrupt.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes = {}) : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  size_t bytes_left() const { return static_cast<size_t>(end_ - next_); }

  [[gnu::always_inline]] int64_t Long() {
    if (next_ != end_ && (*next_ & 0x80) == 0) [[likely]] {
      const int64_t byte = static_cast<uint8_t>(*next_++);
      return (byte >> 1) ^ -(byte & 1);
    }
    uint64_t zigzag = 0;
    for (int shift = 0; shift < 64 && next_ != end_; shift += 7) {
      const auto byte = static_cast<uint8_t>(*next_++);
      zigzag |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return static_cast<int64_t>((zigzag >> 1) ^ -(zigzag & 1));
    }
    Damaged("a number does not end");
  }

  [[gnu::always_inline]] int32_t Int() {
    const int64_t number = Long();
    if (number != static_cast<int32_t>(number)) Damaged("an int is out of range");
    return static_cast<int32_t>(number);
  }

  bool Boolean() {
    const char byte = Fixed(1).front();
    if (byte != 0 && byte != 1) Damaged("a boolean is neither true nor false");
    return byte == 1;
  }

  template <typename FloatOrDouble>
  FloatOrDouble Real() {
    FloatOrDouble value = 0;
    const std::string_view bytes = Fixed(sizeof value);
    std::memcpy(&value, bytes.data(), bytes.size());
    return value;
  }

  std::string_view Fixed(size_t size) {
    if (size > bytes_left()) Damaged("a value runs past the end of its block");
    next_ += size;
    return {next_ - size, size};
  }

  [[gnu::always_inline]] std::string_view Bytes() { return Fixed(static_cast<size_t>(Long())); }

  // Call before reading any node's value. False for a null, which has then been read.
  bool IsPresent(const Node& node) {
    if (!node.IsOptional()) return node.kind != Kind::kNull;
    const int64_t branch = Long();
    if (branch != 0 && branch != 1) Damaged("a union has no such branch");
    return branch != node.null_branch && node.kind != Kind::kNull;
  }

  // Each of these reads the value of a node that is present, and fails if the node has another type.
  int64_t Long(const Node& node) {
    if (node.kind != Kind::kLong && node.kind != Kind::kInt) node.Reject("is not an integer");
    return Long();
  }

  int32_t Int(const Node& node) {
    if (node.kind != Kind::kLong && node.kind != Kind::kInt) node.Reject("is not an integer");
    return Int();
  }

  bool Boolean(const Node& node) {
    if (node.kind != Kind::kBoolean) node.Reject("is not a boolean");
    return Boolean();
  }

  std::string_view Bytes(const Node& node) {
    if (node.kind == Kind::kFixed) return Fixed(node.size);
    if (node.kind != Kind::kBytes && node.kind != Kind::kString) node.Reject("is neither text nor bytes");
    return Bytes();
  }

  // Calls `read_item` once for each item of an array or entry of a map.
  template <typename ReadItem>
  void ForEachItem(const Node& node, const ReadItem& read_item) {
    if (node.kind != Kind::kArray && node.kind != Kind::kMap) node.Reject("is not a collection");
    while (const int64_t count = Long()) {
      if (count < 0) Long();  // The size in bytes.
      for (uint64_t left = CheckedCount(count, node.children.front()); left > 0; --left) read_item();
    }
  }

  // The same for a node with `plain_values`, several times faster. Calls `visit(key, value)`, where T is the type of
  // the values: int64_t or std::string_view.
  template <typename T, typename Visit>
  void ForEachPair(const Node& map, const Visit& visit) {
    while (const int64_t count = Long()) {
      if (count < 0) Long();
      uint64_t left = CheckedCount(count, map.children.front());
      Decoder in = *this;  // A copy stays in registers.
      for (; left > 0; --left) {
        const int32_t key = in.Int();
        if constexpr (std::is_same_v<T, int64_t>) {
          visit(key, in.Long());
        } else {
          visit(key, in.Bytes());
        }
      }
      next_ = in.next_;
    }
  }

  // The magnitude of a count, if there can be that many of the item.
  uint64_t CheckedCount(int64_t count, const Node& item);

  // Passes over a node that is present.
  void SkipValue(const Node& node);

 private:
  // Items that take no bytes cannot be checked against the input.
  static constexpr uint64_t kMaxEmptyItems = 1 << 20;

  [[noreturn]] static void Damaged(const char* how);
  void SkipItems(const Node& node);
  void SkipChildren(const Node& node);
  void SkipLongs(uint64_t count);

  const char* next_;
  const char* end_;
  uint64_t empty_items_left_ = kMaxEmptyItems;
};

}  // namespace firn::iceberg::avro
