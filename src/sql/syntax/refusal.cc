#include "sql/syntax/refusal.h"

namespace firn::sql {

void RefuseWith(std::string_view name, Position at, std::string_view reason) {
  if (at.line == 0) Fail(Code::kInvalid, "{}: {}", name, reason);
  Fail(Code::kInvalid, "{}: line {}:{}: {}", name, at.line, at.column, reason);
}

}  // namespace firn::sql
