#pragma once

#include <span>
#include <string_view>

namespace firn::sql {

// The server starts a worker as `firn sql-worker FOLDER MEMORY_BYTES SPILL_BYTES`, with its channel as standard input.
inline constexpr std::string_view kWorkerCommand = "sql-worker";

// Answers queries until the server goes. It takes the words after the command.
[[noreturn]] void RunWorker(std::span<char* const> arguments);

}  // namespace firn::sql
