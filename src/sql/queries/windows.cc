#include "sql/queries/windows.h"

#include "platform/base/text.h"
#include "sql/expressions/template.h"

namespace firn::sql::queries {
namespace {

using Bound = FrameBound::Kind;

void CheckBounds(const Frame& frame) {
  if (frame.start.kind == Bound::kUnboundedFollowing || frame.end.kind == Bound::kUnboundedPreceding ||
      frame.start.kind > frame.end.kind) {
    Refuse("INVALID_WINDOW_FRAME", frame.at, "A window frame cannot end with a kind of bound that is before its start");
  }
}

std::string CheckedOffset(const Typed& offset, Position at) {
  if (offset.literal && std::holds_alternative<int64_t>(*offset.literal) && std::get<int64_t>(*offset.literal) >= 0) {
    return offset.sql;
  }
  return Render(
             "CASE WHEN $fails($1 IS NULL OR $1 < 0, 'INVALID_WINDOW_FRAME: Window frame offset must not be "
             "negative or null') THEN NULL ELSE $1 END",
             {offset}, offset.type, at)
      .sql;
}

Typed WholeDays(const Typed& interval, Position at) {
  return Render(
      "CASE WHEN $fails($1 % 86400000 <> 0, 'INVALID_FUNCTION_ARGUMENT: Cannot add part of a day to a date') "
      "THEN NULL ELSE $1 END",
      {interval}, interval.type, at);
}

// Prints a frame, and may widen the sort key to suit its offsets.
class FramePrinter {
 public:
  FramePrinter(const Frame& frame, std::vector<Typed>& keys, QueryScope& scope) : frame_(frame), keys_(keys) {
    CheckBounds(frame);
    if (frame.start.offset) start_ = Offset(*frame.start.offset, scope);
    if (frame.end.offset) end_ = Offset(*frame.end.offset, scope);
  }

  std::string Text() const {
    constexpr std::string_view kUnits[] = {"ROWS", "RANGE", "GROUPS"};
    return fmt::format("{} BETWEEN {} AND {}", kUnits[static_cast<size_t>(frame_.unit)],
                       BoundText(frame_.start, start_), BoundText(frame_.end, end_));
  }

 private:
  Typed Offset(const Expr& expr, QueryScope& scope) {
    Typed offset = scope.TypeOf(expr);
    if (frame_.unit != Frame::Unit::kRows && keys_.empty()) {
      Refuse("MISSING_ORDER_BY", frame_.at, "A RANGE or GROUPS frame with an offset requires ORDER BY");
    }
    if (frame_.unit == Frame::Unit::kRange) {
      FitKeyTo(offset.type, expr.at);
    } else if (!offset.type.IsIntegral() && (!offset.type.Is(TypeKind::kDecimal) || offset.type.scale != 0)) {
      Refuse("TYPE_MISMATCH", expr.at, "A frame's offset must be a whole number, not {}", offset.type.Name());
    }
    return offset;
  }

  void FitKeyTo(const Type& offset, Position at) {
    if (keys_.size() > 1) Refuse("INVALID_ORDER_BY", frame_.at, "A RANGE frame with an offset requires one sort key");
    Typed& key = keys_.front();
    if (key.type.IsNumeric() && offset.IsNumeric()) {
      Type common = CommonType(key.type, offset).value();
      // DuckDB adds the offset in the key's type.
      if (common.Is(TypeKind::kDecimal)) common.precision = kMaxDecimalDigits;
      key = Coerce(std::move(key), common, at);
    } else if (key.type.Is(TypeKind::kTime) || key.type.precision > kMicroDigits ||
               (key.type.Is(TypeKind::kTimestampTz) && key.type.zone != kUtc)) {
      Refuse(key.type.IsTimestamp() || key.type.Is(TypeKind::kTime) ? "NOT_SUPPORTED" : "TYPE_MISMATCH", at,
             "A RANGE frame with an offset is not supported for this sort key of type {}", key.type.Name());
    } else if (!offset.IsInterval() ||
               (!key.type.Is(TypeKind::kDate) && !key.type.IsTimestamp() && key.type != offset)) {
      Refuse("TYPE_MISMATCH", at, "A RANGE offset of type {} does not fit a sort key of type {}", offset.Name(),
             key.type.Name());
    }
  }

