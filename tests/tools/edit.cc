// Makes the table library do what has no command, so that tests can have other engines read the result.

#include <arrow/array/array_primitive.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <set>
#include <span>

#include "app/config.h"
#include "client/session.h"
#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"
#include "iceberg/data/delete_writer.h"
#include "iceberg/data/rewrite.h"
#include "iceberg/data/table_reader.h"
#include "iceberg/data/table_writer.h"
#include "iceberg/model/value_text.h"
#include "iceberg/ops/commit.h"
#include "iceberg/ops/refs.h"

namespace firn::iceberg {
namespace {

constexpr std::string_view kUsage = R"(Usage: firn_edit TABLE ACTION

  delete COLUMN VALUE...      delete those rows with position deletes or vectors
  overwrite COLUMN VALUE...   write their files again without them
  rewrite [sort|z-order]      write all rows into new files, drop the delete files, and print how many row groups
                              were copied
  copy-from OTHER_TABLE       append its rows
  tag NAME, branch NAME       point a new ref at the current snapshot
)";

using Words = std::span<const std::string>;

// The rows whose value in a top-level column is one of those given.
struct Selection {
  Selection(const Schema& schema, Words words) {
    const auto found = std::ranges::find(schema.fields, words[0], &Field::name);
    if (found == schema.fields.end()) Fail(Code::kInvalid, "there is no column {}", words[0]);
    column = *found;
    index = static_cast<int>(found - schema.fields.begin());
    filter = {Expression::Op::kIn, column.id};
    for (const std::string& text : words.subspan(1)) {
      const std::optional<Value> value = ParseValue(text, column.type);
      if (!value || IsNan(*value)) Fail(Code::kInvalid, "\"{}\" is no {} to select by", text, column.type.Name());
      filter.values.push_back(*value);
    }
  }

  bool Has(const arrow::Array& values, int64_t row) const {
    return std::ranges::find(filter.values, ValueAt(values, row)) != filter.values.end();
  }

  Batch OtherRows(const Batch& batch) const {
    const std::shared_ptr<arrow::Array> values = batch->column(index);
    arrow::BooleanBuilder kept;
    for (int64_t row = 0; row < batch->num_rows(); ++row) Must(kept.Append(!Has(*values, row)));
    return Must(arrow::compute::Filter(batch, Must(kept.Finish()))).record_batch();
  }

  Field column;
  int index;
  Expression filter;
};

class Editor {
 public:
  explicit Editor(TableHandle& handle) : handle_(handle), io_(handle.files()), table_(handle.Load()) {
    if (const SnapshotRef* main = table_.FindRef(kMainBranch)) edit_.read_snapshot = main->snapshot_id;
  }

  void Delete(Words words) {
    AddRowDeletes(io_, table_, Find({table_.CurrentSchema(), words}), edit_);
    Commit();
  }

  void Overwrite(Words words) {
    const Selection selection(table_.CurrentSchema(), words);
    std::vector<FileTask> tasks;
    for (RowDeletes& found : Find(selection)) tasks.push_back(std::move(found.task));
    Replace(tasks, selection);
    Commit();
  }

  void Rewrite(RowOrder order) {
    const std::vector<FileTask> tasks = PlanScan(io_, table_, {.keep_all_metrics = true}).tasks;
    Rewritten rewritten = RewriteFiles(io_, table_, tasks, {.order = order});
    edit_.added = std::move(rewritten.files);
    std::set<std::string> seen;
    for (const FileTask& task : tasks) {
      edit_.removed.push_back(task.data.file);
      for (const SharedEntry& deletes : task.deletes) {
        if (seen.insert(deletes->file.Identity()).second) edit_.removed.push_back(deletes->file);
      }
    }
    edit_.preserves_rows = true;
    Commit();
    fmt::print("{}\n", rewritten.row_groups_copied);
  }

  void CopyFrom(TableHandle& other) {
    const TableMetadata source = other.Load();
    const auto rows = ReadTasks(other.files(), source, source.CurrentSchema(), PlanScan(other.files(), source).tasks);
    TableWriter writer(io_, table_);
    while (const Batch batch = rows->Next()) writer.Write(batch);
    edit_.added = writer.Finish();
    Commit();
  }

  void AddRef(const std::string& name, bool is_tag) {
    handle_.Commit(CreateRef(table_, name, {.snapshot_id = ResolveSnapshot(table_, kMainBranch), .is_tag = is_tag}));
  }

 private:
  std::vector<RowDeletes> Find(const Selection& selection) {
    edit_.read_filter = selection.filter;
    const Schema projection{.fields = {selection.column, {kPositionColumn, "_pos", {TypeKind::kLong}, true}}};
    std::vector<RowDeletes> found;
    for (const FileTask& task : PlanScan(io_, table_, {.filter = selection.filter}).tasks) {
      PositionSet positions;
      const auto rows = ReadTasks(io_, table_, projection, {task}, selection.filter);
      while (const Batch batch = rows->Next()) {
        const arrow::ArrayVector& columns = batch->columns();
        for (int64_t row = 0; row < batch->num_rows(); ++row) {
          if (selection.Has(*columns[0], row)) positions.Add(std::get<int64_t>(ValueAt(*columns[1], row)));
        }
      }
      if (positions.size() > 0) found.push_back({task, std::move(positions)});
    }
    return found;
  }

  void Replace(const std::vector<FileTask>& tasks, const Selection& dropped) {
    const WriteOptions options{.with_row_lineage = table_.format_version >= 3};
    TableWriter writer(io_, table_, options);
    const auto rows = ReadTasks(io_, table_, SchemaToWrite(table_, options), tasks);
    while (const Batch batch = rows->Next()) writer.Write(dropped.OtherRows(batch));
    edit_.added = writer.Finish();
    for (const FileTask& task : tasks) edit_.removed.push_back(task.data.file);
  }

  void Commit() {
    if (!edit_.added.empty() || !edit_.removed.empty()) CommitEdit(handle_, edit_, SystemClock());
  }

  TableHandle& handle_;
  FileIo& io_;
  TableMetadata table_;
  Edit edit_;
};

// False if the words are no command.
bool Run(Words words) {
  if (words.size() < 2) return false;
  client::Session session(app::ProcessEnvironment());
  const std::unique_ptr<TableHandle> table = session.Open(client::TablePath::Parse(words[0]));
  const std::string& action = words[1];
  const Words rest = words.subspan(2);
  if (action == "delete" && rest.size() >= 2) {
    Editor(*table).Delete(rest);
  } else if (action == "overwrite" && rest.size() >= 2) {
    Editor(*table).Overwrite(rest);
  } else if (action == "rewrite" && rest.empty()) {
    Editor(*table).Rewrite(RowOrder::kAsStored);
  } else if (action == "rewrite" && rest.size() == 1 && (rest[0] == "sort" || rest[0] == "z-order")) {
    Editor(*table).Rewrite(rest[0] == "sort" ? RowOrder::kSorted : RowOrder::kZOrder);
  } else if (action == "copy-from" && rest.size() == 1) {
    Editor(*table).CopyFrom(*session.Open(client::TablePath::Parse(rest[0])));
  } else if ((action == "tag" || action == "branch") && rest.size() == 1) {
    Editor(*table).AddRef(rest[0], action == "tag");
  } else {
    return false;
  }
  return true;
}

}  // namespace
}  // namespace firn::iceberg

int main(int count, char** words) {
  try {
    if (firn::iceberg::Run(std::vector<std::string>(words + 1, words + count))) return 0;
    fmt::print(stderr, "{}", firn::iceberg::kUsage);
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "firn_edit: %s\n", error.what());
    return 1;
  }
}
