#include "iceberg/data/write/partition_writer.h"

#include <arrow/record_batch.h>

#include "iceberg/data/write/batch_size.h"

namespace firn::iceberg {

void PartitionWriter::Write(const Batch& batch) {
  // Sizes are checked between steps, so a step must be a small part of a file and of a row group.
  const ParquetSettings& settings = destination_.layout.settings;
  const int64_t step = RowsIn(std::min(settings.target_file_bytes, settings.row_group_bytes) / 8, batch);
  for (int64_t first = 0; first < batch->num_rows(); first += step) {
    if (!file_) {
      location_ = destination_.files.Name(destination_.spec_id, partition_, ".parquet");
      output_ = destination_.io.Create(location_);
      file_.emplace(destination_.layout, *output_, threading_);
    }
    file_->Write(step < batch->num_rows() ? batch->Slice(first, step) : batch);
    if (file_->IsFull()) EndFile();
  }
}

void PartitionWriter::WriteLast(const Batch& batch) {
  constexpr int64_t kFewRows = 1000;
  if (batch->num_rows() < kFewRows) threading_ = Threading::kOnThisThread;
  Write(batch);
  EndFile();
}

void PartitionWriter::Pause() {
  if (file_) file_->EndRowGroup();
}

void PartitionWriter::EndFile() {
  if (!file_) return;
  DataFile file = file_->Finish();
  file_.reset();
  destination_.files.Close(std::move(output_), file.size_bytes);
  file.path = location_;
  file.spec_id = destination_.spec_id;
  file.partition = partition_;
  file.sort_order_id = destination_.sort_order_id;
  destination_.written.push_back(std::move(file));
}

}  // namespace firn::iceberg
