#include "sql/executions/result_file.h"

#include <fcntl.h>

#include <cstring>

#include "platform/base/digest.h"
#include "platform/base/error.h"

// A block is a checksum, a length and whole rows. A cell is its length plus one and its bytes, or 0 for NULL.
namespace firn::sql {
namespace {

using Length = uint32_t;

constexpr size_t kBlockBytes = 64 << 10;
constexpr size_t kChecksumBytes = 4;
constexpr size_t kHeadBytes = kChecksumBytes + sizeof(Length);
constexpr size_t kMaxRowBytes = 32 << 20;

void AppendLength(std::string& out, size_t length) {
  const auto narrow = static_cast<Length>(length);
  out.append(reinterpret_cast<const char*>(&narrow), sizeof narrow);
}

void Expect(bool intact) {
  if (!intact) Fail(Code::kCorrupt, "the stored result is lost or damaged, as after a power cut; run the query again");
}

Length LengthAt(std::string_view bytes, size_t offset) {
  Length length = 0;
  Expect(offset <= bytes.size() && bytes.size() - offset >= sizeof length);
  std::memcpy(&length, bytes.data() + offset, sizeof length);
  return length;
}

}  // namespace

void ResultWriter::Add(Cell cell) {
  const std::string_view text = cell.value_or("");
  if (block_.size() + text.size() > kBlockBytes + kMaxRowBytes) {
    Fail(Code::kTooLarge, "EXCEEDED_OUTPUT_LIMIT: a row of the result is larger than {} MiB", kMaxRowBytes >> 20);
  }
  AppendLength(block_, cell ? text.size() + 1 : 0);
  block_ += text;
}

void ResultWriter::EndRow() {
  if (block_.size() >= kBlockBytes) WriteBlock();
}

int64_t ResultWriter::Finish() {
  if (!block_.empty()) WriteBlock();
  return bytes_;
}

void ResultWriter::WriteBlock() {
  std::string head = Digest(Algorithm::kCrc32c, block_);
  AppendLength(head, block_.size());
  bytes_ += static_cast<int64_t>(head.size() + block_.size());
  if (bytes_ > limit_bytes_) {
    Fail(Code::kTooLarge,
         "EXCEEDED_OUTPUT_LIMIT: the result is larger than {} bytes, which is half of --query-results-mib; "
         "CREATE TABLE AS has no such limit",
         limit_bytes_);
  }
  if (!file_) file_ = folder_.OpenAt(name_, O_WRONLY | O_CREAT | O_EXCL);
  file_->Write(head);
  file_->Write(block_);
  block_.clear();
}

ResultReader::ResultReader(std::shared_ptr<const RandomAccess> file, int64_t bytes, size_t columns, Place start)
    : file_(std::move(file)), bytes_(static_cast<uint64_t>(bytes)), place_(start), row_(columns) {
  Expect(AtEnd() || (file_ && file_->size() == bytes_));
}

void ResultReader::ReadBlock() {
  Expect(bytes_ - place_.block > kHeadBytes);
  std::string head(kHeadBytes, 0);
  file_->ReadAt(place_.block, head);
  const Length length = LengthAt(head, kChecksumBytes);
  Expect(length <= bytes_ - place_.block - kHeadBytes && length <= 2 * kMaxRowBytes);
  block_.resize(length);
  file_->ReadAt(place_.block + kHeadBytes, block_);
  Expect(head.starts_with(Digest(Algorithm::kCrc32c, block_)));
  loaded_ = place_.block;
}

const std::vector<Cell>& ResultReader::Next() {
  if (loaded_ != place_.block) ReadBlock();
  for (Cell& cell : row_) {
    const Length length = LengthAt(block_, place_.within);
    place_.within += sizeof length;
    cell.reset();
    if (length == 0) continue;
    cell = std::string_view(block_).substr(place_.within, length - 1);
    place_.within += cell->size();
  }
  if (place_.within == block_.size()) place_ = {place_.block + kHeadBytes + block_.size()};
  return row_;
}

}  // namespace firn::sql
