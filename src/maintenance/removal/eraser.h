#pragma once

#include <string>
#include <vector>

#include "maintenance/subject.h"

namespace firn::maintenance {

// How many files one transaction is about.
inline constexpr int kFilesPerBatch = 256;
// How soon to look again at what a query has pinned.
inline constexpr Millis kPinnedDelay = std::chrono::minutes(1);

// The bucket and the start of every key of the warehouse: nothing, or a folder with its slash.
objects::ObjectPath PrefixOf(const catalog::TableRecord& table);

// Nothing if the object is absent or outside the prefix. A manifest may name a neighbour's file, or nonsense.
std::optional<objects::ObjectInfo> InspectOwn(objects::ObjectStore& store, const objects::ObjectPath& prefix,
                                              const std::string& key);

// Erases those of the objects that are still condemned, and then forgets them. Safe to repeat.
void EraseCondemned(const Subject& subject, const std::vector<std::string>& keys);

// Passes each page of the bucket's objects. They may be deleted meanwhile.
void VisitObjects(const Subject& subject, const std::function<void(const std::vector<objects::ListEntry>&)>& visit);

// Passes each page of keys that the query finds in the table's index. Their rows may be deleted meanwhile.
using KeyQuery = std::vector<std::string> (*)(db::Transaction&, const catalog::TableId&, const std::string& after,
                                              int limit);
void VisitKeys(const Subject& subject, KeyQuery query, const std::function<void(std::vector<std::string>&)>& visit);

// Those of the metadata files that the table has pointed at, but for the newest `spared`.
std::vector<std::string> OldMetadataKeys(const Subject& subject, int64_t spared);

catalog::IndexProgress SnapshotProgress(const Subject& subject);

// When the upload was begun or last got a part; nothing if it has ended.
std::optional<Instant> LastActivity(objects::ObjectStore& store, const objects::Upload& upload);
void AbortUnlessEnded(objects::ObjectStore& store, const objects::Upload& upload);

}  // namespace firn::maintenance
