#pragma once

#include <optional>
#include <vector>

#include "iceberg/data/rewrite/context.h"
#include "iceberg/data/rewrite/piece.h"
#include "iceberg/data/rewrite/spliced_file.h"
#include "iceberg/data/write/new_files.h"

namespace firn::iceberg {

// Joins pieces into files of about the target size. If it dies before Finish has returned, it discards them.
class Outputs {
 public:
  explicit Outputs(const RewriteContext& context);

  // Ends the open file. The `rows_done` of the pieces that follow will add up to that many.
  void Expect(int64_t rows);
  // A partition's pieces must come together.
  void Append(Piece piece);
  Rewritten Finish();

 private:
  bool BelongsInOpenFile(const Piece& piece) const;
  void EndFile();

  const RewriteContext& context_;
  NewFiles names_;
  std::unique_ptr<MoveLog> moves_;
  std::vector<DataFile> written_;
  int64_t rows_expected_ = 0;
  int64_t rows_done_ = 0;
  int64_t bytes_done_ = 0;

  std::string location_;
  std::unique_ptr<OutputFile> output_;
  std::optional<SplicedFile> file_;
  std::vector<DataFile> parts_;
};

}  // namespace firn::iceberg
