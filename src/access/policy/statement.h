#pragma once

#include <vector>

#include "access/policy/condition.h"
#include "access/policy/principal.h"
#include "platform/base/json.h"

namespace firn::access::policy {

// An element such as Action, or its Not form. One that is absent has no entries, and covers everything.
template <typename Entry>
struct Element {
  std::vector<Entry> entries;
  bool negated = false;
};

struct Statement {
  Effect effect = Effect::kDeny;
  Element<Principal> principals;
  Element<Pattern> actions;  // In lower case.
  Element<Pattern> resources;
  std::vector<Condition> conditions;

  // Fails with kInvalid.
  static Statement Parse(const Json& json, Kind kind, bool with_variables, const StringMap& pins);

  // Those that its conditions and variables ask for.
  std::vector<std::string> Keys() const;
};

// Refuses any other member by name, even one that is null.
void AllowElements(const Json& object, std::initializer_list<std::string_view> names);

}  // namespace firn::access::policy
