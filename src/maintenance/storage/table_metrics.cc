#include "maintenance/storage/table_metrics.h"

#include "maintenance/run.h"
#include "maintenance/storage/settings.h"
#include "platform/base/log.h"

namespace firn::maintenance {
namespace {

// Files change tier with time alone, and come back a little after they are read.
constexpr Millis kFreshFor = std::chrono::minutes(10);
// After a measurement, a table rests for this many times as long as that took.
constexpr int kRestFactor = 50;

constexpr std::array<std::string_view, 2> kDirectionNames = {"read", "write"};

Metrics::Labels With(Metrics::Labels labels, const std::string& name, std::string_view value) {
  labels.emplace(name, value);
  return labels;
}

}  // namespace

void TableMetrics::Count(const catalog::TableId& table, Direction direction, uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (figures_.size() >= kMaxTables && !figures_.contains(table)) return;
  Figures& figures = figures_[table];
  ++figures.requests.at(direction);
  figures.bytes.at(direction) += static_cast<int64_t>(bytes);
}

std::vector<TableMetrics::Listed> TableMetrics::Sync() {
  std::vector<db::Row> rows = catalog_.context.database.Read([](db::Transaction& txn) {
    return txn.Query(
        "SELECT t.id, b.account, b.region, b.name, t.namespace, t.name, t.revision, "
        "(SELECT COALESCE(MAX(number), 0) FROM maintenance_history h WHERE h.table_id = t.id) "
        "FROM table_buckets b CROSS JOIN settings s CROSS JOIN tables t "
        "WHERE s.resource_id = b.id AND s.name = $1 AND t.bucket_id = b.id AND t.state = 'live' AND t.kind = 'table' "
        "ORDER BY t.created_at, t.id LIMIT $2",
        {StorageSettings::kMetrics, kMaxTables});
  });
  std::vector<Listed> tables;
  std::set<catalog::TableId> ids;
  for (db::Row& row : rows) {
    Listed& table = tables.emplace_back(Listed{catalog::TableId(row.Text())});
    for (const char* label : {"account", "region", "bucket", "namespace", "table"}) table.labels[label] = row.Text();
    table.revision = row.Integer();
    table.last_run = row.Integer();
    ids.insert(table.id);
  }
  const std::scoped_lock lock(mutex_);
  std::erase_if(figures_, [&](const auto& entry) { return !ids.contains(entry.first); });
  for (const catalog::TableId& id : ids) figures_.try_emplace(id);
  return tables;
}

std::vector<Metrics::Family> TableMetrics::Collect() {
  Metrics::Family requests{"firn_table_requests_total", "Objects that clients read or wrote."};
  Metrics::Family traffic{"firn_table_transferred_bytes_total", "Bytes that clients read or wrote."};
  Metrics::Family size{"firn_table_bytes", "Size of all the files in the warehouse."};
  Metrics::Family files{"firn_table_files", "Files in the warehouse."};
  Metrics::Family tiers{"firn_table_tier_bytes", "Size of the files in each access tier."};
  Metrics::Family snapshots{"firn_table_snapshots", "Snapshots that are retained."};
  Metrics::Family compacted_files{"firn_table_compacted_files_total", "Files that compaction replaced."};
  Metrics::Family compacted_bytes{"firn_table_compacted_bytes_total", "Size of the files that compaction replaced."};
  const auto add = [](Metrics::Family& family, Metrics::Labels labels, auto value) {
    family.samples.emplace_back(std::move(labels), static_cast<double>(value));
  };
  for (const Listed& table : Sync()) {
    const Figures figures = FiguresOf(table.id);
    for (const Direction direction : {kRead, kWrite}) {
      const Metrics::Labels labels = With(table.labels, "direction", kDirectionNames.at(direction));
      add(requests, labels, figures.requests.at(direction));
      add(traffic, labels, figures.bytes.at(direction));
    }
    if (!figures.measured) continue;
    Amount whole;
    for (const Tier tier : {kFrequent, kInfrequent, kArchiveInstant}) {
      const Amount& amount = figures.measured->tiers.at(tier);
      add(tiers, With(table.labels, "tier", kTierNames.at(tier)), amount.bytes);
      whole = {whole.files + amount.files, whole.bytes + amount.bytes};
    }
    add(size, table.labels, whole.bytes);
    add(files, table.labels, whole.files);
    add(snapshots, table.labels, figures.measured->snapshots);
    add(compacted_files, table.labels, figures.measured->compacted.files);
    add(compacted_bytes, table.labels, figures.measured->compacted.bytes);
  }
  std::vector<Metrics::Family> families;
  for (auto* family : {&requests, &traffic, &size, &files, &tiers, &snapshots, &compacted_files, &compacted_bytes}) {
    families.push_back(std::move(*family));
  }
  return families;
}

TableMetrics::Figures TableMetrics::FiguresOf(const catalog::TableId& table) {
  const std::scoped_lock lock(mutex_);
  const auto found = figures_.find(table);
  return found == figures_.end() ? Figures() : found->second;
}

void TableMetrics::Measure(const std::stop_token& stop) {
  for (const Listed& table : Sync()) {
    if (stop.stop_requested()) return;
    try {
      MeasureIfStale(table);
    } catch (const Error& error) {
      Log(LogLevel::kWarning, "cannot measure a table").With("table", table.id).With("error", error.what());
    }
  }
}

void TableMetrics::MeasureIfStale(const Listed& table) {
  const catalog::Context& context = catalog_.context;
  const Figures figures = FiguresOf(table.id);
  const int64_t changes = table.revision + table.last_run + figures.requests[kWrite];
  const Instant start = context.clock.Now();
  Measurement next = figures.measured.value_or(Measurement());
  if (start < next.rests_until || (changes == next.changes && start < next.at + kFreshFor)) return;

  const auto record =
      context.database.Read([&](db::Transaction& txn) { return catalog::table_rows::FindById(txn, table.id); });
  if (!record) return;
  next.tiers = tiering_.Measure(*record);
  if (record->metadata_location) next.snapshots = catalog_.versions.Current(*record)->metadata.snapshots.size();
  AddCompactions(table.id, next);
  // The latest metadata file may still be on its way.
  next.changes = record->HasJournal() ? 0 : changes;
  next.at = context.clock.Now();
  next.rests_until = next.at + (next.at - start) * kRestFactor;
  const std::scoped_lock lock(mutex_);
  if (const auto found = figures_.find(table.id); found != figures_.end()) found->second.measured = next;
}

void TableMetrics::AddCompactions(const catalog::TableId& table, Measurement& measurement) const {
  std::vector<db::Row> rows = catalog_.context.database.Read([&](db::Transaction& txn) {
    return txn.Query("SELECT number, run FROM maintenance_history WHERE table_id = $1 AND number > $2 ORDER BY number",
                     {table, measurement.last_run});
  });
  for (db::Row& row : rows) {
    measurement.last_run = row.Integer();
    const JsonDocument document(row.Text());
    const Run run = Run::Read(document.root());
    // Prometheus takes a counter that falls for one that began again at zero, and the history is not complete.
    if (run.step != Step::kCompaction || run.ended_at < started_at_) continue;
    measurement.compacted.files += run.outcome.before.files;
    measurement.compacted.bytes += run.outcome.before.bytes;
  }
}

}  // namespace firn::maintenance
