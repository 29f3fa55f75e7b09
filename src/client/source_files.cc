#include "client/source_files.h"

#include <fcntl.h>

#include <cerrno>

#include "platform/base/error.h"
#include "platform/base/file.h"

namespace firn::client {
namespace {

[[noreturn]] void RefuseChange(const std::string& location) {
  Fail(Code::kInternal, "{} belongs to the source, which is only read", location);
}

}  // namespace

std::shared_ptr<const RandomAccess> OpenAnywhere(iceberg::FileIo& s3, const std::string& location) {
  const std::string path = iceberg::NormalizePath(location);
  if (path.starts_with("s3://")) return s3.Open(path);
  if (path.find("://") != std::string::npos) Fail(Code::kInvalid, "{} is neither on local disk nor in S3", location);
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    if (errno == ENOENT || errno == ENOTDIR) Fail(Code::kNoSuchObject, "{} does not exist", path);
    FailWithErrno("open", path);
  }
  if (!S_ISREG(status.st_mode)) Fail(Code::kInvalid, "{} is not a file", path);
  return std::make_shared<FileBytes>(File::Open(path, O_RDONLY));
}

std::shared_ptr<const RandomAccess> SourceFiles::Open(const std::string& location) {
  const std::optional<std::string> path = whereabouts_.Find(location);
  if (!path) {
    Fail(Code::kInvalid, "{} is outside the table's location; say where such files are with --map OLD=NEW", location);
  }
  if (location.find("/../") != std::string::npos) Fail(Code::kInvalid, "{} leaves its folder through ..", location);
  return OpenAnywhere(s3_, *path);
}

std::unique_ptr<iceberg::OutputFile> SourceFiles::Create(const std::string& location) { RefuseChange(location); }
void SourceFiles::Discard(const std::string& location) { RefuseChange(location); }

}  // namespace firn::client
