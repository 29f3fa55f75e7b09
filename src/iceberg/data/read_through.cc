#include "iceberg/data/read_through.h"

#include <arrow/record_batch.h>

#include "iceberg/codec/deletion_vector.h"
#include "iceberg/codec/puffin_file.h"
#include "iceberg/data/read/file_scan.h"
#include "iceberg/data/table_reader.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

// Old files lack columns that became required later, and equality deletes lack all but their keys.
void MakeOptional(std::vector<Field>& fields, TypeKind parent) {
  for (Field& field : fields) {
    if (parent == TypeKind::kStruct) field.required = false;
    MakeOptional(field.type.fields, field.type.kind);
  }
}

int64_t CountRows(BatchSource& batches) {
  int64_t rows = 0;
  while (const Batch batch = batches.Next()) rows += batch->num_rows();
  return rows;
}

}  // namespace

int64_t ReadThrough(FileIo& io, const TableMetadata& table, const ManifestEntry& entry) {
  if (entry.file.IsVector()) return ReadDeletionVector(io, entry.file).size();
  if (entry.file.content == Content::kPositionDeletes) return CountRows(*ReadPositionDeleteFile(io, entry.file));
  Schema schema = table.CurrentSchema();
  MakeOptional(schema.fields, TypeKind::kStruct);
  return CountRows(*ReadTasks(io, table, schema, {{entry}}));
}

void ReadThroughStatistics(FileIo& io, const std::string& location) {
  const std::shared_ptr<const RandomAccess> file = io.Open(location);
  try {
    ReadPuffinFooter(*file);
  } catch (const Error& error) {
    // Only an LZ4 footer is not implemented, and it is found by a sound end of the file.
    if (error.code() != Code::kNotImplemented) throw error.Within(location);
  }
}

void ReadThroughPartitionStatistics(FileIo& io, const std::string& location) {
  DataFile file{.path = location, .record_count = -1};
  if (location.ends_with(".avro")) file.format = FileFormat::kAvro;
  if (location.ends_with(".orc")) file.format = FileFormat::kOrc;
  const Field spec_id{FieldId(2), "spec_id", {TypeKind::kInt}};
  const NameMapping names = {{.names = {spec_id.name}, .id = spec_id.id}};
  FileScan scan(io, file, {.fields = {spec_id}, .mapping = std::make_shared<NameMapping>(names)});
  while (scan.Next()) {
  }
}

}  // namespace firn::iceberg
