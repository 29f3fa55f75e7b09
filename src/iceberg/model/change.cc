#include "iceberg/model/change.h"

#include <algorithm>
#include <limits>
#include <set>

#include "iceberg/model/numbering.h"
#include "iceberg/model/properties.h"
#include "platform/base/random.h"

namespace firn::iceberg {
namespace {

// Iceberg's Java library refuses to load a table whose logs run backwards by more than this.
constexpr int64_t kClockToleranceMs = 60'000;

class TableEditor {
 public:
  TableEditor(const TableMetadata& base, const CommitStamp& stamp) : base_(base), stamp_(stamp), table_(base) {
    table_.last_updated_ms = std::max(base.last_updated_ms, stamp.now_ms);
  }

  TableMetadata Run(const std::vector<Update>& updates) {
    if (!base_.exists()) table_.format_version = InitialFormatVersion(updates);
    for (const Update& update : updates) {
      std::visit([this](const auto& one) { Do(one); }, update);
    }
    if (!removed_snapshots_.empty()) EraseRemovedSnapshots();
    CheckWhole();
    LogCurrentSnapshot();
    LogPreviousFile();
    return std::move(table_);
  }

 private:
  static int InitialFormatVersion(const std::vector<Update>& updates) {
    for (const Update& update : updates) {
      if (const auto* upgrade = std::get_if<UpgradeFormatVersion>(&update)) return upgrade->format_version;
    }
    return kDefaultFormatVersion;
  }

  void Do(const AssignUuid& update) {
    if (!IsUuid(update.uuid)) Fail(Code::kInvalid, "\"{}\" is not a UUID", Excerpt(update.uuid));
    if (table_.uuid.empty()) table_.uuid = update.uuid;
    if (!EqualsIgnoringCase(table_.uuid, update.uuid)) Fail(Code::kInvalid, "a table's UUID cannot be changed");
  }

  void Do(const UpgradeFormatVersion& update) {
    if (update.format_version < 1 || update.format_version > kMaxFormatVersion) {
      Fail(Code::kInvalid, "format version {} is not supported; Firn has 1 to {}", update.format_version,
           kMaxFormatVersion);
    }
    if (update.format_version < table_.format_version) {
      Fail(Code::kInvalid, "Cannot downgrade v{} table to v{}", table_.format_version, update.format_version);
    }
    table_.format_version = update.format_version;
  }

  void Do(const AddSchema& update) {
    table_.last_column_id =
        std::max({table_.last_column_id, update.schema.HighestFieldId(), update.last_column_id.value_or(FieldId())});
    last_schema_ = AddOrReuse(table_.schemas, update.schema, SchemaId(0));
    added_schemas_[update.schema.id] = *last_schema_;
    new_schemas_.push_back(&update.schema);
  }

  void Do(const SetCurrentSchema& update) {
    table_.current_schema_id = ResolveLastAdded(update.id, last_schema_, "schema");
  }

  void Do(const RemoveSchemas& update) {
    if (std::ranges::count(update.ids, table_.current_schema_id) > 0)
      Fail(Code::kInvalid, "Cannot remove the current schema");
    removed_schemas_.insert(update.ids.begin(), update.ids.end());
    table_.schemas.EraseIf([&](const Schema& schema) { return std::ranges::count(update.ids, schema.id) > 0; });
  }

  void Do(const AddSpec& update) {
    PartitionSpec spec = update.spec;
    FieldId highest = table_.last_partition_id;
    for (const PartitionField& field : spec.fields) highest = std::max(highest, field.id);
    int32_t position = kFirstPartitionFieldId.value;
    for (PartitionField& field : spec.fields) {
      if (field.id == kUnassignedFieldId)
        field.id = table_.format_version == 1 ? FieldId(position) : IdFor(field, highest);
      if (table_.format_version == 1 && field.id.value != position++) {
        Fail(Code::kInvalid, "in format version 1, partition fields must be numbered in order from 1000");
      }
      highest = std::max(highest, field.id);
    }
    const size_t before = table_.specs.size();
    last_spec_ = AddOrReuse(table_.specs, spec, SpecId(0));
    if (table_.specs.size() == before) return;
    spec.Validate(SchemaForNewLayout());
    if (table_.format_version > 1)
      std::ranges::for_each(spec.fields, [this](const auto& field) { CheckIdIsNotReused(field); });
    table_.last_partition_id = highest;
  }

