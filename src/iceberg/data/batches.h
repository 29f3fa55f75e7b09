#pragma once

#include <memory>

namespace arrow {
class Array;
class DataType;
class Field;
class RecordBatch;
class Schema;
}  // namespace arrow

namespace firn::iceberg {

using Batch = std::shared_ptr<arrow::RecordBatch>;

class BatchSource {
 public:
  virtual ~BatchSource() = default;
  // Null at the end.
  virtual Batch Next() = 0;
};

}  // namespace firn::iceberg
