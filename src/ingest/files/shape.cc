#include "ingest/files/shape.h"

#include "ingest/files/moments.h"
#include "ingest/files/numbers.h"

namespace firn::ingest {
namespace {

// A column with this many words is text, and its other values need no study.
constexpr int64_t kEnoughWords = 100;

void Remember(std::optional<Example>& example, std::string_view text, Place place) {
  if (!example) example = Example{Excerpt(text), place.Line()};
}

void Record(Rivalry& rivalry, bool first, bool second, std::string_view text, Place place) {
  Remember(first && second ? rivalry.either : first ? rivalry.only_first : rivalry.only_second, text, place);
}

NumberFacts FactsOf(const Number& number) {
  return {.fractional = !number.integral,
          .beyond_long = number.integral && !number.ToLong(),
          .beyond_double = !number.ToDouble(),
          .non_finite = !number.finite,
          .whole_digits = number.whole_digits,
          .scale = number.scale};
}

void AddToBothReadings(Shape& shape, const Number& number) {
  const NumberFacts facts = FactsOf(number);
  shape.with_point.Add(facts);
  shape.with_comma.Add(facts);
}

std::optional<Shape::Kind> ObserveNumber(Shape& shape, std::string_view text, Place place, DecimalMark given) {
  std::optional<Number> number = ParseNumber(text, DecimalMark::kUnknown);
  if (number) {
    AddToBothReadings(shape, *number);
  } else {
    const auto point = given == DecimalMark::kComma ? std::nullopt : ParseNumber(text, DecimalMark::kPoint);
    const auto comma = given == DecimalMark::kPoint ? std::nullopt : ParseNumber(text, DecimalMark::kComma);
    if (!point && !comma) return std::nullopt;
    if (point) shape.with_point.Add(FactsOf(*point));
    if (comma) shape.with_comma.Add(FactsOf(*comma));
    Record(shape.marks, point.has_value(), comma.has_value(), text, place);
    number = point ? point : comma;
  }
  return number->like_code ? Shape::kText : Shape::kNumber;
}

std::optional<Shape::Kind> ObserveMoment(Shape& shape, std::string_view text, Place place, DateOrder given) {
  const bool told = given != DateOrder::kUnknown;
  std::optional<Moment> moment = ParseMoment(text, {.order = given, .short_years = told, .inferred = true});
  // Dates with dots are read day first without being told, but still count against the other order.
  const bool dotted = text.size() > 2 && (text[1] == '.' || text[2] == '.');
  if (!told && (!moment || dotted)) {
    const auto day_first = ParseMoment(text, {.order = DateOrder::kDayFirst, .inferred = true});
    const auto month_first = ParseMoment(text, {.order = DateOrder::kMonthFirst, .inferred = true});
    if (!day_first && !month_first) return std::nullopt;
    if (!moment || !month_first) Record(shape.orders, day_first.has_value(), month_first.has_value(), text, place);
    moment = day_first ? day_first : month_first;
  }
  if (!moment) return std::nullopt;
  // Spark cannot read a table with a time column, and nanoseconds need format version 3.
  if (!moment->days || moment->nanos.value_or(0) % 1000 != 0) return Shape::kText;
  const bool offset = moment->utc_offset_seconds.has_value();
  shape.moments.Add({.with_time = moment->nanos.has_value(), .with_offset = offset, .without_offset = !offset});
  return Shape::kMoment;
}

// What the columns that leave no doubt say about the file.
struct Votes {
  bool first = false;
  bool second = false;

