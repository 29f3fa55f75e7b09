#include "ingest/files/input_file.h"

#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/util/compression.h>
#include <fcntl.h>

#include <array>
#include <cstdlib>

#include "iceberg/data/arrow_result.h"
#include "platform/base/gzip.h"

namespace firn::ingest {
namespace {

using iceberg::Must;

struct Signature {
  std::string_view start;
  std::string_view advice;
};

constexpr std::array kUnsupported = {
    Signature{"PK\x03\x04", "a workbook or a ZIP archive; save it as CSV, or unpack it"},
    Signature{"\xD0\xCF\x11\xE0", "an Excel workbook; save it as CSV"},
    Signature{"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it"},
    Signature{"\xFD\x37zXZ", "compressed with xz; unpack it"},
    Signature{"BZh91AY", "compressed with bzip2; unpack it"},
    Signature{"Obj\x01", "an Avro file; convert it to Parquet"},
    Signature{"%PDF-", "a PDF document"},
    Signature{"```", "in a Markdown code fence; remove its first and last lines"},
};

class StoredContent final : public Content {
 public:
  StoredContent(const std::string& path, bool gzipped)
      : file_(Must(arrow::io::ReadableFile::Open(path))), size_(Must(file_->GetSize())), stream_(file_) {
    if (!gzipped) return;
    codec_ = Must(arrow::util::Codec::Create(arrow::Compression::GZIP));
    stream_ = Must(arrow::io::CompressedInputStream::Make(codec_.get(), file_));
  }

  size_t Read(std::span<char> into) override {
    return static_cast<size_t>(Must(stream_->Read(std::ssize(into), into.data()), Code::kCorrupt));
  }

  double fraction_read() const override {
    return static_cast<double>(Must(file_->Tell())) / static_cast<double>(size_);
  }

 private:
  std::shared_ptr<arrow::io::ReadableFile> file_;
  int64_t size_;
  std::unique_ptr<arrow::util::Codec> codec_;
  std::shared_ptr<arrow::io::InputStream> stream_;
};

std::string FirstBytes(Source& source) {
  std::string bytes(8, '\0');
  bytes.resize(ReadFully(source, bytes));
  return bytes;
}

}  // namespace

InputFile::InputFile(std::string path, std::string name) : path_(std::move(path)), name_(std::move(name)) {
  File file = File::Open(path_, O_RDONLY);
  try {
    const mode_t mode = file.Status().st_mode;
    if (S_ISDIR(mode)) Fail(Code::kInvalid, "this is a folder; name the files in it");
    if (!S_ISREG(mode)) {
      FileSource pipe(std::move(file));
      ReplaceWithCopyOf(pipe);
    }
    Recognize();
  } catch (const Error& error) {
    throw error.Within(name_);
  }
}

InputFile::InputFile(Source& content, std::string name) : name_(std::move(name)) {
  try {
    ReplaceWithCopyOf(content);
    Recognize();
  } catch (const Error& error) {
    throw error.Within(name_);
  }
}

void InputFile::Recognize() {
  gzipped_ = LooksGzipped(FirstBytes(*Open()));
  const std::string start = FirstBytes(*Open());
  if (start.empty()) Fail(Code::kInvalid, "the file is empty");
  for (const auto& [signature, advice] : kUnsupported) {
    if (start.starts_with(signature)) Fail(Code::kInvalid, "the file is {}", advice);
  }
  // A header may begin with these letters too, but not with a control character after them.
  is_parquet_ = start.starts_with("PAR1") && start.size() > 4 && start[4] >= '\x10' && start[4] < ' ';
  if (is_parquet_ && gzipped_) {
    ReplaceWithCopyOf(*Open());
    gzipped_ = false;
  }
}

std::unique_ptr<Content> InputFile::Open() const { return std::make_unique<StoredContent>(path_, gzipped_); }

void InputFile::ReplaceWithCopyOf(Source& source) {
  const char* folder = std::getenv("TMPDIR");
  // The copy has no name, so it goes with the process however that ends.
  auto copy = std::make_shared<File>(File::Open(folder != nullptr ? folder : "/var/tmp", O_TMPFILE | O_RDWR));
  std::string buffer(1 << 20, '\0');
  while (const size_t size = source.Read(buffer)) copy->Write({buffer.data(), size});
  path_ = fmt::format("/proc/self/fd/{}", copy->descriptor());
  copy_ = std::move(copy);
}

}  // namespace firn::ingest
