#include "cli/tables/dropped.h"

#include "platform/base/clock.h"
#include "platform/base/error.h"

namespace firn::cli {

Option DroppedIdOption() {
  return {Option::Kind::kValue, "id", "Which of several dropped tables of that name: the end of its ARN", "ID"};
}

std::vector<DroppedTable> FindDropped(client::Session& session, const client::TablePath& table,
                                      const std::optional<std::string>& id) {
  const JsonDocument reply = session.Call("GET", table.ExtensionPath("dropped"));
  std::vector<DroppedTable> found;
  for (const Json& one : reply.root().ItemsOf("tables")) {
    if (id && *id != one.Get<std::string_view>("id")) continue;
    const auto erased_at_ms = one.Optional<int64_t>("erased_at_ms");
    found.push_back(
        {one.Get<std::string>("id"),
         fmt::format("dropped at {}, kept {}", FormatIso8601(FromEpochMillis(one.Get<int64_t>("dropped_at_ms"))),
                     erased_at_ms ? "until " + FormatIso8601(FromEpochMillis(*erased_at_ms)) : "for good")});
  }
  if (found.empty()) {
    Fail(Code::kNoSuchTable, "there is no dropped table {}{}, or its files have been erased", table.ToString(),
         id ? " with the id " + Excerpt(*id) : "");
  }
  return found;
}

}  // namespace firn::cli
