#include "ingest/dynamodb/attributes.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "ingest/files/moments.h"
#include "ingest/files/spelling.h"
#include "platform/base/error.h"
#include "platform/base/json_writer.h"

namespace firn::ingest::dynamodb {
namespace {

std::pair<std::string_view, Json> SoleMember(const Json& typed) {
  const auto members = typed.Members();
  if (members.size() != 1) typed.Reject("is not one of DynamoDB's values");
  return members.front();
}

std::optional<double> ParseDouble(std::string_view text) {
  ConsumePrefix(text, "+");
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

void WritePlain(const Attribute& attribute, JsonWriter& out) {
  const auto& [kind, value] = attribute;
  if (kind == "M") {
    out.BeginObject();
    for (const auto& [name, member] : value.Members()) WritePlain(Attribute(member), out.Key(name));
    out.EndObject();
  } else if (value.IsArray()) {
    out.BeginArray();
    for (const Json& item : value.Items()) {
      if (kind == "L") {
        WritePlain(Attribute(item), out);
      } else {
        out.Raw(kind == "NS" ? item.As<std::string>() : item.Print());
      }
    }
    out.EndArray();
  } else if (kind == "NULL") {
    out.Null();
  } else {
    out.Raw(kind == "N" ? value.As<std::string>() : value.Print());
  }
}

}  // namespace

Attribute::Attribute(const Json& typed) : kind(SoleMember(typed).first), value(SoleMember(typed).second) {}

bool Attribute::IsNull() const {
  if (kind != "M") return kind == "NULL";
  return std::ranges::all_of(value.Members(), [](const auto& member) { return Attribute(member.second).IsNull(); });
}

std::string Attribute::PlainText() const {
  if (value.IsString()) return value.As<std::string>();
  JsonWriter out;
  WritePlain(*this, out);
  return out.TakeText();
}

std::string NormalNumber(std::string_view text) {
  const bool negative = ConsumePrefix(text, "-");
  ConsumePrefix(text, "+");
  const std::string lower = AsciiLower(text);
  auto [mantissa, power] = SplitOnce(lower, 'e');
  ConsumePrefix(power, "+");
  const auto [whole, fraction] = SplitOnce(mantissa, '.');
  std::string digits = std::string(whole).append(fraction);
  const size_t last = digits.find_last_not_of('0');
  if (last == std::string::npos) return "0";
  const int64_t exponent =
      ParseInteger<int32_t>(power).value_or(0) + std::ssize(whole) - static_cast<int64_t>(last + 1);
  digits.erase(last + 1).erase(0, digits.find_first_not_of('0'));
  return fmt::format("{}{}e{}", negative ? "-" : "", digits, exponent);
}

std::optional<double> ExactDouble(std::string_view text) {
  constexpr size_t kAlwaysExactDigits = 15;
  const std::optional<double> number = ParseDouble(text);
  if (!number || text.size() <= kAlwaysExactDigits) return number;
  return NormalNumber(fmt::format("{}", *number)) == NormalNumber(text) ? number : std::nullopt;
}

std::optional<int64_t> InstantOf(const Attribute& attribute, std::string_view conversion) {
  constexpr double kFurthestMicros = 2.5e17;  // The year 9892.
  if (attribute.kind != "S" && attribute.kind != "N") return std::nullopt;
  const auto text = attribute.value.As<std::string_view>();
  if (conversion == "iso") {
    const Spelling spelling{.utc_offset_seconds = 0};
    std::optional<Moment> moment = ParseMoment(text, spelling);
    if (moment && moment->nanos) *moment->nanos -= *moment->nanos % 1000;
    return moment ? ToUnits(*moment, {iceberg::TypeKind::kTimestampTz}, spelling) : std::nullopt;
  }
  const double micros = ParseDouble(text).value_or(NAN) * (conversion == "epoch_sec" ? 1e6 : 1e3);
  return std::abs(micros) < kFurthestMicros ? std::optional<int64_t>(std::llround(micros)) : std::nullopt;
}

}  // namespace firn::ingest::dynamodb
