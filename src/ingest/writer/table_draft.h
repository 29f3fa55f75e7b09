#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "iceberg/model/change.h"

namespace firn::ingest {

struct Partitioning {
  std::string column;
  iceberg::Transform transform;
};

// A table with the changes to its schema and spec that its next commit will make.
class TableDraft {
 public:
  explicit TableDraft(iceberg::TableMetadata table);

  const iceberg::Schema& schema() const { return schema_; }
  std::optional<size_t> FindColumn(std::string_view name) const;

  // Adds an optional field to the struct at that path of positions, or to the row. Returns its position.
  size_t AddField(const std::vector<size_t>& path, std::string name, iceberg::Type type);
  // Makes these the columns. One of the same name and type stays the same field. Rows from before do not fit any more.
  void SetColumns(const std::vector<iceberg::Field>& columns);
  // Each takes effect once its column is there.
  void PartitionBy(std::vector<Partitioning> wanted) { partitioning_ = std::move(wanted); }
  void SetUnlessSet(std::string_view property, const std::string& value);

  // The table with all the changes so far.
  const iceberg::TableMetadata& Settle();
  bool HasChanges() const { return schema_changed_ || !updates_.empty(); }
  // Whether nobody else has changed the schema, spec or format version.
  bool Fits(const iceberg::TableMetadata& present) const;
  // Builds on the present table from now on. Returns the changes, for the caller to commit. Fails with kConflict
  // unless it fits.
  std::vector<iceberg::Update> Rebase(const iceberg::TableMetadata& present);

 private:
  void Number(iceberg::Field& field);
  void Update(const std::vector<iceberg::Update>& updates);

  iceberg::TableMetadata base_;
  iceberg::TableMetadata table_;
  iceberg::Schema schema_;
  iceberg::FieldId last_id_;
  bool schema_changed_ = false;
  std::optional<std::vector<Partitioning>> partitioning_;
  std::vector<iceberg::Update> updates_;
};

}  // namespace firn::ingest
