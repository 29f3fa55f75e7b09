#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "iceberg/model/file_io.h"
#include "iceberg/model/ids.h"
#include "platform/base/text.h"

// Puffin files: blobs, followed by a footer that describes them.
namespace firn::iceberg {

struct PuffinBlob {
  std::string type;
  std::vector<FieldId> fields;
  SnapshotId snapshot_id{-1};
  int64_t sequence = -1;
  int64_t offset = 0;
  int64_t length_bytes = 0;
  std::optional<std::string> compression_codec;
  StringMap properties;

  bool operator==(const PuffinBlob&) const = default;
};

// Every blob returned lies inside the file. Fails with kCorrupt, or with kNotImplemented for an LZ4 footer.
std::vector<PuffinBlob> ReadPuffinFooter(const RandomAccess& file);

// Copies the file with each blob's properties edited. The blobs keep their offsets, so what points at them still fits.
void CopyPuffin(const RandomAccess& file, std::unique_ptr<OutputFile> copy,
                const std::function<void(StringMap& properties)>& edit);

class PuffinWriter {
 public:
  explicit PuffinWriter(std::unique_ptr<OutputFile> file);

  // Returns the description with its offset and length filled in.
  PuffinBlob Add(PuffinBlob description, std::string_view bytes);
  // Returns the size of the file.
  int64_t Finish();

 private:
  void Write(std::string_view bytes);

  std::unique_ptr<OutputFile> file_;
  std::vector<PuffinBlob> blobs_;
  int64_t size_bytes_ = 0;
};

}  // namespace firn::iceberg
