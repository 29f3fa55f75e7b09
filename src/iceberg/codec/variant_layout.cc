#include "iceberg/codec/variant_layout.h"

#include <algorithm>
#include <bit>

#include "platform/base/error.h"

namespace firn::iceberg::variant {
namespace {

uint64_t WidthOf(uint64_t number) {
  if (number > UINT32_MAX) Damaged("passes 4 GiB");
  return (std::bit_width(number | 1) + 7) / 8;
}

}  // namespace

void Damaged(std::string_view why) { Fail(Code::kCorrupt, "a variant value {}", why); }

std::string_view Slice(std::string_view bytes, uint64_t offset, uint64_t length) {
  if (offset > bytes.size() || length > bytes.size() - offset) Damaged("ends early");
  return bytes.substr(offset, length);
}

std::string_view From(std::string_view bytes, uint64_t offset) { return Slice(bytes, offset, bytes.size() - offset); }

uint64_t Unsigned(std::string_view bytes, uint64_t offset, uint64_t width) {
  const std::string_view digits = Slice(bytes, offset, width);
  uint64_t number = 0;
  for (size_t i = width; i > 0; --i) number = (number << 8) | static_cast<uint8_t>(digits[i - 1]);
  return number;
}

void AppendUnsigned(std::string& out, uint64_t number, uint64_t width) {
  for (uint64_t i = 0; i < width; ++i, number >>= 8) out += static_cast<char>(number);
}

BasicType BasicTypeOf(std::string_view value) { return static_cast<BasicType>(Unsigned(value, 0, 1) & 3); }

Dictionary::Dictionary(std::string_view metadata)
    : metadata_(metadata), width_((Unsigned(metadata, 0, 1) >> 6) + 1), size_(Unsigned(metadata, 1, width_)) {
  if ((Unsigned(metadata, 0, 1) & 0xF) != 1) Damaged("is not of version 1");
}

std::string_view Dictionary::NameOf(uint64_t id) const {
  if (id >= size_) Damaged("has a field without a name");
  const auto offset = [&](uint64_t index) { return Unsigned(metadata_, 1 + ((index + 1) * width_), width_); };
  return Slice(From(metadata_, 1 + ((size_ + 2) * width_)), offset(id), offset(id + 1) - offset(id));
}

Container::Container(std::string_view value) {
  const bool is_object = BasicTypeOf(value) == BasicType::kObject;
  const uint64_t header = Unsigned(value, 0, 1) >> 2;
  const uint64_t size_width = (header & (is_object ? 16 : 4)) != 0 ? 4 : 1;
  id_width_ = is_object ? ((header >> 2) & 3) + 1 : 0;
  offset_width_ = (header & 3) + 1;
  size_ = Unsigned(value, 1, size_width);
  ids_ = From(value, 1 + size_width);
  offsets_ = From(ids_, size_ * id_width_);
  values_ = From(offsets_, (size_ + 1) * offset_width_);
}

Item Container::operator[](uint64_t index) const {
  return {Unsigned(ids_, index * id_width_, id_width_), Unsigned(offsets_, index * offset_width_, offset_width_)};
}

void AppendContainer(std::string& out, BasicType type, std::span<const Item> items, std::string_view values) {
  const bool is_object = type == BasicType::kObject;
  const bool is_large = items.size() > UINT8_MAX;
  const uint64_t id_width = WidthOf(items.empty() ? 0 : std::ranges::max(items, {}, &Item::id).id);
  const uint64_t offset_width = WidthOf(values.size());
  uint64_t header = offset_width - 1;
  if (is_object) header |= (id_width - 1) << 2;
  if (is_large) header |= is_object ? 16 : 4;
  AppendUnsigned(out, (header << 2) | static_cast<uint64_t>(type), 1);
  AppendUnsigned(out, items.size(), is_large ? 4 : 1);
  for (const Item& item : items) AppendUnsigned(out, item.id, is_object ? id_width : 0);
  for (const Item& item : items) AppendUnsigned(out, item.offset, offset_width);
  AppendUnsigned(out, values.size(), offset_width);
  out += values;
}

}  // namespace firn::iceberg::variant