  // Engines join the fields of all specs by id, and fail on two meanings for one.
  void CheckIdIsNotReused(const PartitionField& field) const {
    const auto clashes = [&](const PartitionField& old) {
      const bool either_dropped =
          old.transform.kind == TransformKind::kVoid || field.transform.kind == TransformKind::kVoid;
      return old.id == field.id &&
             (old.source_id != field.source_id || (old.transform != field.transform && !either_dropped));
    };
    for (const PartitionSpec& spec : table_.specs) {
      if (std::ranges::none_of(spec.fields, clashes)) continue;
      Fail(Code::kInvalid, "the partition field id {} means something else in spec {}", field.id, spec.id);
    }
  }

  // The same partitioning keeps its id through all specs.
  FieldId IdFor(const PartitionField& field, FieldId highest) const {
    for (const PartitionSpec& spec : table_.specs) {
      for (const PartitionField& old : spec.fields) {
        if (old.source_id == field.source_id && old.transform == field.transform) return old.id;
      }
    }
    if (highest.value == std::numeric_limits<int32_t>::max())
      Fail(Code::kInvalid, "the partition field ids are used up");
    return FieldId(highest.value + 1);
  }

  // A change may add a spec or order between adding its schema and making that current.
  const Schema& SchemaForNewLayout() const {
    const Schema* added = last_schema_ ? table_.FindSchema(*last_schema_) : nullptr;
    return added != nullptr ? *added : table_.CurrentSchema();
  }

  void Do(const SetDefaultSpec& update) { table_.default_spec_id = ResolveLastAdded(update.id, last_spec_, "spec"); }

  void Do(const RemoveSpecs& update) {
    if (std::ranges::count(update.ids, table_.default_spec_id) > 0) {
      Fail(Code::kInvalid, "Cannot remove the default partition spec");
    }
    table_.specs.EraseIf([&](const PartitionSpec& spec) { return std::ranges::count(update.ids, spec.id) > 0; });
  }

  void Do(const AddSortOrder& update) {
    if (!update.order.fields.empty()) {
      update.order.Validate(SchemaForNewLayout());
      last_order_ = AddOrReuse(table_.sort_orders, update.order, SortOrderId(1));
      return;
    }
    if (table_.FindSortOrder(kUnsortedOrderId) == nullptr) table_.sort_orders.Append({.id = kUnsortedOrderId});
    last_order_ = kUnsortedOrderId;
  }

  void Do(const SetDefaultSortOrder& update) {
    table_.default_sort_order_id = ResolveLastAdded(update.id, last_order_, "sort order");
  }

  void Do(const AddSnapshot& update) {
    Snapshot snapshot = update.snapshot;
    if (snapshot.id.value == -1) Fail(Code::kInvalid, "-1 cannot be a snapshot's id");
    if (table_.FindSnapshot(snapshot.id) != nullptr) Fail(Code::kConflict, "snapshot {} exists already", snapshot.id);
    if (table_.format_version == 1) {
      snapshot.sequence_number.reset();
    } else {
      TakeSequenceNumber(snapshot);
    }
    if (table_.format_version >= 3) TakeRowIds(snapshot);
    if (snapshot.schema_id) snapshot.schema_id = StoredSchemaId(*snapshot.schema_id);
    added_snapshots_.insert(snapshot.id);
    table_.snapshots.Append(std::move(snapshot));
  }

  void TakeSequenceNumber(const Snapshot& snapshot) {
    if (!snapshot.manifest_list) Fail(Code::kInvalid, "snapshot {} needs a manifest-list", snapshot.id);
    if (!snapshot.summary.contains("operation")) Fail(Code::kInvalid, "snapshot {} needs an operation", snapshot.id);
    const int64_t sequence = snapshot.sequence_number.value_or(0);
    // Java's REPLACE TABLE resends its snapshot unchanged after a race. That one starts a history of its own, so no
    // delete of the winner's is ever compared with its files.
    const bool replaces_table = removed_main_ && !snapshot.parent_id && sequence > 0;
    if (sequence <= table_.last_sequence_number && !replaces_table) {
      Fail(Code::kConflict, "Cannot add snapshot with sequence number {} older than last sequence number {}", sequence,
           table_.last_sequence_number);
    }
    table_.last_sequence_number = std::max(table_.last_sequence_number, sequence);
  }

