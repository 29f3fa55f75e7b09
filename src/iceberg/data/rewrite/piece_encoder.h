#pragma once

#include <functional>
#include <optional>

#include "iceberg/data/rewrite/context.h"
#include "iceberg/data/rewrite/piece.h"

namespace firn::iceberg {

class MemoryOutput final : public OutputFile {
 public:
  // Room for the small writes that follow a column's pages spares the copy into a string of twice the size.
  void Write(std::string_view bytes) override {
    if (bytes.size() > bytes_.capacity() - bytes_.size()) bytes_.reserve(2 * (bytes_.size() + bytes.size()));
    bytes_ += bytes;
  }
  void Close() override {}
  std::shared_ptr<const RandomAccess> Take() { return std::make_shared<MemoryBytes>(std::exchange(bytes_, {})); }

 private:
  std::string bytes_;
};

// Encodes rows of one partition, on this thread. That makes one piece, unless they are far more than a piece should be.
class PieceEncoder {
 public:
  using Receiver = std::function<void(Piece)>;

  // The pieces will account for `rows_due` rows, of which fewer may come.
  PieceEncoder(const RewriteContext& context, Partition partition, int64_t rows_due, Receiver receive);

  // A batch of the stored schema, with a last column of origins.
  void Write(const Batch& batch);
  void Finish() { EndPiece(rows_due_); }

 private:
  void BeginPiece(const Batch& sample);
  void EndPiece(int64_t rows_done);

  const RewriteContext& context_;
  Partition partition_;
  int64_t rows_due_;
  Receiver receive_;
  std::optional<FileLayout> layout_;
  MemoryOutput output_;
  std::optional<ParquetFile> file_;
  std::vector<OriginRun> origins_;
  int64_t rows_ = 0;
};

}  // namespace firn::iceberg