  std::string BoundText(const FrameBound& bound, const std::optional<Typed>& offset) const {
    constexpr std::string_view kWords[] = {"UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING",
                                           "UNBOUNDED FOLLOWING"};
    const std::string_view word = kWords[static_cast<size_t>(bound.kind)];
    if (!offset) return std::string(word);
    const Position at = bound.offset->at;
    const bool range = frame_.unit == Frame::Unit::kRange;
    const Typed fitted = range && offset->type.IsNumeric() ? Coerce(*offset, keys_.front().type, at) : *offset;
    Typed checked{CheckedOffset(fitted, at), fitted.type};
    if (range && keys_.front().type.Is(TypeKind::kDate) && checked.type.Is(TypeKind::kIntervalDay)) {
      checked = WholeDays(checked, at);
    }
    const bool calendar = range && offset->type.IsInterval() && !keys_.front().type.IsInterval();
    return fmt::format("{} {}", calendar ? IntervalForm(checked) : checked.sql, word);
  }

  const Frame& frame_;
  std::vector<Typed>& keys_;
  std::optional<Typed> start_;
  std::optional<Typed> end_;
};

}  // namespace

std::string SortText(std::string_view value, const SortKey& key) {
  return fmt::format("{} {} NULLS {}", value, key.descending ? "DESC" : "ASC", key.nulls_first ? "FIRST" : "LAST");
}

Windows::Windows(const std::vector<NamedWindow>& named, Translation& translation) : translation_(translation) {
  for (const auto& [name, window] : named) {
    if (!named_.emplace(AsciiLower(name.text), Resolve(window)).second) {
      Refuse("DUPLICATE_WINDOW_NAME", name.at, "WINDOW name '{}' specified more than once", Excerpt(name.text));
    }
  }
}

Windows::Parts Windows::Resolve(const Window& window) const {
  Parts parts;
  if (window.base) {
    const auto base = named_.find(AsciiLower(window.base->text));
    if (base == named_.end()) {
      Refuse("INVALID_WINDOW_REFERENCE", window.base->at, "Cannot resolve WINDOW name {}", Excerpt(window.base->text));
    }
    parts = base->second;
    if (!window.partition_by.empty()) {
      Refuse("INVALID_PARTITION_BY", window.at, "A window that extends another cannot specify PARTITION BY");
    }
    if (!window.order_by.empty() && parts.order != nullptr) {
      Refuse("INVALID_ORDER_BY", window.at, "Cannot specify ORDER BY if the named window does");
    }
    if (parts.frame != nullptr && (window.frame || !window.order_by.empty())) {
      Refuse("INVALID_WINDOW_REFERENCE", window.at, "Cannot extend a named window that has a frame");
    }
  }
  if (!window.partition_by.empty()) parts.partition = &window;
  if (!window.order_by.empty()) parts.order = &window;
  if (window.frame) parts.frame = &window;
  return parts;
}

std::string Windows::Print(const Expr& call, QueryScope& scope) const {
  const Window& window = *call.clauses->over;
  const Parts parts = Resolve(window);
  // A named window is defined before the outputs that an ORDER BY sees.
  QueryScope named_scope = scope.WithOutputs(nullptr);
  const auto scope_of = [&](const Window* part) -> QueryScope& { return part == &window ? scope : named_scope; };

  std::vector<std::string> clauses;
  std::vector<std::string> texts;
  for (size_t i = 0; parts.partition != nullptr && i < parts.partition->partition_by.size(); ++i) {
    const Expr& expr = parts.partition->partition_by[i];
    const Typed key = scope_of(parts.partition).TypeOf(expr);
    RequireGroupable(key.type, "PARTITION BY", expr.at);
    texts.push_back(key.sql);
  }
  if (!texts.empty()) clauses.push_back("PARTITION BY " + Join(texts, ", "));

  std::vector<Typed> keys;
  for (size_t i = 0; parts.order != nullptr && i < parts.order->order_by.size(); ++i) {
    const Expr& expr = parts.order->order_by[i].value;
    keys.push_back(scope_of(parts.order).TypeOf(expr));
    RequireOrderable(keys.back().type, expr.at);
  }
  const std::string frame =
      parts.frame == nullptr ? "" : FramePrinter(*parts.frame->frame, keys, scope_of(parts.frame)).Text();
  texts.clear();
  for (size_t i = 0; i < keys.size(); ++i) texts.push_back(SortText(keys[i].sql, parts.order->order_by[i]));
  if (!texts.empty()) clauses.push_back("ORDER BY " + Join(texts, ", "));
  if (!frame.empty()) clauses.push_back(frame);
  return fmt::format("({})", Join(clauses, " "));
}

Typed Windows::Add(const Typed& value, Position at) {
  translation_.Spend(value.sql.size(), at);
  Column& column = translation_.NewColumn(value.type, at);
  definitions_.push_back(Define(value.sql, column));
  return column.Use();
}

}  // namespace firn::sql::queries