  void TakeRowIds(const Snapshot& snapshot) {
    if (!snapshot.first_row_id || !snapshot.added_rows || *snapshot.added_rows < 0) {
      Fail(Code::kInvalid, "snapshot {} needs first-row-id and added-rows in format version 3", snapshot.id);
    }
    if (*snapshot.first_row_id < table_.next_row_id) {
      Fail(Code::kConflict, "Cannot add a snapshot, first-row-id is behind table next-row-id: {} < {}",
           *snapshot.first_row_id, table_.next_row_id);
    }
    if (__builtin_add_overflow(*snapshot.first_row_id, *snapshot.added_rows, &table_.next_row_id)) {
      Fail(Code::kInvalid, "the row ids of snapshot {} pass the largest long", snapshot.id);
    }
  }

  // A schema added by this change may have got another id than its client gave it.
  SchemaId StoredSchemaId(SchemaId claimed) const {
    if (const auto added = added_schemas_.find(claimed); added != added_schemas_.end()) return added->second;
    if (table_.FindSchema(claimed) == nullptr) Fail(Code::kInvalid, "a snapshot names the unknown schema {}", claimed);
    return claimed;
  }

  void Do(const RemoveSnapshots& update) { removed_snapshots_.insert(update.ids.begin(), update.ids.end()); }

  void Do(const SetRef& update) {
    const SnapshotRef& ref = update.ref;
    const std::string name = Excerpt(update.name);
    if (name.empty()) Fail(Code::kInvalid, "a branch or tag needs a name");
    if (table_.FindSnapshot(ref.snapshot_id) == nullptr) {
      Fail(Code::kInvalid, "Cannot set {} to unknown snapshot: {}", name, ref.snapshot_id);
    }
    if (ref.is_tag && name == kMainBranch) Fail(Code::kInvalid, "Cannot set main to a tag, it must be a branch");
    if (ref.is_tag && (ref.min_snapshots_to_keep || ref.max_snapshot_age_ms)) {
      Fail(Code::kInvalid, "the tag {} can have no retention but max-ref-age-ms", name);
    }
    if (ref.min_snapshots_to_keep.value_or(1) < 1 || ref.max_snapshot_age_ms.value_or(1) < 1 ||
        ref.max_ref_age_ms.value_or(1) < 1) {
      Fail(Code::kInvalid, "the retention settings of {} must be above 0", name);
    }
    table_.refs.insert_or_assign(update.name, ref);
  }

  void Do(const RemoveRef& update) {
    table_.refs.erase(update.name);
    if (update.name == kMainBranch) removed_main_ = true;
  }

  void Do(const SetLocation& update) { table_.location = update.location; }

  void Do(const SetProperties& update) {
    if (update.values.contains(property::kFormatVersion)) {
      Fail(Code::kInvalid, "format-version is not a property; use the update upgrade-format-version");
    }
    for (const auto& [name, value] : update.values) table_.properties.insert_or_assign(name, value);
  }

  void Do(const RemoveProperties& update) {
    for (const std::string& name : update.names) table_.properties.erase(name);
  }

  static void EraseFileOf(SharedList<StatisticsFile>& files, SnapshotId snapshot) {
    files.EraseIf([snapshot](const StatisticsFile& file) { return file.snapshot_id == snapshot; });
  }

  void Do(const SetStatistics& update) {
    EraseFileOf(table_.statistics, update.file.snapshot_id);
    table_.statistics.Append(update.file);
  }

  void Do(const SetPartitionStatistics& update) {
    EraseFileOf(table_.partition_statistics, update.file.snapshot_id);
    table_.partition_statistics.Append(update.file);
  }

  void Do(const RemoveStatistics& update) { EraseFileOf(table_.statistics, update.snapshot_id); }
  void Do(const RemovePartitionStatistics& update) { EraseFileOf(table_.partition_statistics, update.snapshot_id); }

  void Do(const AddEncryptionKey& update) {
    const auto same_id = [&](const EncryptionKey& key) { return key.id == update.key.id; };
    if (table_.encryption_keys.FindLast(same_id) == nullptr) table_.encryption_keys.Append(update.key);
  }

  void Do(const RemoveEncryptionKey& update) {
    table_.encryption_keys.EraseIf([&](const EncryptionKey& key) { return key.id == update.id; });
  }

