#include "sql/engine/scan/footers.h"

#include <arrow/io/interfaces.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>

#include <set>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/read/arrow_file.h"
#include "platform/base/text.h"

namespace firn::sql {
namespace {

using parquet::schema::GroupNode;
using parquet::schema::Node;

// Readers disagree on the old two-level lists, and on repeated fields outside any list.
bool IsStandardRepetition(const Node& node) {
  const auto& parent = static_cast<const GroupNode&>(*node.parent());
  if (!node.is_group() || parent.field_count() != 1) return false;
  const int fields = static_cast<const GroupNode&>(node).field_count();
  if (parent.logical_type()->is_map()) return fields == 2;
  return parent.logical_type()->is_list() && fields == 1 && node.name() != "array" && !node.name().ends_with("_tuple");
}

// DuckDB matches the columns of several files by name, whatever the case, and has virtual columns of its own.
bool IsPlain(const GroupNode& group) {
  std::set<std::string> names = {""};
  if (group.parent() == nullptr) names.insert({"file_index", "file_row_number"});
  for (int index = 0; index < group.field_count(); ++index) {
    const Node& node = *group.field(index);
    if (!names.insert(AsciiLower(node.name())).second || !IsUtf8(node.name())) return false;
    if (node.is_repeated() && !IsStandardRepetition(node)) return false;
    if (node.is_group() && !IsPlain(static_cast<const GroupNode&>(node))) return false;
  }
  return group.field_count() > 0;
}

bool IsOdd(const parquet::ColumnDescriptor& leaf) {
  const parquet::LogicalType& type = *leaf.logical_type();
  return leaf.physical_type() == parquet::Type::INT96 ||
         !(type.is_none() || type.is_string() || type.is_int() || type.is_decimal() || type.is_date() ||
           type.is_time() || type.is_timestamp() || type.is_UUID());
}

bool DuckDbReads(parquet::Compression::type codec) {
  return codec != parquet::Compression::LZ4_HADOOP && codec != parquet::Compression::LZO;
}

Layout LayoutOf(const parquet::SchemaDescriptor& schema) {
  Layout layout;
  parquet::ArrowReaderProperties forms;
  forms.set_arrow_extensions_enabled(false);
  iceberg::Must(parquet::arrow::FromParquetSchema(&schema, forms, &layout.schema));
  for (int leaf = 0; leaf < schema.num_columns(); ++leaf) layout.odd_leaves.push_back(IsOdd(*schema.Column(leaf)));
  return layout;
}

// Equal only for equal schemas, whatever their names hold.
void Describe(const Node& node, std::string& text) {
  const int fields = node.is_group() ? static_cast<const GroupNode&>(node).field_count() : 0;
  fmt::format_to(std::back_inserter(text), "{:?} {} {} {:?} {};", node.name(), node.field_id(),
                 static_cast<int>(node.repetition()), node.logical_type()->ToString(), fields);
  for (int index = 0; index < fields; ++index) Describe(*static_cast<const GroupNode&>(node).field(index), text);
  if (node.is_group()) return;
  const auto& leaf = static_cast<const parquet::schema::PrimitiveNode&>(node);
  fmt::format_to(std::back_inserter(text), "{} {};", static_cast<int>(leaf.physical_type()), leaf.type_length());
}

}  // namespace

std::shared_ptr<const Footer> Footers::Of(const std::string& key, std::shared_ptr<const RandomAccess> bytes) {
  if (std::shared_ptr<const Footer> known = footers_.Find(key)) return known;
  try {
    Footer footer = Read(std::move(bytes));
    const size_t size = footer.leaf_bytes.size() * sizeof(int64_t);
    return footers_.Add(key, std::move(footer), size);
  } catch (const std::exception&) {
    return std::make_shared<Footer>();  // iceberg/data then says what is wrong with it.
  }
}

Footer Footers::Read(std::shared_ptr<const RandomAccess> bytes) {
  const std::shared_ptr<parquet::FileMetaData> stored =
      parquet::ParquetFileReader::Open(iceberg::AsArrowFile(std::move(bytes)))->metadata();
  const GroupNode& root = *stored->schema()->group_node();
  if (!IsPlain(root) || stored->is_encryption_algorithm_set()) return {};

  Footer footer{.leaf_bytes = std::vector<int64_t>(static_cast<size_t>(stored->num_columns()))};
  for (int index = 0; index < stored->num_row_groups(); ++index) {
    const std::unique_ptr<parquet::RowGroupMetaData> group = stored->RowGroup(index);
    footer.rows += group->num_rows();
    for (int leaf = 0; int64_t& leaf_bytes : footer.leaf_bytes) {
      const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = group->ColumnChunk(leaf++);
      if (!DuckDbReads(chunk->compression())) return {};
      leaf_bytes += chunk->total_compressed_size();
    }
  }
  if (footer.rows != stored->num_rows()) return {};

  std::string description;
  Describe(root, description);
  footer.layout = layouts_.Find(description);
  if (!footer.layout) footer.layout = layouts_.Add(description, LayoutOf(*stored->schema()), 8 * description.size());
  return footer;
}

}  // namespace firn::sql
