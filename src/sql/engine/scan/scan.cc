#include "sql/engine/scan/scan.h"

#include <arrow/record_batch.h>

#include <algorithm>
#include <map>

#include "catalog/storage/table_files.h"
#include "iceberg/data/read/constants.h"
#include "iceberg/data/read/file_scan.h"
#include "iceberg/data/read/reserved_columns.h"
#include "iceberg/data/read/shared_scan.h"
#include "platform/base/parallel.h"
#include "sql/engine/scan/columns.h"
#include "sql/types/forms.h"

namespace firn::sql {
namespace {

using iceberg::Field;
using iceberg::FileTask;

// How DuckDB finds the fields in the files of one layout and partition spec.
struct Reading {
  std::shared_ptr<const Layout> layout;
  std::vector<std::optional<std::string>> stored;  // For each field, unless the files lack it.
  std::vector<int> leaves;                         // Those that it reads.
  size_t columns = 0;                              // That the files have.
  bool exact = true;
};

// Files that one call of read_parquet takes.
struct Group {
  const Reading* reading = nullptr;
  bool has_deletes = false;
  std::vector<const FileTask*> tasks;
  std::vector<std::string> names;
};

class Scanner {
 public:
  Scanner(ScanContext& context, Lease& lease, Inputs& inputs, const ScanRequest& request)
      : context_(context),
        lease_(lease),
        inputs_(inputs),
        request_(request),
        files_(context.catalog.context.store, request.table),
        mapping_(iceberg::ReadNameMapping(request.metadata.properties)) {}

  PreparedScan Prepare() {
    std::vector<const FileTask*> indirect;
    std::vector<std::shared_ptr<const RandomAccess>> opened;
    for (size_t i = 0; i < request_.tasks.size(); ++i) {
      const FileTask& task = request_.tasks[i];
      lease_.Check();
      if (i % kFilesAtOnce == 0) opened = OpenFrom(i);
      const std::optional<int64_t> linked_bytes = Link(task, opened[i % kFilesAtOnce]);
      if (!linked_bytes) indirect.push_back(&task);
      const int64_t bytes = linked_bytes.value_or(task.data.file.size_bytes);
      context_.catalog.objects.ReportRead(request_.table, task.data.file.path, static_cast<uint64_t>(bytes));
      bytes_ += bytes;
    }
    std::vector<std::string> selects;
    selects.reserve(groups_.size() + 1);
    for (const Group& group : groups_) selects.push_back(SelectGroup(group));
    if (!indirect.empty()) selects.push_back(Convert(indirect));
    if (selects.empty()) {
      const auto null = [&](size_t index) { return LiteralOf({}, SqlTypeOf(request_.fields[index])); };
      selects.push_back(SelectList(null) + " WHERE false");
    }
    return {Join(selects, " UNION ALL "), bytes_};
  }

 private:
  static constexpr size_t kFilesAtOnce = 64;

  // Null for those that are not Parquet.
  std::vector<std::shared_ptr<const RandomAccess>> OpenFrom(size_t first) {
    constexpr size_t kRemoteThreads = 8;
    std::vector<std::shared_ptr<const RandomAccess>> opened(std::min(kFilesAtOnce, request_.tasks.size() - first));
    const auto open = [&](size_t i) {
      const iceberg::DataFile& file = request_.tasks[first + i].data.file;
      if (file.format != iceberg::FileFormat::kParquet) return;
      iceberg::RefuseIfEncrypted(file);
      opened[i] = inputs_.Localize(files_.Open(file.path));
    };
    ParallelFor(opened.size(), open, context_.catalog.context.store_is_remote ? kRemoteThreads : 1);
    return opened;
  }

  // Puts the file in a group, and gives the bytes that will be read. Nothing if DuckDB should not read it.
  std::optional<int64_t> Link(const FileTask& task, const std::shared_ptr<const RandomAccess>& bytes) {
    const iceberg::DataFile& file = task.data.file;
    if (!bytes) return std::nullopt;
    const std::optional<std::string> name = inputs_.Link(file.path, *bytes);
    if (!name) return std::nullopt;
    const std::shared_ptr<const Footer> footer = context_.footers.Of(*name, bytes);
    if (!footer->layout || footer->rows != file.record_count) return std::nullopt;

    const auto [known, is_new] = readings_.try_emplace({footer->layout.get(), file.spec_id});
    if (is_new) known->second = FindFields(footer->layout, iceberg::IdentityValuesOf(request_.metadata, file));
    const Reading& reading = known->second;
    if (!reading.exact) return std::nullopt;

    Group& group = GroupFor(reading, !task.deletes.empty());
    group.tasks.push_back(&task);
    group.names.push_back(*name);
    int64_t read_bytes = 0;
    for (const int leaf : reading.leaves) read_bytes += footer->leaf_bytes.at(static_cast<size_t>(leaf));
    return read_bytes;
  }

  Reading FindFields(const std::shared_ptr<const Layout>& layout, const iceberg::IdentityValues& identity) const {
    const iceberg::StoredColumn root = iceberg::IdentifyColumns(*layout->schema, mapping_, identity);
    Reading reading{.layout = layout, .columns = root.children.size(), .exact = !root.child_by_id.empty()};
    for (const Field& field : request_.fields) {
      std::optional<std::string>& text = reading.stored.emplace_back();
      const auto found = root.child_by_id.find(field.id);
      if (found == root.child_by_id.end()) {
        const bool given = identity.contains(field.id) || iceberg::IsReservedColumn(field.id) || IsTaskIndex(field);
        reading.exact &= given || (field.initial_default ? !field.type.IsNested() : !field.required);
        continue;
      }
      const iceberg::StoredColumn& column = root.children[found->second];
      text = ReadColumn(field, column, fmt::format("s{}", found->second), layout->odd_leaves, identity);
      reading.exact &= text.has_value();
      for (int leaf = column.first_leaf; leaf < column.end_leaf; ++leaf) reading.leaves.push_back(leaf);
    }
    return reading;
  }