  void Add(const Rivalry& rivalry) {
    first = first || rivalry.only_first;
    second = second || rivalry.only_second;
  }
};

template <typename Visit>
void ForEachColumn(Shape& shape, const Visit& visit) {
  visit(shape);
  for (Shape& member : shape.members) ForEachColumn(member, visit);
  for (Shape& item : shape.items) ForEachColumn(item, visit);
}

// Whether the column's own values call for the first reading. Where they are mixed, the earliest decides.
std::optional<bool> OwnVerdict(const Rivalry& rivalry) {
  if (rivalry.IsMixed()) return rivalry.only_first->line < rivalry.only_second->line;
  if (rivalry.only_first || rivalry.only_second) return rivalry.only_first.has_value();
  return std::nullopt;
}

std::string Cite(const Shape& shape, const Example& example) {
  return fmt::format("line {}, column {}: {}", example.line, Quoted(shape.name), Quoted(example.text));
}

DecimalMark ChooseMark(Shape& shape, Votes votes, std::optional<char> delimiter) {
  using enum DecimalMark;
  if (const std::optional<bool> point = OwnVerdict(shape.marks)) {
    if (!*point && delimiter == ',') {
      shape.notice = Cite(shape, *shape.marks.only_second) + " was read with a decimal comma (see --decimal)";
    }
    return *point ? kPoint : kComma;
  }
  if (!shape.marks.either) return kUnknown;
  const Example& example = *shape.marks.either;
  const bool has_point = example.text.find('.') != std::string::npos;
  // Between commas, a quoted "1,5" may as well be a list, so it says too little about other columns.
  if (votes.first != votes.second && (votes.first || delimiter != ',')) return votes.first ? kPoint : kComma;
  if (!votes.second && has_point && delimiter != ';') return kPoint;
  if (!votes.second && delimiter == ',') {
    shape.notice = Cite(shape, example) + " was read with a comma between thousands (see --decimal)";
    return kPoint;
  }
  shape.doubt =
      fmt::format("{} is ambiguous: the {} may mark decimals or thousands; pass --decimal point or --decimal comma",
                  Cite(shape, example), has_point ? "point" : "comma");
  return kUnknown;
}

DateOrder ChooseOrder(Shape& shape, Votes votes) {
  using enum DateOrder;
  if (const std::optional<bool> day_first = OwnVerdict(shape.orders)) return *day_first ? kDayFirst : kMonthFirst;
  if (!shape.orders.either) return kUnknown;
  if (votes.first != votes.second) return votes.first ? kDayFirst : kMonthFirst;
  shape.doubt = Cite(shape, *shape.orders.either) +
                " is ambiguous: the day or the month may come first; pass --date-order dmy or --date-order mdy";
  return kUnknown;
}

}  // namespace

void NumberFacts::Add(const NumberFacts& other) {
  fractional |= other.fractional;
  beyond_long |= other.beyond_long;
  beyond_double |= other.beyond_double;
  non_finite |= other.non_finite;
  whole_digits = std::max(whole_digits, other.whole_digits);
  scale = std::max(scale, other.scale);
}

void MomentFacts::Add(const MomentFacts& other) {
  with_time |= other.with_time;
  with_offset |= other.with_offset;
  without_offset |= other.without_offset;
}

void Observe(Shape& shape, std::string_view text, Literal literal, Place place, const LoadOptions& options) {
  if (shape.words >= kEnoughWords) return;
  std::string scratch;
  const std::string_view tidy = Tidy(text, scratch);
  if (tidy.empty() || MeansNull(text, options)) return;
  std::optional<Shape::Kind> kind;
  if (literal == Literal::kJsonNumber) {
    const std::optional<Number> number = ParseNumber(tidy, DecimalMark::kPoint);
    if (number) AddToBothReadings(shape, *number);
    kind = number ? Shape::kNumber : Shape::kText;
  } else {
    kind = ParseBoolean(tidy, true) ? Shape::kBoolean : ObserveNumber(shape, tidy, place, options.decimal_mark);
    if (kind && literal == Literal::kJsonString) kind = Shape::kText;
    if (!kind) kind = ObserveMoment(shape, tidy, place, options.date_order);
  }
  if (!kind) ++shape.words;
  if (!kind || kind == Shape::kText) Remember(shape.first_text, text, place);
  ++shape.counts[kind.value_or(Shape::kText)];
}

void SettleSpellings(Shape& root, std::optional<char> delimiter, const LoadOptions& options) {
  Votes marks;
  Votes orders;
  ForEachColumn(root, [&](const Shape& shape) {
    if (shape.counts[Shape::kText] > 0) return;
    marks.Add(shape.marks);
    orders.Add(shape.orders);
  });
  ForEachColumn(root, [&](Shape& shape) {
    const bool told_mark = options.decimal_mark != DecimalMark::kUnknown;
    const bool told_order = options.date_order != DateOrder::kUnknown;
    shape.spelling = {.mark = told_mark ? options.decimal_mark : ChooseMark(shape, marks, delimiter),
                      .order = told_order ? options.date_order : ChooseOrder(shape, orders),
                      .short_years = told_order,
                      .utc_offset_seconds = options.utc_offset_seconds};
  });
}

}  // namespace firn::ingest
