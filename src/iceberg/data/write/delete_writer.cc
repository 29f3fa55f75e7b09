#include "iceberg/data/delete_writer.h"

#include <map>

#include "iceberg/codec/deletion_vector.h"
#include "iceberg/data/table_reader.h"
#include "iceberg/data/write/new_files.h"
#include "iceberg/data/write/position_delete_file.h"
#include "iceberg/model/properties.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

constexpr std::string_view kDeleteFormat = "write.delete.format.default";
constexpr std::string_view kGranularity = "write.delete.granularity";

// By the data file's path, which is the order that a position delete file needs.
using Targets = std::map<std::string_view, RowDeletes>;

Targets ByDataFile(const std::vector<RowDeletes>& deletes) {
  Targets targets;
  for (const RowDeletes& some : deletes) {
    if (some.positions.size() == 0) continue;
    const DataFile& data = some.task.data.file;
    if (!some.positions.Between(data.record_count, INT64_MAX).empty()) {
      Fail(Code::kInvalid, "a deleted position lies beyond the {} rows of {}", data.record_count, data.path);
    }
    const auto [target, is_new] = targets.try_emplace(data.path, some);
    if (!is_new) target->second.positions.AddAll(some.positions);
  }
  return targets;
}

bool WritesFileForEachPartition(const StringMap& properties) {
  const std::string granularity = AsciiLower(property::Text(properties, kGranularity, "file"));
  if (granularity != "file" && granularity != "partition") {
    Fail(Code::kInvalid, "the property {} must be file or partition, not \"{}\"", kGranularity, Excerpt(granularity));
  }
  return granularity == "partition";
}

void AddDeleteFiles(FileIo& io, const TableMetadata& table, const Targets& targets, NewFiles& files, Edit& edit) {
  const StringMap& properties = table.properties;
  CheckWritesPlainParquet(properties, properties.contains(kDeleteFormat) ? kDeleteFormat : kWriteFormatProperty);
  const ParquetSettings settings = ReadParquetSettings(properties);
  const bool by_partition = WritesFileForEachPartition(properties);
  std::map<std::string, std::vector<const RowDeletes*>> groups;
  for (const auto& [path, target] : targets) {
    const DataFile& data = target.task.data.file;
    groups[by_partition ? PartitionKey(data.spec_id, data.partition) : data.path].push_back(&target);
  }
  for (const auto& [key, group] : groups) {
    const DataFile& first = group.front()->task.data.file;
    const std::string location = files.Name(first.spec_id, first.partition, "-deletes.parquet");
    std::unique_ptr<OutputFile> output = io.Create(location);
    PositionDeleteFile file(settings, *output);
    for (const RowDeletes* target : group) {
      file.Write(target->task.data.file.path, target->positions, target->task.data.file.record_count);
    }
    edit.added.push_back(file.Finish(location, first.spec_id, first.partition));
    files.Close(std::move(output), edit.added.back().size_bytes);
  }
}

void AddVectors(FileIo& io, const Targets& targets, NewFiles& files, Edit& edit) {
  std::vector<NewVector> vectors;
  for (const auto& [path, target] : targets) {
    const DataFile& data = target.task.data.file;
    vectors.push_back({data.path, data.spec_id, data.partition, ReadDeletedPositions(io, target.task)});
    vectors.back().positions.AddAll(target.positions);
    // A position delete file that is also about other data files has to stay for them.
    for (const SharedEntry& earlier : target.task.deletes) {
      const DataFile& file = earlier->file;
      if (file.content == Content::kPositionDeletes && SoleDataFileOf(file) == path) edit.removed.push_back(file);
    }
  }
  edit.added = WriteDeletionVectors(io, files.Name("-deletes.puffin"), vectors);
}

}  // namespace

void AddRowDeletes(FileIo& io, const TableMetadata& table, const std::vector<RowDeletes>& deletes, Edit& edit) {
  if (table.format_version < 2) Fail(Code::kInvalid, "a table of format version 1 cannot have delete files");
  const Targets targets = ByDataFile(deletes);
  if (targets.empty()) return;
  for (const DataFile& file : edit.added) {
    if (file.IsVector() && targets.contains(file.referenced_data_file.value())) {
      Fail(Code::kInvalid, "the edit already has a deletion vector for {}", *file.referenced_data_file);
    }
  }

  NewFiles files(io, table);
  Edit more;  // So that a failure leaves the edit as it was.
  if (table.format_version == 2) {
    AddDeleteFiles(io, table, targets, files, more);
  } else {
    AddVectors(io, targets, files, more);
  }
  files.Keep();
  edit.added.insert(edit.added.end(), more.added.begin(), more.added.end());
  edit.removed.insert(edit.removed.end(), more.removed.begin(), more.removed.end());
}

}  // namespace firn::iceberg
