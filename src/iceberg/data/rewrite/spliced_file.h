#pragma once

#include <memory>
#include <vector>

#include "iceberg/data/rewrite/encoded_file.h"
#include "iceberg/model/data_file.h"
#include "iceberg/model/file_io.h"

namespace firn::iceberg {

// Writes a Parquet file from the row groups of others, which all have its schema, without decoding them.
class SplicedFile {
 public:
  // `footer` is that of an empty file of the schema. It never closes the output, which must outlive it.
  SplicedFile(ThriftStruct footer, OutputFile& output);

  void Append(EncodedFile file);
  int64_t size_bytes() const { return size_bytes_; }
  // Writes the page indexes and the footer. The result has the count, the size and the split offsets.
  DataFile Finish();

 private:
  void MovePages(const RandomAccess& source, EncodedChunk& chunk);
  void WriteIndexes();
  void Copy(const RandomAccess& source, ByteRange range);
  void Write(std::string_view bytes);
  void Flush();

  ThriftStruct footer_;
  OutputFile& output_;
  std::vector<EncodedGroup> groups_;
  int64_t row_count_ = 0;
  int64_t size_bytes_ = 0;
  std::unique_ptr<char[]> buffer_;
  size_t buffered_bytes_ = 0;
};

}  // namespace firn::iceberg
