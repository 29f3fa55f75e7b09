#include "iceberg/codec/variant_json.h"

#include <array>
#include <cmath>

#include "iceberg/codec/variant_layout.h"
#include "iceberg/model/value_text.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

using variant::BasicType;
using variant::Damaged;
using variant::Slice;
using variant::Unsigned;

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
      : out_(out), names_(metadata), bytes_left_(value_bytes) {}

  void Write(std::string_view value, int depth) {
    if (depth > kMaxVariantDepth) Damaged("is nested too deeply");
    Spend(1);
    const BasicType type = variant::BasicTypeOf(value);
    const uint64_t header = Unsigned(value, 0, 1) >> 2;
    const std::string_view rest = value.substr(1);
    if (type == BasicType::kPrimitive) {
      WritePrimitive(header, rest);
    } else if (type == BasicType::kShortString) {
      out_.Value(Take(rest, 0, header));
    } else {
      WriteItems(variant::Container(value), type == BasicType::kObject, depth);
    }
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

  void WriteItems(const variant::Container& items, bool is_object, int depth) {
    is_object ? out_.BeginObject() : out_.BeginArray();
    for (uint64_t i = 0; i < items.size(); ++i) {
      const auto [id, offset] = items[i];
      if (is_object) out_.Key(names_.NameOf(id));
      Write(variant::From(items.values(), offset), depth + 1);
    }
    is_object ? out_.EndObject() : out_.EndArray();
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
  variant::Dictionary names_;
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
