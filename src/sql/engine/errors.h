#pragma once

#include <string>
#include <string_view>

#include "platform/base/error.h"

namespace firn::sql {

inline constexpr std::string_view kInternalError = "GENERIC_INTERNAL_ERROR";
inline constexpr std::string_view kMemoryError = "EXCEEDED_LOCAL_MEMORY_LIMIT";
inline constexpr std::string_view kSpillError = "EXCEEDED_SPILL_LIMIT";
inline constexpr std::string_view kNeedsMemory = "The query needs more memory than it may use";
inline constexpr std::string_view kNeedsDisk = "The query needs more disk space than it may use";

// A failure under one of Trino's names.
struct Failure {
  std::string name;
  std::string reason;

  // Whether the worker that had it may be in a bad state, or hold much memory.
  bool SpoilsWorker() const { return name == kInternalError || name == kMemoryError || name == kSpillError; }
  [[noreturn]] void Throw() const;
};

Failure FromDuckDb(std::string_view message);
// For a failure to read a table's files. What was no fault of theirs is only logged, as it may name a local path.
Failure FromStorage(const Error& error);

}  // namespace firn::sql
