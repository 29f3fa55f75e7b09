#include "iceberg/data/rewrite/context.h"

#include <parquet/properties.h>

#include <algorithm>

#include "iceberg/data/rewrite/encoded_file.h"
#include "iceberg/data/rewrite/piece_encoder.h"
#include "iceberg/data/table_writer.h"
#include "platform/base/error.h"
#include "platform/base/parallel.h"

namespace firn::iceberg {
namespace {

constexpr size_t kMemoryForEncoder = 32 << 20;
constexpr int64_t kPiecesInFile = 8;  // At least, so that a file can end near its target.

ThriftStruct EmptyFooter(const FileLayout& layout) {
  MemoryOutput output;
  ParquetFile(layout, output, Threading::kOnThisThread).Finish();
  return EncodedFile::Open(output.Take()).footer;
}

}  // namespace

RewriteContext::RewriteContext(FileIo& files, const TableMetadata& metadata, const std::vector<FileTask>& inputs,
                               const RewriteOptions& given)
    : io(files),
      table(metadata),
      tasks(inputs),
      options(given),
      schema(SchemaToWrite(table, {.with_row_lineage = table.format_version >= 3})),
      layout(schema, ReadParquetSettings(table.properties, schema.fields), ReadMetricsModes(table, schema.fields)),
      empty_footer(EmptyFooter(layout)),
      memory_bytes(static_cast<int64_t>(options.memory_bytes)),
      // One more than there are cores, as one of them is often waiting for its turn or for the store.
      encoders(std::clamp<size_t>(options.memory_bytes / kMemoryForEncoder, 2, CoreCount() + 1)),
      // Pieces are cut between inputs and between their row groups, so they need room to overshoot.
      piece_rows((layout.settings.encoding->max_row_group_length() / 2) + 1),
      piece_bytes(std::min({layout.settings.row_group_bytes / 2, options.target_file_bytes / kPiecesInFile,
                            memory_bytes / (4 * static_cast<int64_t>(encoders))}) +
                  1) {
  CheckWritesPlainParquet(table.properties, kWriteFormatProperty);
  FIRN_CHECK(options.target_file_bytes > 0);
  if (tasks.size() > kMaxRewriteInputs) {
    Fail(Code::kTooLarge, "one rewrite takes up to {} files, not {}", kMaxRewriteInputs, tasks.size());
  }
}

}  // namespace firn::iceberg
