#include "maintenance/run.h"

#include <algorithm>
#include <array>

#include "platform/base/json_writer.h"

namespace firn::maintenance {
namespace {

constexpr std::array<std::string_view, 7> kStepNames = {
    "record-expiration", "compaction", "snapshot-expiry", "metadata-removal", "file-removal", "tiering", "purge"};

}  // namespace

std::string_view NameOf(Step step) { return kStepNames.at(static_cast<size_t>(step)); }

std::string Run::Print() const {
  JsonWriter out;
  out.BeginObject().Member("step", NameOf(step));
  out.Member("started_at_ms", EpochMillis(started_at)).Member("ended_at_ms", EpochMillis(ended_at));
  out.Member("files_before", outcome.before.files).Member("bytes_before", outcome.before.bytes);
  out.Member("files_after", outcome.after.files).Member("bytes_after", outcome.after.bytes);
  out.Member("rows_removed", outcome.rows_removed).Member("snapshots_removed", outcome.snapshots_removed);
  if (!outcome.note.empty()) out.Member("note", outcome.note);
  return out.Member("failure", failure).EndObject().TakeText();
}

Run Run::Read(const Json& json) {
  const auto* name = std::ranges::find(kStepNames, json.Get<std::string_view>("step"));
  if (name == kStepNames.end()) json.At("step").Reject("is no step of maintenance");
  const auto number = [&](std::string_view key) { return json.Get<int64_t>(key); };
  return {.step = static_cast<Step>(name - kStepNames.begin()),
          .started_at = FromEpochMillis(number("started_at_ms")),
          .ended_at = FromEpochMillis(number("ended_at_ms")),
          .outcome = {.before = {number("files_before"), number("bytes_before")},
                      .after = {number("files_after"), number("bytes_after")},
                      .rows_removed = number("rows_removed"),
                      .snapshots_removed = number("snapshots_removed"),
                      .note = json.GetOr<std::string>("note")},
          .failure = json.Optional<std::string>("failure")};
}

}  // namespace firn::maintenance
