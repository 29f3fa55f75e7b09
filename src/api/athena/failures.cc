#include "api/athena/failures.h"

#include <algorithm>
#include <array>

namespace firn::api::athena {
namespace {

constexpr int kSystem = 1;
constexpr int kUser = 2;

struct Kind {
  std::string_view names;  // Trino's, with spaces between.
  int category;
  int type;
};

constexpr Kind kOtherUserError{"", kUser, 1000};

constexpr auto kKinds = std::to_array<Kind>({
    {"EXCEEDED_LOCAL_MEMORY_LIMIT EXCEEDED_SPILL_LIMIT GENERIC_INSUFFICIENT_RESOURCES", kSystem, 0},
    {"GENERIC_INTERNAL_ERROR OUTCOME_UNKNOWN SERVER_SHUTTING_DOWN", kSystem, 100},
    {"EXCEEDED_TIME_LIMIT", kSystem, 206},
    {"ICEBERG_COMMIT_ERROR", kSystem, 233},
    {"OUTPUT_NOT_WRITTEN", kSystem, 401},
    {"ICEBERG_BAD_DATA DIVISION_BY_ZERO NUMERIC_VALUE_OUT_OF_RANGE", kUser, 1001},
    {"SYNTAX_ERROR COLUMN_NOT_FOUND AMBIGUOUS_NAME TYPE_MISMATCH INVALID_LITERAL", kUser, 1006},
    {"INVALID_CAST_ARGUMENT", kUser, 1100},
    {"INVALID_FUNCTION_ARGUMENT", kUser, 1106},
    {"TABLE_NOT_FOUND", kUser, 1110},
    {"NOT_SUPPORTED", kUser, 1200},
    {"CATALOG_NOT_FOUND SCHEMA_NOT_FOUND NOT_FOUND", kUser, 1301},
    {"FUNCTION_NOT_FOUND", kUser, 1303},
    {"PERMISSION_DENIED", kUser, 1500},
});

}  // namespace

void WriteAthenaError(const sql::Execution& execution, JsonWriter& out) {
  const std::string reason = execution.reason.value_or("");
  const std::string_view name = SplitOnce(reason, ':').first;
  const auto* found = std::ranges::find_if(
      kKinds, [&](const Kind& kind) { return std::ranges::count(Split(kind.names, ' '), name) > 0; });
  const Kind& kind = found == kKinds.end() ? kOtherUserError : *found;
  out.BeginObject("AthenaError").Member("ErrorCategory", kind.category).Member("ErrorType", kind.type);
  out.Member("Retryable", execution.retryable).Member("ErrorMessage", reason).EndObject();
}

}  // namespace firn::api::athena
