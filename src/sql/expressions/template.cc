#include "sql/expressions/template.h"

#include <algorithm>
#include <utility>

#include "platform/base/text.h"
#include "sql/expressions/function_table.h"
#include "sql/expressions/signature.h"
#include "sql/expressions/tokens.h"
#include "sql/expressions/typer.h"
#include "sql/expressions/zones.h"
#include "sql/types/forms.h"

namespace firn::sql {
namespace {

constexpr size_t kMaxSqlBytes = 16 << 20;
// Beyond this an argument becomes a variable, so that nested calls do not grow exponentially.
constexpr size_t kMaxRepeatedBytes = 500;

void CheckSize(const std::string& sql, Position at) {
  if (sql.size() > kMaxSqlBytes) Refuse("QUERY_TEXT_TOO_LARGE", at, "The expression is too large");
}

class Renderer {
 public:
  explicit Renderer(Call call) : call_(std::move(call)), count_(call_.arguments.size()) {
    call_.bindings.types["result"] = call_.result;
    for (size_t i = 0; i < count_; ++i) {
      call_.bindings.types[fmt::format("${}", i + 1)] = call_.arguments[i].type;
      needs_ = std::max(needs_, call_.arguments[i].needs);
    }
    if (call_.aggregate) needs_ = std::max(needs_, Needs::kGroup);
  }

  Typed Run(std::string_view text) && {
    Variables variables;
    std::vector<Use> uses = Survey(text);
    bool shares = false;
    for (size_t i = 0; i < uses.size(); ++i) shares = shares || IsCostly(call_.arguments[i], uses[i]);
    // DuckDB loses a column that a lambda captures, if the lambda's list holds a column of an outer query.
    const Needs may_stay = needs_ == Needs::kOnce ? Needs::kNothing : Needs::kColumns;
    // An aggregate's arguments cannot be computed outside it.
    for (size_t i = 0; shares && !call_.aggregate && i < uses.size(); ++i) {
      Argument& argument = call_.arguments[i];
      if (uses[i].count > 0 && (IsCostly(argument, uses[i]) || argument.needs > may_stay) && !argument.is_lambda) {
        argument.sql = variables.Add(argument).sql;
      }
    }
    return variables.Around({.sql = "(" + Expand(text) + ")", .type = call_.result, .needs = needs_});
  }

 private:
  struct Use {
    size_t count = 0;
    bool in_lambda = false;
  };

  static bool IsCostly(const Argument& argument, const Use& use) {
    if (argument.is_lambda || use.count == 0) return false;
    if (argument.needs == Needs::kOnce) return use.count > 1 || use.in_lambda;
    if (use.in_lambda && argument.needs != Needs::kNothing && argument.sql.find('(') != std::string::npos) return true;
    return argument.sql.size() * (use.count - 1) > kMaxRepeatedBytes;
  }

  size_t IndexOf(std::string_view number) const {
    const size_t index = ParseInteger<size_t>(number).value_or(0) - 1;
    FIRN_CHECK(index < count_);
    return index;
  }

  // Each zone that the text asks for becomes a further argument.
  size_t ZoneArgument(std::string_view number) {
    const auto [entry, is_new] = zones_.emplace(IndexOf(number), call_.arguments.size());
    if (is_new) call_.arguments.push_back({ZoneNameOf(call_.arguments[entry->first], call_.at)});
    return entry->second;
  }

  std::vector<Use> Survey(std::string_view text) {
    std::vector<Use> uses(count_);
    bool in_lambda = false;
    const auto note = [&](size_t index) {
      uses.resize(call_.arguments.size());
      uses[index] = {uses[index].count + 1, in_lambda};
    };
    while (!text.empty()) {
      const std::string_view token = TakeToken(text);
      in_lambda = in_lambda || token == "lambda";
      if (token != "$") continue;
      if (ConsumePrefix(text, "{zone ")) {
        note(ZoneArgument(TakeToken(text)));
      } else if (ConsumePrefix(text, "*")) {
        for (size_t i = call_.first_variadic; i < count_; ++i) note(i);
      } else if (HasOnly(text.substr(0, 1), "123456789")) {
        note(IndexOf(TakeToken(text)));
      } else {
        if (!text.starts_with('{')) TakeToken(text);
        if (!text.starts_with('(')) TakeList(text);  // In types, $1 is no use of the value.
      }
    }
    return uses;
  }

  std::string Expand(std::string_view text) {
    std::string sql;
    while (!text.empty()) {
      const std::string_view token = TakeToken(text);
      if (token == "$") {
        sql += Hole(text);
      } else if (token == "#") {
        const auto [entry, is_new] = locals_.emplace(TakeToken(text), "");
        if (is_new) entry->second = FreshName(entry->first);
        sql += entry->second;
      } else if (token == "@") {
        const std::string_view name = TakeToken(text);
        sql += call_.aggregate(name, Join(ExpandList(text), ", "));
      } else {
        sql += token;
      }
      CheckSize(sql, call_.at);
    }
    return sql;
  }

