#include "iceberg/data/copy/relocation.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/builder_binary.h>
#include <arrow/record_batch.h>

#include "iceberg/codec/damage.h"
#include "iceberg/codec/puffin_file.h"
#include "iceberg/data/arrow_result.h"
#include "iceberg/data/delete_writer.h"
#include "iceberg/data/table_reader.h"

namespace firn::iceberg {
namespace {

using PathMapping = std::function<std::string(std::string_view)>;

std::optional<std::string> Move(std::string_view path, std::string_view from, std::string_view to) {
  const auto [scheme, rest] = SplitOnce(path, ':');
  if (scheme != "s3" && scheme != "s3a" && scheme != "s3n") return std::nullopt;
  std::string_view tail = rest;
  if (!ConsumePrefix(tail, SplitOnce(from, ':').second) || (!tail.empty() && tail.front() != '/')) return std::nullopt;
  return fmt::format("{}:{}{}", scheme, SplitOnce(to, ':').second, tail);
}

class MovedRows final : public BatchSource {
 public:
  MovedRows(std::unique_ptr<BatchSource> rows, PathMapping move) : rows_(std::move(rows)), move_(std::move(move)) {}

  Batch Next() override {
    const Batch batch = rows_->Next();
    if (!batch) return nullptr;
    const auto names = std::static_pointer_cast<arrow::StringArray>(batch->column(0));
    arrow::StringBuilder paths;
    std::string moved;
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      if (row == 0 || names->GetView(row) != names->GetView(row - 1)) moved = move_(names->GetView(row));
      Must(paths.Append(moved));
    }
    return arrow::RecordBatch::Make(batch->schema(), batch->num_rows(), {Must(paths.Finish()), batch->column(1)});
  }

 private:
  std::unique_ptr<BatchSource> rows_;
  PathMapping move_;
};

class Catcher final : public OutputFile {
 public:
  explicit Catcher(std::string& bytes) : bytes_(bytes) {}
  void Write(std::string_view bytes) override { bytes_ += bytes; }
  void Close() override {}

 private:
  std::string& bytes_;
};

}  // namespace

std::optional<std::string> Relocation::Find(std::string_view path) const { return Move(path, from_, to_); }

std::string Relocation::Apply(std::string_view path) const {
  std::optional<std::string> moved = Find(path);
  if (!moved) Fail(Code::kInvalid, "{} is outside the table's warehouse", Excerpt(path));
  return std::move(*moved);
}

// A delete that names a file elsewhere deletes nothing, and must not begin to in the copy.
std::string Relocation::Mention(std::string_view path) const {
  if (Move(path, to_, to_)) Fail(Code::kInvalid, "a delete names {}, which is a file of the copy", Excerpt(path));
  return Find(path).value_or(std::string(path));
}

std::string Relocation::PathOfCopy(const DataFile& file) const {
  const bool converted = Rewrites(file) && !file.IsVector() && file.format != FileFormat::kParquet;
  return Apply(file.path) + (converted ? ".parquet" : "");
}

std::string Relocation::Rewrite(FileIo& source, const DataFile& file) const {
  const PathMapping mention = [this](std::string_view path) { return Mention(path); };
  CaughtFile copy;
  if (file.IsVector()) {
    NamingDamage(file.path, [&] {
      CopyPuffin(*source.Open(file.path), copy.Create(file.path), [&](StringMap& properties) {
        const auto named = properties.find("referenced-data-file");
        if (named != properties.end()) named->second = mention(named->second);
      });
    });
  } else {
    MovedRows rows(ReadPositionDeleteFile(source, file), mention);
    WritePositionDeleteFile(copy, PathOfCopy(file), file.spec_id, file.partition, rows);
  }
  return copy.Take();
}

void Relocation::Redirect(DataFile& file) const {
  file.path = PathOfCopy(file);
  if (file.referenced_data_file) file.referenced_data_file = Mention(*file.referenced_data_file);
  if (!Rewrites(file)) return;
  if (!file.IsVector()) file.format = FileFormat::kParquet;
  file.split_offsets.clear();
  std::erase_if(file.metrics, [](const ColumnMetrics& column) {
    return column.id != kDeletedPathColumn && column.id != kDeletedPositionColumn;
  });
  for (ColumnMetrics& column : file.metrics) {
    column.size_bytes.reset();
    if (column.id != kDeletedPathColumn) continue;
    // A bound that was cut short of the folder says nothing about the copy.
    column.lower_bound = Find(column.lower_bound.value_or(""));
    column.upper_bound = Find(column.upper_bound.value_or(""));
    if (!column.lower_bound || !column.upper_bound) column.lower_bound = column.upper_bound = std::nullopt;
  }
}

std::shared_ptr<const RandomAccess> CaughtFile::Open(const std::string& /*location*/) {
  return std::make_shared<MemoryBytes>(bytes_);
}

std::unique_ptr<OutputFile> CaughtFile::Create(const std::string& /*location*/) {
  bytes_.clear();
  return std::make_unique<Catcher>(bytes_);
}

}  // namespace firn::iceberg
