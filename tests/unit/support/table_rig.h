#pragma once

#include <functional>
#include <set>

#include "iceberg/model/new_table.h"
#include "iceberg/ops/commit.h"
#include "iceberg/ops/scan.h"
#include "support/helpers.h"
#include "support/memory_files.h"

namespace firn::testing {

// A table in memory with the column 1, "id", a long. Its data files are only descriptions.
class TableRig final : public iceberg::TableHandle {
 public:
  explicit TableRig(int format_version, iceberg::PartitionSpec spec = {}, StringMap properties = {}) {
    properties["format-version"] = std::to_string(format_version);
    const iceberg::Schema schema{.fields = {{kId, "id", {iceberg::TypeKind::kLong}}}};
    std::vector<iceberg::Update> updates =
        iceberg::CreationUpdates({schema, std::move(spec), {}, std::move(properties)});
    updates.insert(updates.end(), {iceberg::AssignUuid{NewUuid()}, iceberg::SetLocation{"s3://t"}});
    Commit({{}, updates});
  }

  iceberg::TableMetadata Load() override { return table; }
  iceberg::FileIo& files() override { return io; }
  std::shared_ptr<void> HoldOffWriters() override { return hold_off ? hold_off() : nullptr; }

  iceberg::TableMetadata Commit(const iceberg::Change& change) override {
    if (before_next_commit) std::exchange(before_next_commit, nullptr)();
    for (const iceberg::Requirement& requirement : change.requirements) iceberg::Check(requirement, table);
    table = iceberg::Apply(table, change.updates, {EpochMillis(clock.Now())});
    if (after_next_commit) std::exchange(after_next_commit, nullptr)();
    return table;
  }

  iceberg::Snapshot Do(const iceberg::Edit& edit) {
    return iceberg::CommitEdit(*this, edit, clock, {.attempts = 3, .first_wait = Millis(0)});
  }
  iceberg::Snapshot Append(const std::vector<iceberg::DataFile>& added) { return Do({.added = added}); }
  iceberg::SnapshotId Head() const { return table.refs.at("main").snapshot_id; }

  // Each live data file, followed by the deletes that apply to it: "a-d1-d2".
  std::set<std::string> Plan(const iceberg::ScanOptions& options = {}) {
    std::set<std::string> described;
    for (const iceberg::FileTask& task : iceberg::PlanScan(io, table, options).tasks) {
      std::set<std::string> deletes;
      for (const iceberg::SharedEntry& entry : task.deletes) deletes.insert("-" + entry->file.path);
      described.insert(task.data.file.path + Join({deletes.begin(), deletes.end()}, ""));
    }
    return described;
  }

  static constexpr iceberg::FieldId kId{1};
  MemoryFiles io;
  ManualClock clock;
  iceberg::TableMetadata table;
  std::function<void()> before_next_commit;
  std::function<void()> after_next_commit;
  std::function<std::shared_ptr<void>()> hold_off;
};

using Names = std::set<std::string>;

// Ten rows, with ids from `first` to `last`.
inline iceberg::DataFile Data(const std::string& path, int64_t first = 0, int64_t last = 9,
                              iceberg::Partition partition = {}) {
  const iceberg::Type type{iceberg::TypeKind::kLong};
  return {.path = path,
          .partition = std::move(partition),
          .record_count = 10,
          .size_bytes = 100,
          .metrics = {{TableRig::kId, 1, 10, 0, 0, iceberg::ToBytes(first, type), iceberg::ToBytes(last, type)}}};
}

inline iceberg::DataFile Positions(const std::string& path, std::optional<std::string> target,
                                   iceberg::Partition partition = {}) {
  return {.content = iceberg::Content::kPositionDeletes,
          .path = path,
          .partition = std::move(partition),
          .record_count = 1,
          .referenced_data_file = std::move(target)};
}

inline iceberg::DataFile Vector(const std::string& path, const std::string& target, int64_t offset = 4) {
  iceberg::DataFile vector = Positions(path, target);
  vector.format = iceberg::FileFormat::kPuffin;
  vector.content_offset = offset;
  vector.content_size_bytes = 40;
  return vector;
}

inline iceberg::DataFile Keys(const std::string& path, iceberg::Partition partition = {}) {
  return {.content = iceberg::Content::kEqualityDeletes,
          .path = path,
          .partition = std::move(partition),
          .record_count = 1,
          .equality_ids = {TableRig::kId}};
}

inline iceberg::PartitionSpec By(std::string_view transform) {
  return {.fields = {{.source_id = TableRig::kId, .name = "part", .transform = iceberg::Transform::Parse(transform)}}};
}

}  // namespace firn::testing
