#pragma once

#include "catalog/metadata/versions.h"

namespace firn::catalog {

// Brings the store up to the database: the metadata files of journalled commits, and a pointer file that says under
// which name each warehouse's table goes. Thread-safe, and safe to repeat after a crash at any point.
class StoreWriter {
 public:
  // No bucket can have this name, so clients never see it.
  static constexpr std::string_view kPointerBucket = "_tables";
  // However short a table's metadata log, a reader who has just been told a location must find the file.
  static constexpr int64_t kMinVersionsWritten = 100;

  StoreWriter(const Context& context, Versions& versions, VersionCache& cache)
      : context_(context), versions_(versions), cache_(cache) {}

  // Writes the current version, the pointer, and up to `backlog_limit` superseded versions, oldest first.
  // Returns whether that was all.
  bool CatchUp(const TableId& table, size_t backlog_limit);
  // Afterwards the journal holds only commits that landed meanwhile.
  void CatchUpFully(const TableId& table) { CatchUp(table, SIZE_MAX); }

  // For a reader who got to a metadata file before it was written.
  void WriteIfJournalled(const TableId& table, const objects::ObjectPath& path);

  // For a table that is being erased: removes its pointer file. Nothing of it is written afterwards.
  void Abandon(const TableRecord& table);

 private:
  std::optional<journal::History> ReadHistory(const TableId& table) const;
  void WritePointer(const std::string& location);

  Context context_;
  Versions& versions_;
  VersionCache& cache_;
};

}  // namespace firn::catalog
