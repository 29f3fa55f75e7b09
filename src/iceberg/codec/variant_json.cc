#include "iceberg/codec/variant_json.h"

#include <array>
#include <cmath>

#include "iceberg/model/value_text.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

[[noreturn]] void Damaged(std::string_view why) { Fail(Code::kCorrupt, "a variant value {}", why); }

std::string_view Slice(std::string_view bytes, uint64_t offset, uint64_t length) {
  if (offset > bytes.size() || length > bytes.size() - offset) Damaged("ends early");
  return bytes.substr(offset, length);
}

std::string_view From(std::string_view bytes, uint64_t offset) { return Slice(bytes, offset, bytes.size() - offset); }

// Little-endian.
uint64_t Unsigned(std::string_view bytes, uint64_t offset, uint64_t width) {
  const std::string_view digits = Slice(bytes, offset, width);
  uint64_t number = 0;
  for (size_t i = width; i > 0; --i) number = (number << 8) | static_cast<uint8_t>(digits[i - 1]);
  return number;
}

Int128 Signed(std::string_view digits) {
  Int128 number = static_cast<uint8_t>(digits.back()) >= 0x80 ? -1 : 0;
  for (size_t i = digits.size(); i > 0; --i) number = (number << 8) | static_cast<uint8_t>(digits[i - 1]);
  return number;
}

struct Primitive {
  TypeKind kind;
  size_t width;  // For strings and binaries, that of the length.
};

// By type id.
constexpr auto kPrimitives = [] {
  using enum TypeKind;
  return std::to_array<Primitive>({
      {kUnknown, 0},       {kBoolean, 0},     {kBoolean, 0}, {kLong, 1},    {kLong, 2},     {kLong, 4},
      {kLong, 8},          {kDouble, 8},      {kDecimal, 5}, {kDecimal, 9}, {kDecimal, 17}, {kDate, 4},
      {kTimestampTz, 8},   {kTimestamp, 8},   {kFloat, 4},   {kBinary, 4},  {kString, 4},   {kTime, 8},
      {kTimestampTzNs, 8}, {kTimestampNs, 8}, {kUuid, 16},
  });
}();

class VariantPrinter {
 public:
  VariantPrinter(JsonWriter& out, std::string_view metadata, size_t value_bytes)
      : out_(out), metadata_(metadata), bytes_left_(value_bytes) {
    if ((Unsigned(metadata, 0, 1) & 0xF) != 1) Damaged("is not of version 1");
  }

  void Write(std::string_view value, int depth) {
    if (depth > kMaxVariantDepth) Damaged("is nested too deeply");
    Spend(1);
    const uint64_t basic_type = Unsigned(value, 0, 1) & 3;
    const uint64_t header = Unsigned(value, 0, 1) >> 2;
    const std::string_view rest = value.substr(1);
    if (basic_type == 0) WritePrimitive(header, rest);
    if (basic_type == 1) out_.Value(Take(rest, 0, header));
    if (basic_type == 2) WriteItems(rest, (header & 16) != 0, ((header >> 2) & 3) + 1, (header & 3) + 1, depth);
    if (basic_type == 3) WriteItems(rest, (header & 4) != 0, 0, (header & 3) + 1, depth);
  }

 private:
  // Offsets that point to the same bytes could make a small value print without end.
  void Spend(size_t bytes) {
    if (bytes > bytes_left_) Damaged("ends early, or uses its bytes twice");
    bytes_left_ -= bytes;
  }

  std::string_view Take(std::string_view bytes, uint64_t offset, uint64_t length) {
    Spend(length);
    return Slice(bytes, offset, length);
  }

  std::string_view NameOf(uint64_t id) const {
    const uint64_t width = (Unsigned(metadata_, 0, 1) >> 6) + 1;
    const uint64_t names = Unsigned(metadata_, 1, width);
    if (id >= names) Damaged("has a field without a name");
    const auto offset = [&](uint64_t index) { return Unsigned(metadata_, 1 + ((index + 1) * width), width); };
    return Slice(From(metadata_, 1 + ((names + 2) * width)), offset(id), offset(id + 1) - offset(id));
  }

  // An array is an object whose items have no ids.
  void WriteItems(std::string_view bytes, bool is_large, uint64_t id_width, uint64_t offset_width, int depth) {
    const uint64_t ids = is_large ? 4 : 1;
    const uint64_t count = Unsigned(bytes, 0, ids);
    const uint64_t offsets = ids + (count * id_width);
    const std::string_view values = From(bytes, offsets + ((count + 1) * offset_width));
    id_width > 0 ? out_.BeginObject() : out_.BeginArray();
    for (uint64_t i = 0; i < count; ++i) {
      if (id_width > 0) out_.Key(NameOf(Unsigned(bytes, ids + (i * id_width), id_width)));
      Write(From(values, Unsigned(bytes, offsets + (i * offset_width), offset_width)), depth + 1);
    }
    id_width > 0 ? out_.EndObject() : out_.EndArray();
  }

  void WritePrimitive(uint64_t id, std::string_view bytes) {
    using enum TypeKind;
    if (id >= kPrimitives.size()) Damaged(fmt::format("has the unknown type {}", id));
    const auto [kind, width] = kPrimitives[id];
    const std::string_view fixed = Take(bytes, 0, width);
    Type type{kind};
    Value value;
    if (kind == kBoolean) {
      value = id == 1;
    } else if (kind == kDecimal) {
      type.scale = static_cast<uint8_t>(fixed[0]);
      value = Signed(fixed.substr(1));
    } else if (kind == kString || kind == kBinary) {
      value = std::string(Take(bytes, width, Unsigned(bytes, 0, width)));
    } else if (kind == kUuid || type.IsFloatingPoint()) {
      value = FromBytes(fixed, type).value();
    } else if (kind != kUnknown) {
      value = static_cast<int64_t>(Signed(fixed));
    }
    WritePlainValue(out_, value, type);
  }

  JsonWriter& out_;
  std::string_view metadata_;
  size_t bytes_left_;
};

}  // namespace

void WritePlainValue(JsonWriter& out, const Value& value, const Type& type) {
  const auto* real = std::get_if<double>(&value);
  const bool bare = IsNull(value) || type.kind == TypeKind::kBoolean || type.kind == TypeKind::kInt ||
                    type.kind == TypeKind::kLong || (real != nullptr && std::isfinite(*real));
  bare ? out.Raw(FormatValue(value, type)) : out.Value(FormatValue(value, type));
}

void WriteVariant(JsonWriter& out, std::string_view metadata, std::string_view value) {
  VariantPrinter(out, metadata, value.size()).Write(value, 0);
}

}  // namespace firn::iceberg
