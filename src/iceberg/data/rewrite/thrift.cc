#include "iceberg/data/rewrite/thrift.h"

#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

enum WireType : uint8_t { kStop, kTrue, kFalse, kByte, kI16, kI32, kI64, kDouble, kBinary, kList, kSet, kMap, kStruct };

constexpr size_t kLongList = 15;  // In a list's first byte, says that the size follows.
constexpr int kMaxIdStep = 15;

std::string_view Take(std::string_view& bytes, uint64_t count) {
  if (count > bytes.size()) Fail(Code::kCorrupt, "a Thrift value ends early");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

uint8_t TakeByte(std::string_view& bytes) { return static_cast<uint8_t>(Take(bytes, 1)[0]); }

uint64_t TakeVarint(std::string_view& bytes) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const uint64_t byte = TakeByte(bytes);
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
  Fail(Code::kCorrupt, "a Thrift number is too long");
}

int64_t TakeSigned(std::string_view& bytes) {
  const uint64_t zigzag = TakeVarint(bytes);
  return static_cast<int64_t>((zigzag >> 1) ^ -(zigzag & 1));
}

std::string Varint(uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes.push_back(static_cast<char>(value | 0x80));
  bytes.push_back(static_cast<char>(value));
  return bytes;
}

std::string Signed(int64_t value) { return Varint((static_cast<uint64_t>(value) << 1) ^ (value < 0 ? UINT64_MAX : 0)); }

// Moves `id` on to the field's, and gives its type.
uint8_t TakeFieldHeader(std::string_view& bytes, int& id) {
  const uint8_t header = TakeByte(bytes);
  if (header == kStop) return kStop;
  const int64_t next = header >> 4 == 0 ? TakeSigned(bytes) : id + (header >> 4);
  if (next <= 0 || next > INT16_MAX || (header & 15) == kStop) Fail(Code::kCorrupt, "a Thrift field has a bad header");
  id = static_cast<int>(next);
  return header & 15;
}

struct ListHeader {
  uint8_t item_type;
  size_t size;
};

ListHeader TakeListHeader(std::string_view& bytes) {
  const size_t header = TakeByte(bytes);
  const size_t size = header >> 4 == kLongList ? TakeVarint(bytes) : header >> 4;
  if (size > ThriftStruct::kMaxListItems) Fail(Code::kCorrupt, "a Thrift list has {} items", size);
  return {static_cast<uint8_t>(header & 15), size};
}

void Skip(std::string_view& bytes, uint8_t type, int depth) {
  if (depth > ThriftStruct::kMaxDepth) Fail(Code::kCorrupt, "Thrift values nest too deeply");
  if (type >= kI16 && type <= kI64) {
    TakeVarint(bytes);
  } else if (type == kByte || type == kDouble) {
    Take(bytes, type == kByte ? 1 : sizeof(double));
  } else if (type == kBinary) {
    Take(bytes, TakeVarint(bytes));
  } else if (type == kList) {
    const ListHeader list = TakeListHeader(bytes);
    // A boolean field is all in its header, but an item takes a byte.
    const uint8_t item_type = list.item_type == kTrue || list.item_type == kFalse ? uint8_t{kByte} : list.item_type;
    for (size_t item = 0; item < list.size; ++item) Skip(bytes, item_type, depth + 1);
  } else if (type == kStruct) {
    int id = 0;
    while (const uint8_t field_type = TakeFieldHeader(bytes, id)) Skip(bytes, field_type, depth + 1);
  } else if (type != kTrue && type != kFalse) {
    Fail(Code::kCorrupt, "Parquet has no use for the Thrift type {}", type);
  }
}

}  // namespace

ThriftStruct ThriftStruct::Consume(std::string_view& bytes) {
  ThriftStruct result;
  int id = 0;
  while (const uint8_t type = TakeFieldHeader(bytes, id)) {
    const std::string_view start = bytes;
    Skip(bytes, type, 1);
    result.fields_[id] = {type, std::string(start.substr(0, start.size() - bytes.size()))};
  }
  return result;
}

std::string ThriftStruct::Encode() const {
  std::string bytes;
  int previous = 0;
  for (const auto& [id, field] : fields_) {
    const int step = id - previous;
    previous = id;
    bytes.push_back(static_cast<char>((step <= kMaxIdStep ? step << 4 : 0) | field.type));
    if (step > kMaxIdStep) bytes += Signed(id);
    bytes += field.bytes;
  }
  bytes.push_back(kStop);
  return bytes;
}

bool ThriftStruct::HasSame(int id, const ThriftStruct& other) const {
  return Has(id) && other.Has(id) && fields_.at(id) == other.fields_.at(id);
}

std::string_view ThriftStruct::BytesOf(int id, uint8_t lowest_type, uint8_t highest_type) const {
  const auto found = fields_.find(id);
  if (found == fields_.end() || found->second.type < lowest_type || found->second.type > highest_type) {
    Fail(Code::kCorrupt, "the Thrift field {} is absent or of another type", id);
  }
  return found->second.bytes;
}

int64_t ThriftStruct::Integer(int id) const {
  std::string_view bytes = BytesOf(id, kI16, kI64);
  return TakeSigned(bytes);
}

ThriftStruct ThriftStruct::Struct(int id) const {
  std::string_view bytes = BytesOf(id, kStruct, kStruct);
  return Consume(bytes);
}

std::vector<ThriftStruct> ThriftStruct::Structs(int id) const {
  std::string_view bytes = BytesOf(id, kList, kList);
  const ListHeader list = TakeListHeader(bytes);
  if (list.size > 0 && list.item_type != kStruct) Fail(Code::kCorrupt, "the Thrift field {} lists no structs", id);
  std::vector<ThriftStruct> items;
  while (items.size() < list.size) items.push_back(Consume(bytes));
  return items;
}

void ThriftStruct::SetInt32(int id, int64_t value) {
  FIRN_CHECK(value >= INT32_MIN && value <= INT32_MAX);
  fields_[id] = {kI32, Signed(value)};
}

void ThriftStruct::SetInt64(int id, int64_t value) { fields_[id] = {kI64, Signed(value)}; }

void ThriftStruct::SetStruct(int id, const ThriftStruct& value) { fields_[id] = {kStruct, value.Encode()}; }

void ThriftStruct::SetStructs(int id, const std::vector<ThriftStruct>& values) {
  std::string bytes(1, static_cast<char>((std::min(values.size(), kLongList) << 4) | kStruct));
  if (values.size() >= kLongList) bytes += Varint(values.size());
  for (const ThriftStruct& value : values) bytes += value.Encode();
  fields_[id] = {kList, std::move(bytes)};
}

}  // namespace firn::iceberg
