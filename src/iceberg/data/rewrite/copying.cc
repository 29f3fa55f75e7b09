#include "iceberg/data/rewrite/copying.h"

#include <parquet/exception.h>
#include <parquet/metadata.h>
#include <parquet/properties.h>
#include <parquet/schema.h>
#include <parquet/statistics.h>

#include <algorithm>

#include "iceberg/data/rewrite/footer_fields.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

// A row group that has either compresses and scans about as well as a larger one.
constexpr int64_t kLargeGroupRows = 100'000;
constexpr int64_t kLargeGroupBytes = 8 << 20;

bool AreLarge(const RewriteContext& context, const DataFile& file, int64_t groups) {
  return groups > 0 && (file.record_count / groups >= std::min(kLargeGroupRows, context.piece_rows) ||
                        file.size_bytes / groups >= kLargeGroupBytes);
}

// One input without metrics would cost the whole output its own.
bool HasMetrics(const RewriteContext& context, const DataFile& file) {
  return std::ranges::all_of(context.layout.modes, [&](const auto& column) {
    return file.MetricsOf(column.first) != nullptr || FindColumn(context.layout.stored.schema(), column.first).empty();
  });
}

bool MayBeCopied(const RewriteContext& context, const FileTask& task) {
  const DataFile& file = task.data.file;
  return task.deletes.empty() && file.format == FileFormat::kParquet && file.key_metadata.value_or("").empty() &&
         file.size_bytes <= context.options.target_file_bytes && file.record_count < OriginOf(1, 0) &&
         AreLarge(context, file, 1) && HasMetrics(context, file);
}

// Names, ids, types and repetition. Only the root's name is free.
bool HasSameSchema(const parquet::schema::GroupNode& given, const parquet::schema::GroupNode& wanted) {
  if (given.field_count() != wanted.field_count()) return false;
  for (int index = 0; index < given.field_count(); ++index) {
    if (!given.field(index)->Equals(wanted.field(index).get())) return false;
  }
  return true;
}

bool Suits(const parquet::ColumnChunkMetaData& chunk, const EncodedChunk& encoded,
           const parquet::ColumnDescriptor& column, const parquet::WriterProperties& wanted) {
  if (chunk.compression() != wanted.compression(column.path())) return false;
  if (wanted.bloom_filter_options(column.path()) && !encoded.bloom_filter) return false;
  const FieldId id{column.schema_node()->field_id()};
  if (id != kRowIdColumn && id != kLastUpdatedSequenceColumn) return true;
  // A null there is inherited from the file and the position, and both are about to change.
  const std::shared_ptr<parquet::EncodedStatistics> statistics = chunk.encoded_statistics();
  return statistics && statistics->has_null_count && statistics->null_count == 0;
}

bool Suits(const RewriteContext& context, const EncodedFile& file) {
  // Readers judge statistics by the footer's writer and column orders, which the output has only one of. Writers whose
  // statistics or encodings need a work-around are older than column orders.
  if (!file.footer.HasSame(footer::file::kColumnOrders, context.empty_footer)) return false;
  auto size = static_cast<uint32_t>(file.footer_bytes.size());
  const std::shared_ptr<parquet::FileMetaData> metadata = parquet::FileMetaData::Make(file.footer_bytes.data(), &size);
  if (!HasSameSchema(*metadata->schema()->group_node(), *context.layout.root)) return false;

  auto encoded = file.groups.begin();
  for (int index = 0; index < metadata->num_row_groups(); ++index) {
    const std::unique_ptr<parquet::RowGroupMetaData> group = metadata->RowGroup(index);
    if (group->num_rows() == 0) continue;
    if (encoded == file.groups.end() || std::ssize(encoded->chunks) != metadata->num_columns()) return false;
    for (int leaf = 0; const EncodedChunk& chunk : (encoded++)->chunks) {
      const parquet::ColumnDescriptor& column = *metadata->schema()->Column(leaf);
      const std::unique_ptr<parquet::ColumnChunkMetaData> described = group->ColumnChunk(leaf++);
      if (column.max_repetition_level() == 0 && described->num_values() != group->num_rows()) return false;
      if (!Suits(*described, chunk, column, *context.layout.settings.encoding)) return false;
    }
  }
  return encoded == file.groups.end();
}

}  // namespace

std::optional<Piece> AsCopiedPiece(const RewriteContext& context, size_t input) {
  if (!MayBeCopied(context, context.tasks[input])) return std::nullopt;
  const DataFile& file = context.tasks[input].data.file;
  try {
    EncodedFile encoded = EncodedFile::Open(context.io.Open(file.path));
    if (encoded.row_count != file.record_count || !AreLarge(context, file, std::ssize(encoded.groups)) ||
        !Suits(context, encoded)) {
      return std::nullopt;
    }
    return Piece{std::move(encoded), file, {{OriginOf(input, 0), file.record_count}}, file.record_count};
  } catch (const parquet::ParquetException&) {
    return std::nullopt;
  } catch (const Error& error) {
    if (error.code() != Code::kCorrupt) throw;
    return std::nullopt;
  }
}

}  // namespace firn::iceberg
