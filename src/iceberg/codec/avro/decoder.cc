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
    if (!IsPresent(child)) continue;
    // Most of a manifest is these two, and they are worth sparing a call.
    if (child.kind == Kind::kInt || child.kind == Kind::kLong) {
      Long();
    } else if (child.kind == Kind::kBytes) {
      Bytes();
    } else {
      SkipValue(child);
    }
  }
}

void Decoder::SkipItems(const Node& node) {
  const Node& first = node.children.front();
  const Node& item = first.kind == Kind::kRecord && !first.IsOptional() ? first : node;
  while (const int64_t count = Long()) {
    if (count < 0) {
      Bytes();  // Such a run of items starts with its size.
      continue;
    }
    const uint64_t items = CheckedCount(count, first);
    for (uint64_t i = 0; first.takes_bytes && i < items; ++i) SkipChildren(item);
  }
}

}  // namespace firn::iceberg::avro
