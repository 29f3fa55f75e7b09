#include "catalog/glue/hive_types.h"

#include <algorithm>
#include <array>

#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::catalog {
namespace {

using iceberg::Field;
using iceberg::Type;
using iceberg::TypeKind;

constexpr int kMaxDepth = 32;

// Read both ways; the first that fits wins.
using Pair = std::pair<std::string_view, TypeKind>;
constexpr auto kPlainTypes = std::to_array<Pair>({
    {"boolean", TypeKind::kBoolean},
    {"int", TypeKind::kInt},
    {"integer", TypeKind::kInt},
    {"smallint", TypeKind::kInt},
    {"tinyint", TypeKind::kInt},
    {"bigint", TypeKind::kLong},
    {"float", TypeKind::kFloat},
    {"double", TypeKind::kDouble},
    {"date", TypeKind::kDate},
    {"timestamp", TypeKind::kTimestamp},
    {"timestamp", TypeKind::kTimestampTz},
    {"timestamp", TypeKind::kTimestampNs},
    {"timestamp", TypeKind::kTimestampTzNs},
    {"string", TypeKind::kString},
    {"string", TypeKind::kTime},
    {"string", TypeKind::kUuid},
    {"binary", TypeKind::kBinary},
    {"binary", TypeKind::kFixed},
});

class TypeReader {
 public:
  TypeReader(std::string_view text, int32_t& last_id) : text_(text), rest_(text), last_id_(last_id) {}

  Type ReadWhole() {
    Type type = Read(0);
    if (!Trim(rest_).empty()) Refuse();
    return type;
  }

 private:
  [[noreturn]] void Refuse() const {
    Fail(Code::kInvalid, "\"{}\" is not a Hive type that Iceberg has", Excerpt(text_));
  }

  bool Accept(std::string_view mark) {
    rest_ = Trim(rest_);
    return ConsumePrefix(rest_, mark);
  }

  void Expect(std::string_view mark) {
    if (!Accept(mark)) Refuse();
  }

  std::string Word() {
    const std::string_view word = rest_.substr(0, rest_.find_first_of("<>(),:"));
    rest_.remove_prefix(word.size());
    if (Trim(word).empty()) Refuse();
    return std::string(Trim(word));
  }

  Field ReadField(std::string name, int depth) {
    return {.id = iceberg::FieldId(++last_id_), .name = std::move(name), .type = Read(depth + 1)};
  }

  Type ReadDecimal() {
    if (!Accept("(")) return Type::Parse("decimal(10, 0)");
    const std::string precision = Word();
    const std::string scale = Accept(",") ? Word() : "0";
    Expect(")");
    return Type::Parse(fmt::format("decimal({}, {})", precision, scale));
  }

  Type ReadNested(const std::string& word, int depth) {
    if (word == "array") return {.kind = TypeKind::kList, .fields = {ReadField("element", depth)}};
    if (word == "map") {
      Field key = ReadField("key", depth);
      key.required = true;
      Expect(",");
      return {.kind = TypeKind::kMap, .fields = {std::move(key), ReadField("value", depth)}};
    }
    if (word != "struct") Refuse();
    Type type{.kind = TypeKind::kStruct};
    while (type.fields.empty() || Accept(",")) {
      std::string name = Word();
      Expect(":");
      type.fields.push_back(ReadField(std::move(name), depth));
    }
    return type;
  }

  Type Read(int depth) {
    if (depth > kMaxDepth) Fail(Code::kInvalid, "a type may be nested {} deep", kMaxDepth);
    const std::string word = AsciiLower(Word());
    if (word == "decimal") return ReadDecimal();
    if (Accept("<")) {
      Type type = ReadNested(word, depth);
      Expect(">");
      return type;
    }
    const auto* found = std::ranges::find(kPlainTypes, word, &Pair::first);
    if (found == kPlainTypes.end()) Refuse();
    return {.kind = found->second};
  }

  const std::string_view text_;
  std::string_view rest_;
  int32_t& last_id_;
};

}  // namespace

std::string HiveTypeName(const Type& type) {
  if (type.kind == TypeKind::kDecimal) return fmt::format("decimal({},{})", type.precision, type.scale);
  if (!type.IsNested()) {
    const auto* found = std::ranges::find(kPlainTypes, type.kind, &Pair::second);
    return found != kPlainTypes.end() ? std::string(found->first) : type.Name();
  }
  std::vector<std::string> parts;
  parts.reserve(type.fields.size());
  for (const Field& field : type.fields) {
    parts.push_back((type.kind == TypeKind::kStruct ? field.name + ":" : "") + HiveTypeName(field.type));
  }
  return fmt::format("{}<{}>", type.kind == TypeKind::kList ? "array" : type.Name(), Join(parts, ","));
}

Type ParseHiveType(std::string_view text, int32_t& last_id) { return TypeReader(text, last_id).ReadWhole(); }

}  // namespace firn::catalog
