#include "iceberg/data/write/spill_file.h"

#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/dictionary.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>
#include <arrow/util/compression.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "iceberg/data/arrow_result.h"
#include "platform/base/random.h"

namespace firn::iceberg {
namespace {

// Above what the JSON of a schema can nest.
constexpr int kMaxNesting = 256;

}  // namespace

File OpenNamelessFile() {
  const char* folder = std::getenv("TMPDIR");
  const std::string path =
      fmt::format("{}/firn-spill-{}", folder != nullptr && *folder != 0 ? folder : "/tmp", NewUuid());
  File file = File::Open(path, O_RDWR | O_CREAT | O_EXCL);
  if (unlink(path.c_str()) != 0) FailWithErrno("remove", path);
  return file;
}

SpillFile::SpillFile(std::shared_ptr<arrow::Schema> schema) : schema_(std::move(schema)), file_(OpenNamelessFile()) {}

SpillFile::Block SpillFile::Write(const Batch& batch) {
  arrow::ipc::IpcWriteOptions options;
  options.max_recursion_depth = kMaxNesting;
  options.use_threads = false;
  options.codec = Must(arrow::util::Codec::Create(arrow::Compression::LZ4_FRAME));
  const auto stream = Must(arrow::io::BufferOutputStream::Create());
  Must(arrow::ipc::SerializeRecordBatch(*batch, options, stream.get()));
  const std::shared_ptr<arrow::Buffer> bytes = Must(stream->Finish());
  file_.Write(std::string_view(*bytes));
  return {std::exchange(size_bytes_, size_bytes_ + static_cast<uint64_t>(bytes->size())), bytes->size()};
}

Batch SpillFile::Read(const Block& block) const {
  const std::shared_ptr<arrow::Buffer> bytes = Must(arrow::AllocateBuffer(block.size_bytes));
  file_.ReadAt(block.offset, {bytes->mutable_data_as<char>(), static_cast<size_t>(block.size_bytes)});
  arrow::ipc::IpcReadOptions options;
  options.max_recursion_depth = kMaxNesting;
  options.use_threads = false;
  arrow::io::BufferReader stream(bytes);
  const arrow::ipc::DictionaryMemo no_dictionaries;
  return Must(arrow::ipc::ReadRecordBatch(schema_, &no_dictionaries, options, &stream));
}

}  // namespace firn::iceberg
