#include "cli/tables/run_text.h"

#include "cli/tables/common.h"

namespace firn::cli {
namespace {

using maintenance::Step;

std::string Describe(const maintenance::Amount& amount) {
  auto size = static_cast<double>(amount.bytes) / 1000;
  const char* unit = "kMGTP";
  for (; size >= 1000 && unit[1] != '\0'; ++unit) size /= 1000;
  return fmt::format("{} ({:.1f} {}B)", Count(amount.files, "file"), size, *unit);
}

std::string Deed(Step step, const maintenance::Outcome& outcome, bool dry_run) {
  if (!outcome.ChangedAnything()) return "nothing to do";
  const auto did = [&](std::string_view done, std::string_view to_do, const std::string& what) {
    return dry_run ? fmt::format("would {} {}", to_do, what) : fmt::format("{} {}", done, what);
  };
  const std::string files = Describe(outcome.before);
  switch (step) {
    case Step::kCompaction:
      return did("rewrote", "rewrite", dry_run ? files : files + " as " + Describe(outcome.after));
    case Step::kRecordExpiration:
      return did("removed", "remove", Count(outcome.rows_removed, "row") + " from " + files);
    case Step::kSnapshotExpiry:
      return did("expired", "expire", Count(outcome.snapshots_removed, "snapshot"));
    case Step::kTiering:
      return did("moved", "move", files);
    default:
      return did("erased", "erase", files);
  }
}

}  // namespace

std::string DescribeRun(const maintenance::Run& run, bool dry_run) {
  const std::string& note = run.outcome.note;
  return fmt::format("{}: {}\n{}", NameOf(run.step),
                     run.failure ? "failed: " + *run.failure : Deed(run.step, run.outcome, dry_run),
                     note.empty() ? "" : "  " + note + "\n");
}

}  // namespace firn::cli
