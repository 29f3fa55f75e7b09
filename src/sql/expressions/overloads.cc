#include "sql/expressions/overloads.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "platform/base/text.h"
#include "sql/expressions/typer.h"
#include "sql/expressions/zones.h"
#include "sql/types/forms.h"

namespace firn::sql {
namespace {

// A lambda's result may widen the type of its own parameter, as in reduce.
constexpr int kMaxLambdaRounds = 4;

bool HasSameKinds(const Type& a, const Type& b) {
  return a.kind == b.kind && std::ranges::equal(a.children, b.children, HasSameKinds);
}

// Fits the operands of a call to one signature.
class Fitting {
 public:
  Fitting(const Signature& signature, const std::vector<Operand>& operands)
      : signature_(signature), operands_(operands) {}

  bool MatchValues() {
    if (!signature_.Takes(operands_.size())) return false;
    for (size_t i = 0; i < operands_.size(); ++i) {
      const Pattern& pattern = signature_.Parameter(i);
      const Operand& operand = operands_[i];
      const bool reads_zone = pattern.type == TypeKind::kTimestampTz;
      call_.arguments.push_back({reads_zone ? operand.value : WithFixedZone(operand.value)});
      const bool fits = operand.lambda ? pattern.kind == Pattern::Kind::kLambda &&
                                             pattern.children.size() == operand.lambda_parameters + 1
                                       : pattern.Match(call_.arguments[i].type, call_.bindings);
      if (!fits) return false;
    }
    return MeetsLimits();
  }

  bool IsExact() const {
    for (size_t i = 0; i < operands_.size(); ++i) {
      if (!operands_[i].lambda && !HasSameKinds(call_.arguments[i].type, Wanted(i))) return false;
    }
    return true;
  }

  bool MatchLambdas() {
    std::vector<std::vector<Type>> typed_with(operands_.size());
    for (int round = 0; round <= kMaxLambdaRounds; ++round) {
      bool settled = true;
      for (size_t i = 0; i < operands_.size(); ++i) {
        if (!operands_[i].lambda) continue;
        std::vector<Type> types = LambdaParameters(i);
        if (round > 0 && types == typed_with[i]) continue;
        settled = false;
        call_.arguments[i] = operands_[i].lambda(types);
        typed_with[i] = std::move(types);
        if (!signature_.Parameter(i).children.back().Match(call_.arguments[i].type, call_.bindings)) return false;
      }
      if (settled) return MeetsLimits();
    }
    return false;
  }

  Call Finish(std::string_view name, Position at) && {
    for (size_t i = 0; i < operands_.size(); ++i) {
      const Type wanted = Wanted(i);
      if (wanted.IsTimestamp() && wanted.precision > kMicroDigits &&
          signature_.Parameter(i).kind == Pattern::Kind::kType) {
        Refuse("NOT_SUPPORTED", at, "{} does not take a {}; cast it to precision 6", name, wanted.Name());
      }
      Typed& value = call_.arguments[i];
      value = Coerce(value, wanted, at);
    }
    call_.name = name;
    call_.at = at;
    call_.result = signature_.result.Instantiate(call_.bindings);
    call_.first_variadic = signature_.variadic ? signature_.parameters.size() - 1 : 0;
    return std::move(call_);
  }

 private:
  bool MeetsLimits() {
    return std::ranges::all_of(signature_.parameters,
                               [&](const Pattern& pattern) { return pattern.MeetsLimits(call_.bindings); });
  }

  Type Wanted(size_t index) const {
    const Pattern& pattern = signature_.Parameter(index);
    return (operands_[index].lambda ? pattern.children.back() : pattern)
        .Instantiate(call_.bindings, &call_.arguments[index].type);
  }

  std::vector<Type> LambdaParameters(size_t index) const {
    std::vector<Type> types(operands_[index].lambda_parameters);
    for (size_t i = 0; i < types.size(); ++i) {
      types[i] = signature_.Parameter(index).children[i].Instantiate(call_.bindings);
    }
    return types;
  }

  const Signature& signature_;
  const std::vector<Operand>& operands_;
  Call call_;
};

[[noreturn]] void RefuseOperands(std::string_view name, const std::vector<Operand>& operands, Position at) {
  std::vector<std::string> types;
  types.reserve(operands.size());
  for (const Operand& operand : operands) types.push_back(operand.lambda ? "<function>" : operand.value.type.Name());
  if (ConsumePrefix(name, "operator")) {
    Refuse("TYPE_MISMATCH", at, "Cannot apply operator {} to {}", name, Join(types, " and "));
  }
  for (const Overload& overload : OverloadsOf(name)) {
    for (size_t i = 0; overload.signature.Takes(operands.size()) && i < operands.size(); ++i) {
      const Pattern& wanted = overload.signature.Parameter(i);
      if (operands[i].lambda && wanted.kind == Pattern::Kind::kLambda &&
          wanted.children.size() != operands[i].lambda_parameters + 1) {
        Refuse("INVALID_PARAMETER_USAGE", at, "{} takes a lambda of {} parameter(s)", name, wanted.children.size() - 1);
      }
    }
  }
  Refuse("FUNCTION_NOT_FOUND", at, "Unexpected parameters ({}) for function {}", Join(types, ", "), name);
}

}  // namespace

Resolved Resolve(std::string_view name, const std::vector<Operand>& operands, Position at) {
  for (const bool exact : {true, false}) {
    for (const Overload& overload : OverloadsOf(name)) {
      Fitting fitting(overload.signature, operands);
      if (fitting.MatchValues() && fitting.IsExact() == exact && fitting.MatchLambdas()) {
        return {&overload, std::move(fitting).Finish(name, at)};
      }
    }
  }
  RefuseOperands(name, operands, at);
}

Typed Apply(const Resolved& resolved) {
  const Overload& overload = *resolved.overload;
  const Call& call = resolved.call;
  Typed result = overload.hook != nullptr ? overload.hook(call) : Render(overload.text, call);
  if (overload.hook == nullptr && !result.type.Is(TypeKind::kBoolean)) {
    result.sql = fmt::format("CAST({} AS {})", result.sql, FormOf(result.type));
  }
  if (overload.kind == Overload::Kind::kVolatile) result.needs = Needs::kOnce;
  const bool lacks_zone = result.type.Is(TypeKind::kTimestampTz) && result.type.zone.empty();
  for (const Argument& argument : call.arguments) {
    if (!result.literal) result.needs = std::max(result.needs, argument.needs);
    if (lacks_zone && result.zone_sql.empty()) result.zone_sql = argument.zone_sql;
  }
  return result;
}

Typed CallFunction(std::string_view name, std::vector<Typed> arguments, Position at) {
  std::vector<Operand> operands;
  operands.reserve(arguments.size());
  for (Typed& argument : arguments) operands.push_back({std::move(argument)});
  return Apply(Resolve(name, operands, at));
}

}  // namespace firn::sql
