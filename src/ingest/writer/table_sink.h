#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/catalog.h"
#include "catalog/storage/table_files.h"
#include "ingest/writer/change_buffer.h"
#include "ingest/writer/key_index.h"
#include "ingest/writer/table_draft.h"

namespace firn::ingest {

// The table no longer has a row that a change builds on.
class LostRow : public Error {
 public:
  explicit LostRow(const std::string& message) : Error(Code::kConflict, message) {}
};

// Gathers changes to one table's rows, of any number, for one commit after another. Rows are strings of cells, in the
// draft's columns. After a failure it can only be destroyed, which discards the files that no commit can have named.
class TableSink {
 public:
  TableSink(catalog::Catalog& catalog, catalog::TableRecord table, const std::string& scratch);
  ~TableSink();

  const catalog::TableRecord& record() const { return record_; }
  TableDraft& draft() { return draft_; }
  // The columns by which rows are found. Only while it has no changes.
  void SetKey(std::vector<size_t> columns);

  // A row that nothing else in this commit changes.
  void Append(std::string_view row) { buffer_.Add(row, std::nullopt); }
  void Insert(std::string_view row) { buffer_.Add(row, KeyOf(row)); }
  // Of `old`, only the key's cells count. The new row may have unchanged cells.
  void Replace(std::string_view old, std::string_view row);
  void Remove(std::string_view old) { buffer_.Remove(KeyOf(old), true); }
  // For tables whose rows can be equal.
  void RemoveOne(std::string_view old) { buffer_.Remove(KeyOf(old), false); }
  void Truncate();

  size_t buffered_bytes() const { return buffer_.bytes(); }
  bool HasChanges() const;
  // Moves what is buffered to files.
  void Flush();

  // A commit is these three. Prepare does what it can beforehand; the others need the table's lock.
  void Prepare();
  iceberg::Change Decide(const catalog::TableRecord& locked);
  void KeepFiles() { written_.clear(); }

 private:
  KeyHash KeyOf(std::string_view row);
  void IndexStored(const iceberg::TableMetadata& table);
  void Complete(std::vector<ChangeBuffer::Incomplete> rows, const std::function<void(std::string_view)>& visit);
  void NoteRemovals(std::vector<Keyed> removals);
  iceberg::Edit MakeEdit(const iceberg::TableMetadata& table);

  catalog::Catalog& catalog_;
  const catalog::TableRecord record_;
  const std::string scratch_;
  catalog::TableFiles files_;
  TableDraft draft_;
  std::vector<size_t> key_columns_;  // Ascending.
  iceberg::Schema key_;
  std::string key_cells_;
  std::unique_ptr<KeyIndex> stored_;
  std::optional<iceberg::SnapshotId> indexed_head_;

  // Of the next commit.
  ChangeBuffer buffer_;
  bool truncates_ = false;
  std::vector<iceberg::DataFile> added_;
  KeyIndex staged_;              // Of those.
  std::vector<Keyed> removals_;  // From the stored rows: the latest, and the others on disk.
  KeyRuns spilled_;
  std::vector<KeyRun> spills_;
  std::vector<std::string> written_;
};

}  // namespace firn::ingest
