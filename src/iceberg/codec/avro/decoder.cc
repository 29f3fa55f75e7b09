#include "iceberg/codec/avro/decoder.h"

#include "platform/base/error.h"

namespace firn::iceberg::avro {

void Decoder::Damaged(const char* how) { Fail(Code::kCorrupt, "damaged Avro data: {}", how); }

uint64_t Decoder::CheckedCount(int64_t count, const Node& item) {
  const uint64_t items = count < 0 ? -static_cast<uint64_t>(count) : static_cast<uint64_t>(count);
  if (item.takes_bytes) {
    if (items > bytes_left()) Damaged("a count is larger than its block");
  } else {
    if (items > empty_items_left_) Damaged("a block has too many items that take no bytes");
    empty_items_left_ -= items;
  }
  return items;
}

void Decoder::SkipValue(const Node& node) {
  switch (node.kind) {
    case Kind::kNull:
      break;
    case Kind::kBoolean:
      Boolean();
      break;
    case Kind::kInt:
    case Kind::kLong:
    case Kind::kEnum:
      Long();
      break;
    case Kind::kFloat:
      Fixed(sizeof(float));
      break;
    case Kind::kDouble:
      Fixed(sizeof(double));
      break;
    case Kind::kBytes:
    case Kind::kString:
    case Kind::kFixed:
      Bytes(node);
      break;
    case Kind::kRecord:
      SkipChildren(node);
      break;
    case Kind::kArray:
    case Kind::kMap:
      SkipItems(node);
      break;
    case Kind::kUnion: {
      const auto branch = static_cast<size_t>(Long());
      if (branch >= node.children.size()) Damaged("a union has no such branch");
      SkipValue(node.children[branch]);
    }
  }
}

void Decoder::SkipChildren(const Node& node) {
  for (const Node& child : node.children) {
    if (IsPresent(child)) SkipValue(child);
  }
}

void Decoder::SkipItems(const Node& node) {
  if (node.plain_values == Kind::kBytes) return ForEachPair<std::string_view>(node, [](int32_t, std::string_view) {});
  const Node& item = node.children.front();
  while (const int64_t count = Long()) {
    if (count < 0) {
      Bytes();  // Such a run of items starts with its size.
    } else if (node.plain_values == Kind::kLong) {
      SkipLongs(2 * CheckedCount(count, item));
    } else {
      for (uint64_t left = CheckedCount(count, item); item.takes_bytes && left > 0; --left) SkipChildren(node);
    }
  }
}

// Each number ends with a byte whose top bit is clear. Counting those needs no branch that depends on their lengths.
void Decoder::SkipLongs(uint64_t count) {
  const char* next = next_;
  for (; count > 0 && next != end_; ++next) count -= (*next & 0x80) == 0 ? 1 : 0;
  if (count > 0) Damaged("a number does not end");
  next_ = next;
}

}  // namespace firn::iceberg::avro
