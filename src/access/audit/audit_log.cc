#include "access/audit/audit_log.h"

#include <fcntl.h>

#include <cerrno>
#include <cstdio>

#include "platform/base/error.h"
#include "platform/base/log.h"

namespace firn::access {
namespace {

constexpr int kFlags = O_WRONLY | O_APPEND | O_CREAT;

// A crash or a full disk can leave half a line.
bool EndsWithinLine(const std::string& path, uint64_t size) {
  if (size == 0) return false;
  char last = 0;
  File::Open(path, O_RDONLY).ReadAt(size - 1, {&last, 1});
  return last != '\n';
}

}  // namespace

AuditLog::AuditLog(const std::string& path, uint64_t total_bytes, const Clock& clock)
    : path_(path), file_bytes_(total_bytes / kFiles), clock_(clock), file_(File::Open(path, kFlags)) {
  Open();
}

void AuditLog::Open() {
  file_ = File::Open(path_, kFlags);
  size_ = static_cast<uint64_t>(file_.Status().st_size);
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
    if (file_bytes_ > 0 && size_ > 0 && size_ + lines.size() > file_bytes_) Rotate();
    if (torn_) file_.Write("\n");
    file_.Write(lines);
    torn_ = false;
    size_ += lines.size();
  } catch (const Error& error) {
    ++failures_;
    Log(LogLevel::kError, "the audit log cannot be written").With("error", error.what()).With("lines", lines);
  }
}

}  // namespace firn::access
