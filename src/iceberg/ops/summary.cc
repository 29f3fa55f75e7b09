#include "iceberg/ops/summary.h"

#include <array>

#include "iceberg/model/properties.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

constexpr std::array<const char*, 6> kTotalled = {"data-files",   "records",          "files-size",
                                                  "delete-files", "position-deletes", "equality-deletes"};

}  // namespace

void SummaryCounter::Count(const DataFile& file, const std::string& data_verb, const std::string& verb) {
  const auto add = [&](const std::string& key, int64_t amount) {
    if (amount < 0 || __builtin_add_overflow(counts_[key], amount, &counts_[key])) {
      Fail(Code::kInvalid, "{} has an impossible size or row count", file.path);
    }
  };
  partitions_.insert(PartitionKey(file.spec_id, file.partition));
  add(verb + "-files-size", file.IsVector() ? file.content_size_bytes.value_or(0) : file.size_bytes);
  if (file.content == Content::kData) {
    add(data_verb + "-data-files", 1);
    add(data_verb + "-records", file.record_count);
    return;
  }
  const std::string kind = file.content == Content::kPositionDeletes ? "-position-delete" : "-equality-delete";
  add(verb + "-delete-files", 1);
  add(verb + (file.IsVector() ? "-dvs" : kind + "-files"), 1);
  add(verb + kind + "s", file.record_count);
}

int64_t SummaryCounter::Get(const std::string& key) const {
  const auto found = counts_.find(key);
  return found == counts_.end() ? 0 : found->second;
}

std::string_view SummaryCounter::Operation(const Edit& edit) const {
  if (edit.preserves_rows) return "replace";
  // One that depends on what it read is no append even if it only adds, or a catalog could rebase it unchecked.
  const bool only_adds = edit.removed.empty() && Get("added-delete-files") == 0;
  if (only_adds && !edit.read_filter && !edit.remove_matching) return "append";
  return Get("added-data-files") == 0 ? "delete" : "overwrite";
}

void SummaryCounter::WriteInto(StringMap& summary, const Snapshot* parent, const Edit& edit) const {
  summary["operation"] = Operation(edit);
  summary["changed-partition-count"] = std::to_string(partitions_.size());
  for (const auto& [key, count] : counts_) summary[key] = std::to_string(count);
  for (const std::string name : kTotalled) {
    const std::string key = "total-" + name;
    summary.erase(key);
    const std::optional<int64_t> before = parent == nullptr ? 0 : ParseInteger(property::Text(parent->summary, key));
    if (!before) continue;
    const Int128 total = Int128{*before} + Get("added-" + name) - Get("deleted-" + name) - Get("removed-" + name);
    if (total >= 0 && total <= INT64_MAX) summary[key] = std::to_string(static_cast<int64_t>(total));
  }
}

}  // namespace firn::iceberg
