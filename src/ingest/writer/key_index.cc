#include "ingest/writer/key_index.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include "iceberg/data/read/position_deletes.h"
#include "iceberg/data/table_reader.h"
#include "platform/base/error.h"
#include "platform/base/parallel.h"

namespace firn::ingest {
namespace {

constexpr size_t kRunEntries = 1 << 20;
constexpr size_t kReaders = 2;  // Each sorts a run in memory.

}  // namespace

void KeyIndex::Follow(std::vector<iceberg::FileTask> tasks) {
  std::map<std::string, Indexed> former = std::exchange(files_, {});
  for (iceberg::FileTask& task : tasks) {
    const std::string path = task.data.file.path;
    auto known = former.extract(path);
    (known ? files_.insert(std::move(known)).position->second : files_[path]).task = std::move(task);
  }
  for (const auto& [path, gone] : former) {
    for (const KeyRun& run : gone.runs.value_or(std::vector<KeyRun>())) runs_.Free(run);
  }
}

void KeyIndex::Add(const iceberg::DataFile& file) { files_[file.path].task = {{.file = file}}; }

std::vector<KeyRun> KeyIndex::ReadKeys(const iceberg::TableMetadata& table, const iceberg::Schema& key,
                                       const Indexed& file) {
  const iceberg::DataFile& data = file.task.data.file;
  if (data.record_count >= kAllRows) Fail(Code::kTooLarge, "{} has too many rows to find them by key", data.path);
  std::vector<KeyRun> runs;
  std::vector<Keyed> entries;
  const auto store = [&] {
    SortByKey(entries);
    const std::scoped_lock lock(adding_);
    runs.push_back(runs_.Add(entries));
    entries.clear();
  };
  const std::unique_ptr<iceberg::BatchSource> rows = iceberg::ReadTasks(io_, table, key, {{file.task.data}});
  std::string values;
  uint32_t position = 0;
  while (const iceberg::Batch batch = rows->Next()) {
    const arrow::ArrayVector columns = batch->columns();
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      values.clear();
      for (const auto& column : columns) cells::FromArrow(values, *column, row);
      const KeyHash hash = KeyHash::Of(values);
      entries.push_back({hash.high, hash.low, position++});
      if (entries.size() == kRunEntries) store();
    }
  }
  if (!entries.empty()) store();
  return runs;
}

// A row that an equality delete removes stays alive here. Deleting it again does no harm.
void KeyIndex::ReadNewDeletes() {
  std::map<std::string, std::pair<const iceberg::DataFile*, iceberg::PositionsByFile>> unread;
  for (auto& [path, file] : files_) {
    const std::vector<const iceberg::DataFile*> deletes = iceberg::PositionDeletesOf(file.task);
    std::set<std::string> present;
    for (const iceberg::DataFile* one : deletes) present.insert(one->Identity());
    if (!std::ranges::includes(present, file.deletes)) {
      file.deletes.clear();
      file.dead = {};
    }
    for (const iceberg::DataFile* one : deletes) {
      if (file.deletes.contains(one->Identity())) continue;
      auto& [description, targets] = unread[one->Identity()];
      description = one;
      targets[path];
    }
    file.deletes = std::move(present);
  }
  for (auto& [identity, work] : unread) {
    iceberg::CollectPositions(io_, *work.first, work.second);
    for (const auto& [path, positions] : std::exchange(work.second, {})) files_.at(path).dead.AddAll(positions);
  }
}

void KeyIndex::Complete(const iceberg::TableMetadata& table, const iceberg::Schema& key) {
  std::vector<Indexed*> unread;
  for (auto& [path, file] : files_) {
    if (!file.runs) unread.push_back(&file);
  }
  ParallelFor(unread.size(), [&](size_t i) { unread[i]->runs = ReadKeys(table, key, *unread[i]); }, kReaders);
  ReadNewDeletes();
}

void KeyIndex::Find(std::span<Keyed> sorted, const Visit& visit) const {
  for (const auto& [path, file] : files_) {
    for (const KeyRun& run : file.runs.value()) {
      runs_.Match(run, sorted, [&](Keyed& wanted, uint32_t position) {
        if (!file.dead.Contains(position)) visit(file.task, position, wanted);
      });
    }
  }
}

void KeyIndex::Remove(std::span<Keyed> sorted) {
  for (auto& [path, file] : files_) {
    for (const KeyRun& run : file.runs.value()) {
      runs_.Match(run, sorted, [&](Keyed& wanted, uint32_t position) {
        if (wanted.number == 0 || file.dead.Contains(position)) return;
        if (wanted.number != kAllRows) --wanted.number;
        file.dead.Add(position);
        file.removed.Add(position);
      });
    }
  }
}

std::vector<iceberg::RowDeletes> KeyIndex::TakeRemoved() {
  std::vector<iceberg::RowDeletes> deletes;
  for (auto& [path, file] : files_) {
    if (file.removed.size() > 0) deletes.push_back({file.task, std::exchange(file.removed, {})});
  }
  return deletes;
}

}  // namespace firn::ingest