  // Done once, at the end, because Java sends one update for each snapshot that it expires.
  void EraseRemovedSnapshots() {
    const auto removed = [this](SnapshotId id) { return removed_snapshots_.contains(id); };
    for (const auto& [name, ref] : table_.refs) {
      // The ref may be newer than the client's view, and the client is about to delete the snapshot's files.
      if (removed(ref.snapshot_id)) {
        Fail(Code::kConflict, "snapshot {} cannot be removed while the {} {} points to it", ref.snapshot_id,
             ref.TypeName(), Excerpt(name));
      }
    }
    table_.snapshots.EraseIf([&](const Snapshot& snapshot) { return removed(snapshot.id); });
    table_.statistics.EraseIf([&](const StatisticsFile& file) { return removed(file.snapshot_id); });
    table_.partition_statistics.EraseIf([&](const StatisticsFile& file) { return removed(file.snapshot_id); });
    // A gap in the log would send time travel to the wrong snapshot, so all before a removed entry goes too.
    table_.snapshot_log.EraseThroughLast([&](const SnapshotLogEntry& entry) { return removed(entry.snapshot_id); });
  }

  void CheckWhole() const {
    for (const Schema* schema : new_schemas_) schema->Validate(table_.format_version);
    const bool new_schema = table_.current_schema_id != base_.current_schema_id || !base_.exists();
    if (new_schema || table_.default_spec_id != base_.default_spec_id)
      table_.DefaultSpec().Validate(table_.CurrentSchema());
    if (new_schema || table_.default_sort_order_id != base_.default_sort_order_id) {
      table_.DefaultSortOrder().Validate(table_.CurrentSchema());
    }
    if (removed_schemas_.empty()) return;
    for (const Snapshot& snapshot : table_.snapshots) {
      if (snapshot.schema_id && removed_schemas_.contains(*snapshot.schema_id) &&
          table_.FindSchema(*snapshot.schema_id) == nullptr) {
        Fail(Code::kConflict, "schema {} cannot be removed while snapshot {} uses it", *snapshot.schema_id,
             snapshot.id);
      }
    }
  }

  // Only where main ends up is logged: a snapshot that it passed within the change was never current.
  void LogCurrentSnapshot() {
    const SnapshotRef* main = table_.FindRef(kMainBranch);
    const SnapshotRef* old_main = base_.FindRef(kMainBranch);
    if (main == nullptr || (old_main != nullptr && old_main->snapshot_id == main->snapshot_id)) return;
    int64_t at = table_.last_updated_ms;
    if (added_snapshots_.contains(main->snapshot_id)) at = table_.FindSnapshot(main->snapshot_id)->timestamp_ms;
    // One client's wrong clock must not make the table unreadable for all.
    if (at > stamp_.now_ms + kClockToleranceMs) at = table_.last_updated_ms;
    if (!table_.snapshot_log.empty()) at = std::max(at, table_.snapshot_log.back().timestamp_ms);
    table_.last_updated_ms = std::max(table_.last_updated_ms, at);
    table_.snapshot_log.Append({at, main->snapshot_id});
  }

  void LogPreviousFile() {
    const auto kept = static_cast<size_t>(property::PreviousVersionsKept(table_.properties));
    if (stamp_.base_location) table_.metadata_log.Append({base_.last_updated_ms, *stamp_.base_location});
    size_t left = table_.metadata_log.size();
    if (left > kept) table_.metadata_log.EraseIf([&](const MetadataLogEntry&) { return left-- > kept; });
  }

  const TableMetadata& base_;
  const CommitStamp& stamp_;
  TableMetadata table_;

  std::optional<SchemaId> last_schema_;
  std::optional<SpecId> last_spec_;
  std::optional<SortOrderId> last_order_;
  std::map<SchemaId, SchemaId> added_schemas_;  // From the client's id to the table's.
  std::vector<const Schema*> new_schemas_;
  std::set<SchemaId> removed_schemas_;
  std::set<SnapshotId> added_snapshots_;
  std::set<SnapshotId> removed_snapshots_;
  bool removed_main_ = false;
};

}  // namespace

TableMetadata Apply(const TableMetadata& base, const std::vector<Update>& updates, const CommitStamp& stamp) {
  return TableEditor(base, stamp).Run(updates);
}

}  // namespace firn::iceberg
