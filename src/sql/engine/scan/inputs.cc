#include "sql/engine/scan/inputs.h"

#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>
#include <fcntl.h>
#include <parquet/arrow/writer.h>
#include <unistd.h>

#include <cerrno>

#include "iceberg/data/arrow_types.h"
#include "iceberg/data/write/batch_size.h"
#include "platform/base/digest.h"
#include "platform/base/encoding.h"
#include "platform/base/parallel.h"
#include "platform/base/random.h"
#include "sql/engine/results.h"
#include "sql/engine/scan/columns.h"

namespace firn::sql {
namespace {

using iceberg::Must;

constexpr size_t kNameBytes = 16;
constexpr int64_t kGroupRows = 122'880;
constexpr int64_t kGroupBytes = 32 << 20;

// The same values under names, ids and types that DuckDB reads as they are.
void Simplify(std::vector<iceberg::Field>& fields, iceberg::TypeKind parent, int32_t& last_id) {
  using enum iceberg::TypeKind;
  for (size_t index = 0; iceberg::Field& field : fields) {
    field.id = iceberg::FieldId(++last_id);
    if (parent == kStruct) field.name = fmt::format("f{}", index++);
    if (parent != kMap) field.required = false;
    if (field.type.kind == kTimestampTzNs) field.type.kind = kTimestampNs;
    Simplify(field.type.fields, field.type.kind, last_id);
  }
}

// Keeps a failure as it was, which Parquet's writer would turn into text.
class Output final : public arrow::io::OutputStream {
 public:
  Output(File file, std::atomic<uint64_t>& total) : file_(std::move(file)), total_(total) {}

  arrow::Status Write(const void* bytes, int64_t count) override {
    try {
      if (!failure_) file_.Write({static_cast<const char*>(bytes), static_cast<size_t>(count)});
    } catch (const Error&) {
      failure_ = std::current_exception();
    }
    position_ += count;
    total_ += static_cast<uint64_t>(count);
    return {};
  }
  arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return {}; }
  bool closed() const override { return false; }

  void Check() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  File file_;
  std::atomic<uint64_t>& total_;
  int64_t position_ = 0;
  std::exception_ptr failure_;
};

// A Parquet file that is read once, so it is made quick to write.
class InputWriter {
 public:
  InputWriter(std::shared_ptr<Output> output, const iceberg::Schema& schema)
      : output_(std::move(output)), schema_(schema) {
    parquet::WriterProperties::Builder settings;
    settings.compression(parquet::Compression::SNAPPY)->disable_dictionary()->disable_statistics();
    settings.disable_write_page_index()->max_row_group_length(kGroupRows);
    writer_ = Must(parquet::arrow::FileWriter::Open(*iceberg::ToArrow(schema), arrow::default_memory_pool(), output_,
                                                    settings.build()));
  }

  void Write(const iceberg::Batch& batch) {
    if (batch->num_rows() == 0) return;
    if (group_bytes_ > kGroupBytes) {
      Must(writer_->NewBufferedRowGroup());
      group_bytes_ = 0;
    }
    group_bytes_ += iceberg::BytesOf(batch);
    Must(writer_->WriteRecordBatch(*Conform(*batch, schema_)));
    output_->Check();
  }

  void Close() {
    Must(writer_->Close());
    output_->Check();
  }

 private:
  std::shared_ptr<Output> output_;
  const iceberg::Schema& schema_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
  int64_t group_bytes_ = 0;
};

std::string SelectAll(const iceberg::Schema& schema, const std::vector<std::string>& names) {
  const iceberg::StoredColumn stored = iceberg::IdentifyColumns(*iceberg::ToArrow(schema), {}, {});
  std::vector<std::string> columns;
  for (const iceberg::Field& field : schema.fields) {
    const size_t index = columns.size();
    const std::string value = ReadColumn(field, stored.children[index], fmt::format("s{}", index), {}, {}).value();
    columns.push_back(fmt::format("{} AS c{}", value, index));
  }
  return fmt::format("SELECT {} FROM {}", Join(columns, ", "), ReadInputs(names, columns.size()));
}

}  // namespace

