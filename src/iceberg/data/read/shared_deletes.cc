#include "iceberg/data/read/shared_deletes.h"

#include <utility>

namespace firn::iceberg {

SharedDeletes::SharedDeletes(FileIo& io, const TableMetadata& table, std::shared_ptr<const NameMapping> mapping,
                             const std::vector<FileTask>& tasks)
    : io_(io), table_(table), mapping_(std::move(mapping)) {
  for (const FileTask& task : tasks) {
    for (const SharedEntry& entry : task.deletes) ++files_[entry->file.Identity()].tasks_left;
    for (const DataFile* file : PositionDeletesOf(task)) {
      files_[file->Identity()].positions.try_emplace(task.data.file.path);
    }
  }
}

TaskDeletes SharedDeletes::Take(const FileTask& task) {
  TaskDeletes deletes;
  for (const DataFile* file : PositionDeletesOf(task)) {
    Shared& shared = files_.at(file->Identity());
    if (!shared.loaded) CollectPositions(io_, *file, shared.positions);
    shared.loaded = true;
    deletes.positions.AddAll(shared.positions.at(task.data.file.path));
  }

  std::map<std::vector<FieldId>, KeyFilter> filters;
  for (const SharedEntry& entry : task.deletes) {
    const DataFile& file = entry->file;
    if (file.content != Content::kEqualityDeletes) continue;
    KeyFilter& filter = filters[file.equality_ids];
    if (filter.fields.empty()) filter.fields = KeyFields(table_, file);
    Shared& shared = files_.at(file.Identity());
    if (!shared.keys) shared.keys = std::make_shared<KeySet>(ReadKeys(io_, file, filter.fields, mapping_));
    filter.deleted.push_back(shared.keys);
  }
  for (auto& [ids, filter] : filters) deletes.keys.push_back(std::move(filter));

  for (const SharedEntry& entry : task.deletes) Release(entry->file);
  return deletes;
}

void SharedDeletes::Release(const DataFile& file) {
  const std::string identity = file.Identity();
  if (--files_.at(identity).tasks_left == 0) files_.erase(identity);
}

}  // namespace firn::iceberg
