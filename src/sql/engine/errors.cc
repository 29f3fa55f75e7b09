#include "sql/engine/errors.h"

#include <algorithm>

#include "catalog/storage/table_files.h"
#include "platform/base/log.h"
#include "platform/base/text.h"

namespace firn::sql {
namespace {

constexpr size_t kMaxReasonCharacters = 2000;

// The first that fits decides. An empty kind or clue fits any, and an empty reason keeps DuckDB's.
struct Rule {
  std::string_view kind;
  std::string_view clue;
  std::string_view name;
  std::string_view reason;
};

constexpr std::string_view kOutOfRange = "NUMERIC_VALUE_OUT_OF_RANGE";
constexpr std::string_view kBadArgument = "INVALID_FUNCTION_ARGUMENT";
constexpr std::string_view kBadData = "ICEBERG_BAD_DATA";

constexpr Rule kRules[] = {
    {"Out of Memory", "max_temp_directory_size", kSpillError, kNeedsDisk},
    {"Out of Memory", "", kMemoryError, kNeedsMemory},
    {"IO", "No space left", "OUT_OF_SPILL_SPACE", "The disk is full"},
    {"IO", "spill", "GENERIC_SPILL_FAILURE", ""},
    {"IO", "", kBadData, ""},
    {"Invalid", "", kBadData, ""},  // What Parquet's libraries throw.
    {"Invalid Input", "Parquet", kBadData, ""},
    {"Invalid Input", "Failed to read file", kBadData, ""},
    {"Invalid Input", "More than one row returned by a subquery", "SUBQUERY_MULTIPLE_ROWS",
     "Scalar sub-query has returned multiple rows"},
    {"Invalid Input", "Map keys must be unique", kBadArgument, "Duplicate map keys are not allowed"},
    {"Invalid Input", "Map keys can not be NULL", kBadArgument, "map key cannot be null"},
    {"Invalid Input", "", kBadArgument, ""},
    {"Conversion", "Could not convert string", "INVALID_CAST_ARGUMENT", ""},
    {"Conversion", "out of range", kOutOfRange, ""},
    {"Conversion", "to DECIMAL", kOutOfRange, ""},
    {"Conversion", "Overflow", kOutOfRange, ""},
    {"Conversion", "", "INVALID_CAST_ARGUMENT", ""},
    {"Out of Range", "", kOutOfRange, ""},
    {"Decimal", "", kOutOfRange, ""},
    {"Divide by Zero", "", "DIVISION_BY_ZERO", "Division by zero"},
    {"", "Max expression depth", "QUERY_TOO_COMPLEX", "The query is nested too deeply"},
    {"Permission", "", "PERMISSION_DENIED", "A query may read only its tables"},
    {"Not implemented", "", "NOT_SUPPORTED", ""},
    {"Binder", "", "NOT_SUPPORTED", ""},
};

bool IsTrinoName(std::string_view text) {
  return text.find('_') != std::string_view::npos && HasOnly(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
}

std::string_view Before(std::string_view text, std::string_view end) { return text.substr(0, text.find(end)); }

}  // namespace

void Failure::Throw() const { Fail(Code::kInvalid, "{}: {}", name, reason); }

Failure FromDuckDb(std::string_view message) {
  // What follows quotes DuckDB's text of the query, which the user never saw.
  message = Before(Before(message, "\n\nLINE "), "\n\nStack Trace");
  const auto [head, rest] = SplitOnce(message, ':');
  const std::string_view kind = Before(head, " Error");
  const std::string_view text = FirstCodePoints(Trim(rest), kMaxReasonCharacters);

  if (const auto [name, reason] = SplitOnce(text, ':'); IsTrinoName(name)) {
    return {std::string(name), std::string(Trim(reason))};
  }
  const Rule* const rule = std::ranges::find_if(kRules, [&](const Rule& each) {
    return (each.kind.empty() || each.kind == kind) && text.find(each.clue) != std::string_view::npos;
  });
  if (rule == std::end(kRules)) {
    return {std::string(kInternalError), std::string(FirstCodePoints(Before(message, "\n"), kMaxReasonCharacters))};
  }
  const std::string_view reason = Before(Before(text, "\n"), " when casting from source column");
  return {std::string(rule->name), std::string(rule->reason.empty() ? reason : rule->reason)};
}

Failure FromStorage(const Error& error) {
  switch (error.code()) {
    case Code::kNoSuchObject:
      return {"ICEBERG_MISSING_DATA", error.what()};
    case Code::kAccessDenied:
      return {"PERMISSION_DENIED", error.what()};
    case Code::kNotImplemented:
      return {"NOT_SUPPORTED", error.what()};
    case Code::kStorageFull:
      return {"OUT_OF_SPILL_SPACE", "The disk is full"};
    default:
      break;
  }
  if (catalog::IsUnreadableFile(error)) return {std::string(kBadData), error.what()};
  Log(LogLevel::kError, "a query cannot use its files").With("error", error.what());
  return {std::string(kInternalError), "The query cannot use its files; the server's log has the cause"};
}

}  // namespace firn::sql
