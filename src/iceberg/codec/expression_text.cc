#include "iceberg/codec/expression_text.h"

#include <array>

#include "platform/base/encoding.h"
#include "platform/base/error.h"
#include "platform/base/text.h"

// Words in prefix order. A node is "op field values children", and a value is its alternative and its bytes in hex.
namespace firn::iceberg {
namespace {

Type WidestOf(size_t alternative) {
  using enum TypeKind;
  constexpr std::array kKinds = {kUnknown, kBoolean, kLong, kDouble, kDecimal, kBinary};
  return {.kind = kKinds.at(alternative), .precision = 38};
}

std::string_view TakeWord(std::string_view& text) {
  const auto [word, rest] = SplitOnce(text, ' ');
  text = rest;
  return word;
}

template <typename T>
T Needed(std::optional<T> part) {
  if (!part) Fail(Code::kCorrupt, "a stored filter is damaged");
  return std::move(*part);
}

Expression TakeNode(std::string_view& text) {
  const auto number = [&] { return Needed(ParseInteger<int32_t>(TakeWord(text))); };
  Expression node{static_cast<Expression::Op>(number()), FieldId(number())};
  const int32_t values = number();
  const int32_t children = number();
  while (std::ssize(node.values) < values) {
    const Type type = WidestOf(static_cast<size_t>(number()));
    node.values.push_back(Needed(FromBytes(Needed(FromHex(TakeWord(text))), type)));
  }
  while (std::ssize(node.children) < children) node.children.push_back(TakeNode(text));
  return node;
}

}  // namespace

std::string PrintExpression(const Expression& filter) {
  std::string text = fmt::format("{} {} {} {} ", static_cast<int>(filter.op), filter.field, filter.values.size(),
                                 filter.children.size());
  for (const Value& value : filter.values) {
    text += fmt::format("{} {} ", value.index(), ToHex(ToBytes(value, WidestOf(value.index()))));
  }
  for (const Expression& child : filter.children) text += PrintExpression(child);
  return text;
}

Expression ReadExpression(std::string_view text) { return TakeNode(text); }

}  // namespace firn::iceberg