  std::vector<std::string> ExpandList(std::string_view& text) {
    std::vector<std::string> items;
    for (const std::string_view item : TakeList(text)) items.push_back(Expand(item));
    return items;
  }

  std::string Hole(std::string_view& text) {
    if (text.starts_with('{')) return Braced(TakeList(text)[0]);
    const std::string_view name = TakeToken(text);
    if (name == "*") {
      std::vector<std::string> all;
      for (size_t i = call_.first_variadic; i < count_; ++i) all.push_back(call_.arguments[i].sql);
      return Join(all, ", ");
    }
    if (name == "fails") {
      const std::vector<std::string> parts = ExpandList(text);
      return fmt::format("CASE WHEN {} THEN firn_raise({}) IS NULL ELSE false END", parts.at(0), parts.at(1));
    }
    if (!ParseInteger(name)) return Operation(name, text);
    const Argument& argument = call_.arguments[IndexOf(name)];
    if (!argument.is_lambda) return argument.sql;
    if (text.starts_with('(')) return Applied(argument, ExpandList(text));
    return fmt::format("lambda {}: {}", Join(argument.parameters, ", "), argument.sql);
  }

  std::string Braced(std::string_view inner) {
    if (ConsumePrefix(inner, "zone ")) return call_.arguments[ZoneArgument(inner)].sql;
    if (ConsumePrefix(inner, "=")) return std::to_string(Formula::Parse(inner).Evaluate(call_.bindings));
    return FormOf(Pattern::Parse(inner).Instantiate(call_.bindings));
  }

  std::string Applied(const Argument& lambda, const std::vector<std::string>& values) const {
    std::string sql;
    for (std::string_view body = lambda.sql; !body.empty(); CheckSize(sql, call_.at)) {
      const std::string_view token = TakeToken(body);
      const auto index = static_cast<size_t>(std::ranges::find(lambda.parameters, token) - lambda.parameters.begin());
      sql += index < lambda.parameters.size() ? "(" + values.at(index) + ")" : std::string(token);
    }
    return sql;
  }

  std::string Operation(std::string_view name, std::string_view& text) {
    std::vector<Type> types;
    for (const std::string_view type : TakeList(text))
      types.push_back(Pattern::Parse(type).Instantiate(call_.bindings));
    std::vector<Typed> values;
    for (const std::string& sql : ExpandList(text)) {
      const Type& type = types[std::min(values.size(), types.size() - 1)];
      values.push_back({.sql = "(" + sql + ")", .type = type, .needs = std::max(needs_, Needs::kColumns)});
    }
    static const std::map<std::string_view, std::string_view> comparisons = {
        {"equal", "="}, {"less", "<"}, {"at_most", "<="}, {"distinct", "IS DISTINCT FROM"}};
    if (comparisons.contains(name)) return Compare(comparisons.at(name), values.at(0), values.at(1), call_.at).sql;
    if (name == "cast") return Cast(values.at(0), types.at(1), call_.at).sql;
    return CallFunction(name, std::move(values), call_.at).sql;
  }

  Call call_;
  size_t count_;
  Needs needs_ = Needs::kNothing;
  std::map<size_t, size_t> zones_;
  std::map<std::string, std::string> locals_;
};

}  // namespace

Typed Render(std::string_view text, const Call& call) { return Renderer(call).Run(text); }

Typed Render(std::string_view text, std::vector<Typed> arguments, const Type& result, Position at) {
  Call call{.at = at, .result = result};
  for (Typed& argument : arguments) call.arguments.push_back({std::move(argument)});
  return Renderer(std::move(call)).Run(text);
}

std::string FreshName(std::string_view stem) { return fmt::format("{}_{}", stem, FreshNumber()); }

Typed Variables::Add(Typed value) {
  const std::string field = FieldForm(fields_.size());
  fields_.push_back(fmt::format("{} := {}", field, value.sql));
  needs_ = std::max(needs_, value.needs);
  return {.sql = fmt::format("struct_extract({}, '{}')", name_, field), .type = std::move(value.type)};
}

Typed Variables::Around(Typed body) const {
  if (fields_.empty()) return body;
  const auto around = [&](const std::string& sql) {
    return fmt::format("(list_transform([struct_pack({})], lambda {}: {})[1])", Join(fields_, ", "), name_, sql);
  };
  Typed result{.sql = around(body.sql), .type = std::move(body.type), .needs = std::max(body.needs, needs_)};
  if (!body.zone_sql.empty()) result.zone_sql = around(body.zone_sql);
  return result;
}

}  // namespace firn::sql