  Group& GroupFor(const Reading& reading, bool has_deletes) {
    const auto found = std::ranges::find_if(
        groups_, [&](const Group& group) { return group.reading == &reading && group.has_deletes == has_deletes; });
    return found != groups_.end() ? *found : groups_.emplace_back(Group{&reading, has_deletes});
  }

  static bool IsTaskIndex(const Field& field) { return field.id == kTaskIndexColumn; }
  int64_t IndexOf(const FileTask& task) const { return &task - request_.tasks.data(); }

  // What a file gives for a field that it does not hold. For _row_id it is that of its first row.
  iceberg::Value ConstantOf(const FileTask& task, const Field& field) const {
    const iceberg::DataFile& file = task.data.file;
    if (IsTaskIndex(field)) return IndexOf(task);
    if (field.id == iceberg::kFilePathColumn) return file.path;
    if (iceberg::IsReservedColumn(field.id)) {
      const auto& inherited = field.id == iceberg::kRowIdColumn ? file.first_row_id : task.data.data_sequence;
      return file.first_row_id && inherited ? iceberg::Value(*inherited) : iceberg::Value();
    }
    const iceberg::IdentityValues identity = iceberg::IdentityValuesOf(request_.metadata, file);
    const auto found = identity.find(field.id);
    return found != identity.end() ? found->second : DefaultOf(field);
  }

  std::string Constants(const Group& group, const Field& field) const {
    const Type type = SqlTypeOf(field);
    std::vector<std::string> literals;
    literals.reserve(group.tasks.size());
    for (const FileTask* task : group.tasks) literals.push_back(LiteralOf(ConstantOf(*task, field), type));
    if (std::ranges::adjacent_find(literals, std::not_equal_to()) == literals.end()) return literals.front();
    return fmt::format("list_extract([{}], CAST(file_index AS BIGINT) + 1)", Join(literals, ", "));
  }

  std::string ValueIn(const Group& group, size_t index) const {
    const Field& field = request_.fields[index];
    if (field.id == iceberg::kPositionColumn) return "file_row_number";
    const std::optional<std::string>& stored = group.reading->stored[index];
    const bool is_lineage = field.id == iceberg::kRowIdColumn || field.id == iceberg::kLastUpdatedSequenceColumn;
    if (stored && !iceberg::IsReservedColumn(field.id) && !IsTaskIndex(field)) return *stored;
    std::string given = Constants(group, field);
    if (field.id == iceberg::kRowIdColumn) given += " + file_row_number";
    return stored && is_lineage ? fmt::format("coalesce({}, {})", *stored, given) : given;
  }

  std::string SelectList(const std::function<std::string(size_t)>& value) const {
    std::vector<std::string> columns(request_.fields.size());
    for (size_t index = 0; index < columns.size(); ++index)
      columns[index] = fmt::format("{} AS c{}", value(index), index);
    return "SELECT " + Join(columns, ", ");
  }

  std::string SelectGroup(const Group& group) {
    std::string select = fmt::format("{} FROM {}", SelectList([&](size_t index) { return ValueIn(group, index); }),
                                     ReadInputs(group.names, group.reading->columns));
    if (!group.has_deletes) return select;
    const std::vector<Deletes::Positions> deleted =
        context_.deletes.Of(request_.table.id.value, files_, request_.metadata, group.tasks, [&] { lease_.Check(); });
    return fmt::format("{} WHERE {}(file_index + {}, file_row_number)", select, kIsLiveFunction,
                       lease_.AddDeleted(deleted));
  }

  std::string Convert(const std::vector<const FileTask*>& tasks) {
    // No file has the index, so it is read as null and then replaced.
    iceberg::Schema projection{.fields = request_.fields};
    for (Field& field : projection.fields) field.required &= !IsTaskIndex(field);
    const auto index = std::ranges::find_if(projection.fields, IsTaskIndex);
    std::vector<FileTask> copies;
    copies.reserve(tasks.size());
    for (const FileTask* task : tasks) copies.push_back(*task);
    iceberg::SharedScan scan(files_, request_.metadata, projection, std::move(copies), request_.filter);

    return inputs_.Write(projection, tasks.size(), [&](size_t part, const Inputs::Emit& emit) {
      const std::unique_ptr<iceberg::BatchSource> rows = scan.Read(part);
      while (const iceberg::Batch batch = rows->Next()) {
        std::vector<iceberg::Column> columns = batch->column_data();
        if (index != projection.fields.end()) {
          columns[static_cast<size_t>(index - projection.fields.begin())] =
              iceberg::RepeatValue(IndexOf(*tasks[part]), index->type, batch->num_rows());
        }
        emit(arrow::RecordBatch::Make(batch->schema(), batch->num_rows(), std::move(columns)));
      }
    });
  }

  ScanContext& context_;
  Lease& lease_;
  Inputs& inputs_;
  const ScanRequest& request_;
  catalog::TableFiles files_;
  const iceberg::NameMapping mapping_;
  std::map<std::pair<const Layout*, iceberg::SpecId>, Reading> readings_;
  std::vector<Group> groups_;
  int64_t bytes_ = 0;
};

}  // namespace

PreparedScan PrepareScan(ScanContext& context, Lease& lease, Inputs& inputs, const ScanRequest& request) {
  return Scanner(context, lease, inputs, request).Prepare();
}

}  // namespace firn::sql
