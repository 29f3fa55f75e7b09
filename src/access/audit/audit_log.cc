#include "access/audit/audit_log.h"

#include <fcntl.h>

#include <cerrno>
#include <cstdio>

#include "platform/base/error.h"
#include "platform/base/log.h"

namespace firn::access {
namespace {

bool EndsWithinLine(const std::string& path, uint64_t size) {
  if (size == 0) return false;
  char last = 0;
  File::Open(path, O_RDONLY).ReadAt(size - 1, {&last, 1});
  return last != '\n';
}

}  // namespace

AuditLog::AuditLog(std::string path, uint64_t total_bytes, const Clock& clock)
    : path_(std::move(path)), file_bytes_(total_bytes / kFiles), clock_(clock) {
  Open();
}

void AuditLog::Open() {
  file_ = File::Open(path_, O_WRONLY | O_APPEND | O_CREAT);
  struct stat entry{};
  const bool is_plain = lstat(path_.c_str(), &entry) == 0 && S_ISREG(entry.st_mode);
  rotates_ = is_plain && file_bytes_ > 0;
  size_ = is_plain ? static_cast<uint64_t>(entry.st_size) : 0;
  // A crash or a full disk can leave half a line.
  torn_ = EndsWithinLine(path_, size_);
}

void AuditLog::Rotate() {
  for (int age = kFiles - 1; age > 0; --age) {
    const std::string from = age == 1 ? path_ : fmt::format("{}.{}", path_, age - 1);
    if (std::rename(from.c_str(), fmt::format("{}.{}", path_, age).c_str()) != 0 && errno != ENOENT) {
      FailWithErrno("rename", from);
    }
  }
  Open();
}

void AuditLog::Append(std::string_view lines) {
  const std::scoped_lock lock(mutex_);
  try {
    if (!file_) Open();
    if (rotates_ && size_ > 0 && size_ + lines.size() > file_bytes_) Rotate();
    if (std::exchange(torn_, false)) file_.value().Write("\n");
    file_.value().Write(lines);
    size_ += lines.size();
  } catch (const Error& error) {
    file_.reset();
    ++failures_;
    Log(LogLevel::kError, "the audit log cannot be written").With("error", error.what()).With("lines", lines);
  }
}

}  // namespace firn::access
