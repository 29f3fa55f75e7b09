#include "platform/objects/local/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "platform/base/encoding.h"
#include "platform/base/error.h"
#include "platform/base/local_paths.h"
#include "platform/base/random.h"
#include "platform/objects/local/block_hasher.h"

namespace firn::objects {
namespace {

constexpr uint64_t kWriteBackBytes = 4 << 20;

File LinkInto(const File& spool, const std::string& link, const File& folder, const std::string& name) {
  if (linkat(folder.descriptor(), name.c_str(), spool.descriptor(), link.c_str(), 0) != 0) {
    FailWithErrno("link a file into", spool.path());
  }
  return spool.OpenAt(link, O_RDWR);
}

}  // namespace

SpoolFile::SpoolFile(const File& spool)
    : spool_(spool), name_(NewUuid()), file_(spool.OpenAt(name_, O_RDWR | O_CREAT | O_EXCL)) {}

SpoolFile::SpoolFile(const File& spool, const File& folder, const std::string& name)
    : spool_(spool), name_(NewUuid()), file_(LinkInto(spool, name_, folder, name)) {}

SpoolFile::~SpoolFile() {
  if (!name_.empty()) unlinkat(spool_.descriptor(), name_.c_str(), 0);
}

void SpoolFile::AppendFile(const File& source, uint64_t bytes) const {
  for (off_t offset = 0; std::cmp_less(offset, bytes);) {
    const ssize_t count = copy_file_range(source.descriptor(), &offset, file_.descriptor(), nullptr,
                                          bytes - static_cast<uint64_t>(offset), 0);
    if (count < 0 && errno != EINTR) FailWithErrno("copy", source.path());
    if (count == 0) Fail(Code::kCorrupt, "{} ends early", MentionFile(source.path()));
  }
}

void SpoolFile::MoveTo(const File& folder, const std::string& name) {
  spool_.Rename(name_, folder, name);
  name_.clear();
}

void SpooledDraft::Append(Source& source) {
  FIRN_CHECK(md5_ != nullptr);
  BlockHasher blocks(*md5_);
  for (bool more = true; more;) {
    const std::span block = blocks.Borrow();
    const std::string_view bytes(block.data(), ReadFully(source, block));
    more = bytes.size() == block.size();
    blocks.Hash(bytes);
    spooled_.file().Write(bytes);
    info_.size += bytes.size();
    if (info_.size - written_back_ < kWriteBackBytes) continue;
    // Starts the disk now, so that the final sync has little left to do.
    sync_file_range(spooled_.file().descriptor(), static_cast<off_t>(std::exchange(written_back_, info_.size)), 0,
                    SYNC_FILE_RANGE_WRITE);
  }
}

ObjectInfo& SpooledDraft::Seal() {
  if (md5_) info_.etag = ToHex(std::exchange(md5_, nullptr)->Finish());
  return info_;
}

ObjectInfo SpooledDraft::Publish(const Precondition& precondition) {
  publish_(spooled_, Seal(), precondition);
  return info_;
}

}  // namespace firn::objects
