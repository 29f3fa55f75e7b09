#include "iceberg/data/copy/content_copy.h"

#include "iceberg/codec/deletion_vector.h"
#include "iceberg/data/copy/moved_deletes.h"
#include "iceberg/data/delete_writer.h"
#include "iceberg/data/table_reader.h"

namespace firn::iceberg {
namespace {

constexpr size_t kBlockBytes = 4 << 20;

}  // namespace

int64_t CopyRoute::CopyBytes(const std::string& path) const {
  const std::shared_ptr<const RandomAccess> bytes = source.Open(path);
  const std::unique_ptr<OutputFile> copy = target.Create(paths.Apply(path));
  RangeSource rest(*bytes, 0, bytes->size());
  std::string block(std::min<uint64_t>(bytes->size(), kBlockBytes), '\0');
  for (uint64_t copied = 0; copied < bytes->size();) {
    const size_t count = rest.Read(block);
    copy->Write({block.data(), count});
    copied += count;
  }
  copy->Close();
  return static_cast<int64_t>(bytes->size());
}

int64_t ContentCopier::Copy(const NeededFile& file) {
  const DataFile& first = file.entries.front().file;
  if (first.IsVector()) return CopyVectors(file);
  if (first.content == Content::kPositionDeletes) return CopyPositionDeletes(first);
  const int64_t size_bytes = route_.CopyBytes(file.path);
  if (size_bytes != file.size_bytes) Fail(Code::kCorrupt, "{} changed during the copy", file.path);
  const std::scoped_lock lock(mutex_);
  verbatim_[file.path] = &file;
  return size_bytes;
}

// The footer names each vector's data file.
int64_t ContentCopier::CopyVectors(const NeededFile& puffin) {
  std::vector<NewVector> vectors;
  for (const ManifestEntry& entry : puffin.entries) {
    const DataFile& file = entry.file;
    if (!file.referenced_data_file) Fail(Code::kCorrupt, "a vector in {} names no data file", file.path);
    vectors.push_back({route_.paths.Apply(*file.referenced_data_file), file.spec_id, file.partition,
                       ReadDeletionVector(route_.source, file)});
  }
  const std::vector<DataFile> written = WriteDeletionVectors(route_.target, route_.paths.Apply(puffin.path), vectors);
  const std::scoped_lock lock(mutex_);
  for (size_t i = 0; i < written.size(); ++i) rewritten_[puffin.entries[i].file.Identity()] = written[i];
  return written.front().size_bytes;
}

int64_t ContentCopier::CopyPositionDeletes(const DataFile& file) {
  const std::unique_ptr<BatchSource> rows = MoveDeletes(*ReadPositionDeleteFile(route_.source, file), route_.paths);
  const std::string location = route_.paths.Apply(file.path) + (file.format == FileFormat::kParquet ? "" : ".parquet");
  const DataFile written = WritePositionDeleteFile(route_.target, location, file.spec_id, file.partition, *rows);
  const std::scoped_lock lock(mutex_);
  rewritten_[file.Identity()] = written;
  return written.size_bytes;
}

void ContentCopier::Redirect(DataFile& file) const {
  if (file.referenced_data_file) file.referenced_data_file = route_.paths.Apply(*file.referenced_data_file);
  if (const auto found = rewritten_.find(file.Identity()); found != rewritten_.end()) {
    // Which data files it applies to is not for the writer to decide anew.
    DataFile copy = found->second;
    copy.spec_id = file.spec_id;
    copy.partition = std::move(file.partition);
    copy.referenced_data_file = std::move(file.referenced_data_file);
    file = std::move(copy);
    return;
  }
  if (const auto found = verbatim_.find(file.path); found != verbatim_.end()) {
    file.size_bytes = found->second->size_bytes.value();
    if (file.content != Content::kData) file.record_count = found->second->entries.front().file.record_count;
  }
  file.path = route_.paths.Apply(file.path);
  std::erase_if(file.metrics, [](const ColumnMetrics& column) { return column.id == kDeletedPathColumn; });
}

}  // namespace firn::iceberg