std::string ReadInputs(const std::vector<std::string>& names, size_t columns) {
  std::string text = "read_parquet([";
  for (const std::string& name : names) text += fmt::format("'{}/{}',", kInputFolder, name);
  // Parquet's bounds leave NaN out.
  text += "], hive_partitioning = false, can_have_nan = true) AS stored(s0";
  for (size_t index = 1; index < columns; ++index) text += fmt::format(", s{}", index);
  return text + ")";
}

// A linked copy takes its room until the job ends, even once the cache has let it go.
std::shared_ptr<const RandomAccess> Inputs::Localize(std::shared_ptr<const RandomAccess> bytes) {
  if (bytes->descriptor() >= 0 || copied_bytes_ + bytes->size() > lease_.options().spill_bytes) return bytes;
  lease_.Check();
  std::shared_ptr<const RandomAccess> copy = bytes->LocalCopy();
  if (!copy) return bytes;
  copied_bytes_ += copy->size();
  return copy;
}

std::optional<std::string> Inputs::Link(const std::string& location, const RandomAccess& bytes) {
  struct stat file{};
  if (bytes.descriptor() < 0 || fstat(bytes.descriptor(), &file) != 0) return std::nullopt;
  const std::string identity = fmt::format("{} {} {} {}.{} {}", file.st_dev, file.st_ino, file.st_size,
                                           file.st_mtim.tv_sec, file.st_mtim.tv_nsec, location);
  std::string name = ToHex(Digest(Algorithm::kSha256, identity).substr(0, kNameBytes));
  const std::string source = fmt::format("/proc/self/fd/{}", bytes.descriptor());
  if (linkat(AT_FDCWD, source.c_str(), lease_.inputs().descriptor(), name.c_str(), AT_SYMLINK_FOLLOW) != 0 &&
      errno != EEXIST) {
    return std::nullopt;
  }
  locations_.emplace(name, location);
  return name;
}

std::string Inputs::Write(const iceberg::Schema& schema, size_t parts,
                          const std::function<void(size_t, const Emit&)>& part) {
  iceberg::Schema simple = schema;
  int32_t last_id = 0;
  Simplify(simple.fields, iceberg::TypeKind::kStruct, last_id);
  std::vector<std::string> names(std::min(parts, CoreCount()));
  for (std::string& name : names) name = NewUuid();
  std::string select = SelectAll(simple, names);

  const File& folder = lease_.inputs();
  std::atomic<size_t> next = 0;
  ParallelFor(names.size(), [&](size_t index) {
    InputWriter writer(std::make_shared<Output>(folder.OpenAt(names[index], O_WRONLY | O_CREAT), written_bytes_),
                       simple);
    const Emit emit = [&](const iceberg::Batch& batch) {
      lease_.Check();
      writer.Write(batch);
      if (full()) Fail(Code::kTooLarge, "the inputs are too large");
    };
    try {
      for (size_t taken = next++; taken < parts; taken = next++) part(taken, emit);
    } catch (...) {
      next = parts;
      throw;
    }
    writer.Close();
  });
  return select;
}

Error Inputs::Explain(const Error& error) const {
  std::string text = error.what();
  const std::string folder = fmt::format("{}/", kInputFolder);
  for (size_t at = text.find(folder); at != std::string::npos; at = text.find(folder, at + 1)) {
    const auto found = locations_.find(std::string_view(text).substr(at + folder.size(), 2 * kNameBytes));
    if (found == locations_.end()) continue;
    const size_t start = text.find_last_of("\"' ", at) + 1;
    text.replace(start, at - start + folder.size() + found->first.size(), found->second);
    at = start + found->second.size();
  }
  return {error.code(), text};
}

}  // namespace firn::sql
