#include "iceberg/data/read/arrow_file.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/result.h>
#include <arrow/util/future.h>

#include <algorithm>

namespace firn::iceberg {
namespace {

class ArrowFile final : public arrow::io::RandomAccessFile {
 public:
  explicit ArrowFile(std::shared_ptr<const RandomAccess> bytes)
      : bytes_(std::move(bytes)), size_(static_cast<int64_t>(bytes_->size())) {}

  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<int64_t> GetSize() override { return size_; }
  arrow::Result<int64_t> Tell() const override { return position_; }

  arrow::Status Seek(int64_t position) override {
    position_ = position;
    return arrow::Status::OK();
  }

  // Arrow builds ReadAt on these and Seek, under a lock.
  arrow::Result<int64_t> Read(int64_t length, void* into) override {
    if (position_ < 0 || position_ > size_ || length < 0)
      return arrow::Status::IOError("it refers to bytes outside it");
    length = std::min(length, size_ - position_);
    try {
      bytes_->ReadAt(static_cast<uint64_t>(position_), {static_cast<char*>(into), static_cast<size_t>(length)});
    } catch (const std::exception& error) {  // This may be one of Arrow's threads.
      return arrow::Status::IOError(error.what());
    }
    position_ += length;
    return length;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t length) override {
    length = std::min(length, size_ - std::clamp<int64_t>(position_, 0, size_));
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer, arrow::AllocateBuffer(length));
    ARROW_RETURN_NOT_OK(Read(length, buffer->mutable_data()));
    return buffer;
  }

  // The reader waits for these bytes at once, so handing the read to Arrow's threads would only leave its core idle.
  using arrow::io::RandomAccessFile::ReadAsync;
  arrow::Future<std::shared_ptr<arrow::Buffer>> ReadAsync(const arrow::io::IOContext& /*threads*/, int64_t position,
                                                          int64_t length, bool allow_short_read) override {
    return ReadAt(position, length, allow_short_read);
  }

 private:
  std::shared_ptr<const RandomAccess> bytes_;
  int64_t size_;
  int64_t position_ = 0;
};

}  // namespace

std::shared_ptr<arrow::io::RandomAccessFile> AsArrowFile(std::shared_ptr<const RandomAccess> bytes) {
  return std::make_shared<ArrowFile>(std::move(bytes));
}

}  // namespace firn::iceberg
