#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "iceberg/data/batches.h"
#include "iceberg/model/value.h"
#include "ingest/files/json_value.h"
#include "ingest/files/spelling.h"

namespace arrow {
struct ArrayData;
}

namespace firn::ingest {

// Collects the values of one field in its Arrow form. A value that the field cannot hold exactly fails with kMisfit and
// the reason, after which the builder is of no use. The field must outlive it.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(const iceberg::Field& field);

  // A blank text is null, except in a string column.
  void AppendText(std::string_view text, const Spelling& spelling);
  // These two take a value that is known to be of the field's type.
  void AppendBytes(std::string_view bytes);
  void AppendValue(const iceberg::Value& value);
  void AppendNull();
  // For a value that the file lacks: the write-default, or null.
  void AppendDefault();
  // Ends a struct, list or map whose parts have been appended to the children.
  void EndNested();

  ColumnBuilder& child(size_t index) { return children_[index]; }
  const iceberg::Field& field() const { return field_; }
  int64_t length() const { return length_; }

  // Each leaves the builder spent. A batch is made of a struct's fields.
  std::shared_ptr<arrow::ArrayData> Finish();
  iceberg::Batch FinishBatch();

 private:
  template <typename T>
  void AppendFixed(T value);
  void AppendFiller();
  void AppendSingleValue(const JsonValue& value);
  bool AppendCommonForm(std::string_view text, const Spelling& spelling);

  const iceberg::Field& field_;
  std::optional<JsonValue> default_;
  size_t width_ = 0;  // Of one value, where that is fixed.
  int64_t length_ = 0;
  std::string values_;
  std::vector<int32_t> offsets_;  // Empty unless values vary in length.
  std::vector<int64_t> null_rows_;
  std::vector<ColumnBuilder> children_;
};

}  // namespace firn::ingest
