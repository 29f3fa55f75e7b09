#include "catalog/references/indexer.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "catalog/state/hidden_objects.h"
#include "catalog/state/reference_rows.h"
#include "catalog/storage/table_files.h"
#include "catalog/warehouse.h"
#include "iceberg/codec/manifest_file.h"

namespace firn::catalog {
namespace {

using iceberg::ManifestFile;

constexpr size_t kStepsPerTransaction = 500;
constexpr size_t kSortedRunBytes = 16 << 20;
constexpr int64_t kOpenEnd = INT64_MAX;

struct Holder {
  int64_t number = 0;
  bool complete = false;
};

using Holders = std::unordered_map<std::string, Holder>;  // By location.

Holders ToHolders(std::vector<db::Row> rows) {
  Holders holders;
  for (db::Row& row : rows) {
    std::string location = row.Text();
    holders.emplace(std::move(location), Holder{row.Integer(), row.Integer() != 0});
  }
  return holders;
}

// Changes are queued, and stored in order and in batches. The order is such that the work can stop after any of them:
// a holder is complete only once all that it holds is stored, and all is added before anything is released.
class Indexer {
 public:
  Indexer(const Context& context, const TableRecord& table, const iceberg::TableMetadata& metadata,
          int64_t latest_revision)
      : database_(context.database),
        table_(table),
        id_(table.id),
        bucket_(ParseLocation(table.warehouse).bucket),
        metadata_(metadata),
        files_(context.store, table),
        release_{latest_revision, context.clock.Now()} {}

  void Run(const IndexProgress& progress) {
    Load();
    const std::vector<Root> roots = RootsOf(metadata_);
    for (size_t done = 0; done < roots.size(); ++done) {
      if (const auto known = roots_.find(roots[done].location); known != roots_.end() && known->second.complete)
        continue;
      if (progress) progress(done, roots.size());
      AddRoot(roots[done]);
    }
    for (const Root& root : roots) roots_.erase(root.location);
    ReleaseRoots();
    if (!roots_.empty() || has_loose_ends_) ReleaseUnlistedManifests();
    ReleaseMissedRoots();
    Queue([this](db::Transaction& txn) {
      txn.Execute("UPDATE reference_marks SET revision = $2 WHERE table_id = $1", {id_, table_.revision});
    });
    Flush();
  }

 private:
  void Load() {
    database_.Read([&](db::Transaction& txn) {
      auto mark = txn.QueryOne("SELECT last_number, revision FROM reference_marks WHERE table_id = $1", {id_});
      last_number_ = mark ? mark->Integer() : 0;
      has_loose_ends_ = mark && mark->Integer() == 0;
      roots_ = ToHolders(
          txn.Query("SELECT location, number, complete FROM holders WHERE table_id = $1 AND is_root = 1", {id_}));
      open_spans_ = ToHolders(
          txn.Query("SELECT h.location, h.number, h.complete FROM manifest_spans s JOIN holders h ON h.table_id = $1 "
                    "AND h.is_root = 0 AND h.number = s.manifest WHERE s.table_id = $1 AND s.last_root = $2",
                    {id_, kOpenEnd}));
    });
  }

  void Queue(db::Database::Work step) {
    queued_.push_back(std::move(step));
    if (queued_.size() >= kStepsPerTransaction) Flush();
  }

  void Flush() {
    if (queued_.empty()) return;
    database_.Write([&](db::Transaction& txn) {
      txn.Execute(
          "INSERT INTO reference_marks VALUES ($1, 0, $2) ON CONFLICT (table_id) DO UPDATE SET revision = 0, "
          "last_number = $2",
          {id_, last_number_});
      for (const db::Database::Work& step : queued_) step(txn);
    });
    queued_.clear();
    queued_manifests_.clear();
  }

  std::optional<Holder> FindManifest(const std::string& location) {
    if (const auto queued = queued_manifests_.find(location); queued != queued_manifests_.end()) return queued->second;
    auto row = database_.Read([&](db::Transaction& txn) {
      return txn.QueryOne("SELECT number, complete FROM holders WHERE table_id = $1 AND is_root = 0 AND location = $2",
                          {id_, location});
    });
    return row ? std::optional(Holder{row->Integer(), row->Integer() != 0}) : std::nullopt;
  }

  void StoreHolder(bool is_root, const std::string& location, Holder holder) {
    Queue([=, this](db::Transaction& txn) {
      txn.Execute(
          "INSERT INTO holders VALUES ($1, $2, $3, $4, $5) ON CONFLICT (table_id, is_root, location) DO UPDATE SET "
          "complete = $5",
          {id_, is_root, location, holder.number, holder.complete});
    });
  }

  void Hold(int64_t holder, const std::string& location) {
    std::optional<std::string> key = NormalKeyIn(table_.warehouse, location);
    if (!key) return;
    const std::optional<objects::ObjectPath> spelt = objects::ObjectPath::FromUri(location);
    Queue([this, holder, spelt, key = std::move(*key)](db::Transaction& txn) {
      txn.Execute("INSERT INTO holdings VALUES ($1, $2, $3) ON CONFLICT DO NOTHING", {id_, holder, key});
      txn.Execute("DELETE FROM released_files WHERE table_id = $1 AND key = $2", {id_, key});
      hidden_objects::Revive(txn, {bucket_, key});
      if (spelt && spelt->key != key) hidden_objects::Revive(txn, {bucket_, spelt->key});
    });
  }

  // In sorted runs, since names are random and a transaction would otherwise write a page for each.
  void VisitLiveFiles(const ManifestFile& manifest, const std::function<void(const std::string&)>& visit) {
    std::vector<std::string> run;
    size_t run_bytes = 0;
    const auto end_run = [&] {
      std::ranges::sort(run);
      for (const std::string& location : std::exchange(run, {})) visit(location);
      run_bytes = 0;
    };
    const auto gather = [&](iceberg::ManifestEntry& entry) {
      if (!entry.IsLive()) return;
      run_bytes += sizeof(std::string) + run.emplace_back(std::move(entry.file.path)).size();
      if (run_bytes >= kSortedRunBytes) end_run();
    };
    iceberg::ReadManifest(files_, metadata_, manifest, gather, std::vector<iceberg::FieldId>());
    end_run();
  }

  Holder AddManifest(const ManifestFile& manifest) {
    const std::optional<Holder> known = FindManifest(manifest.path);
    if (known && known->complete) return *known;
    Holder holder = known ? *known : Holder{++last_number_};
    StoreHolder(false, manifest.path, holder);
    Hold(holder.number, manifest.path);
    VisitLiveFiles(manifest, [&](const std::string& location) { Hold(holder.number, location); });
    holder.complete = true;
    StoreHolder(false, manifest.path, holder);
    queued_manifests_[manifest.path] = holder;
    return holder;
  }

  void AddRoot(const Root& root) {
    // It needs a new number, above every span's start.
    if (const auto unfinished = roots_.find(root.location); unfinished != roots_.end()) {
      Release(true, unfinished->second.number);
    }
    Holders listed;
    for (const ManifestFile& manifest : ManifestsOf(files_, root)) {
      const auto open = open_spans_.find(manifest.path);
      listed[manifest.path] = open != open_spans_.end() ? open->second : AddManifest(manifest);
    }
    const int64_t number = ++last_number_;
    StoreHolder(true, root.location, {number});
    Hold(number, root.location);
    MoveSpansTo(number, std::move(listed));
    StoreHolder(true, root.location, roots_[root.location] = {number, true});
  }

  void MoveSpansTo(int64_t root, Holders listed) {
    for (const auto& [location, holder] : listed) {
      if (open_spans_.erase(location) > 0) continue;
      Queue([this, root, manifest = holder.number](db::Transaction& txn) {
        txn.Execute("INSERT INTO manifest_spans VALUES ($1, $2, $3, $4)", {id_, manifest, root, kOpenEnd});
      });
    }
    for (const auto& [location, holder] : open_spans_) {
      Queue([this, root, manifest = holder.number](db::Transaction& txn) {
        txn.Execute("UPDATE manifest_spans SET last_root = $3 WHERE table_id = $1 AND manifest = $2 AND last_root = $4",
                    {id_, manifest, root - 1, kOpenEnd});
      });
    }
    open_spans_ = std::move(listed);
  }

  void Release(bool is_root, int64_t holder) {
    Queue([=, this](db::Transaction& txn) {
      txn.Execute("UPDATE holders SET complete = 0 WHERE table_id = $1 AND is_root = $2 AND number = $3",
                  {id_, is_root, holder});
      txn.Execute("DELETE FROM manifest_spans WHERE table_id = $1 AND manifest = $2", {id_, holder});
    });
    std::string key;
    for (bool more = true; more;) {
      std::vector<db::Row> page = database_.Read([&](db::Transaction& txn) {
        return txn.Query(
            "SELECT key FROM holdings WHERE table_id = $1 AND holder = $2 AND key > $3 ORDER BY key LIMIT $4",
            {id_, holder, key, kStepsPerTransaction});
      });
      more = page.size() == kStepsPerTransaction;
      for (db::Row& row : page) {
        key = row.Text();
        Queue([this, holder, key](db::Transaction& txn) {
          txn.Execute("DELETE FROM holdings WHERE table_id = $1 AND holder = $2 AND key = $3", {id_, holder, key});
          reference_rows::NoteRelease(txn, id_, key, release_);
        });
      }
    }
    Queue([=, this](db::Transaction& txn) {
      txn.Execute("DELETE FROM holders WHERE table_id = $1 AND is_root = $2 AND number = $3", {id_, is_root, holder});
    });
  }

  // In the order of their rows, so that a transaction writes few pages.
  void ReleaseRoots() {
    std::vector<int64_t> numbers;
    numbers.reserve(roots_.size());
    for (const auto& [location, root] : roots_) numbers.push_back(root.number);
    std::ranges::sort(numbers);
    for (const int64_t number : numbers) Release(true, number);
  }

  void ReleaseUnlistedManifests() {
    Queue([this](db::Transaction& txn) {
      txn.Execute(
          "DELETE FROM manifest_spans AS s WHERE s.table_id = $1 AND NOT EXISTS (SELECT 1 FROM holders r WHERE "
          "r.table_id = $1 AND r.is_root = 1 AND r.number BETWEEN s.first_root AND s.last_root)",
          {id_});
    });
    Flush();
    std::vector<db::Row> unlisted = database_.Read([&](db::Transaction& txn) {
      return txn.Query(
          "SELECT m.number FROM holders m WHERE m.table_id = $1 AND m.is_root = 0 AND NOT EXISTS (SELECT 1 FROM "
          "manifest_spans s WHERE s.table_id = $1 AND s.manifest = m.number) ORDER BY m.number",
          {id_});
    });
    for (db::Row& row : unlisted) Release(false, row.Integer());
    Flush();
  }

  void ReleaseMissedRoots() {
    std::vector<db::Row> missed = database_.Read([&](db::Transaction& txn) {
      return txn.Query("SELECT revision, kind, location FROM missed_roots WHERE table_id = $1 AND revision <= $2",
                       {id_, table_.revision});
    });
    Holders seen;
    for (db::Row& row : missed) {
      const int64_t revision = row.Integer();
      const Root root{static_cast<Root::Kind>(row.Integer()), row.Text()};
      NoteRelease(root.location);
      UnlessUnreadable([&] {
        for (const ManifestFile& manifest : ManifestsOf(files_, root)) {
          if (!seen.try_emplace(manifest.path).second || FindManifest(manifest.path)) continue;
          NoteRelease(manifest.path);
          UnlessUnreadable([&] { VisitLiveFiles(manifest, [&](const std::string& file) { NoteRelease(file); }); });
        }
      });
      Queue([this, revision, root](db::Transaction& txn) {
        txn.Execute("DELETE FROM missed_roots WHERE table_id = $1 AND revision = $2 AND location = $3",
                    {id_, revision, root.location});
      });
    }
  }

  void NoteRelease(const std::string& location) {
    std::optional<std::string> key = NormalKeyIn(table_.warehouse, location);
    if (!key) return;
    Queue(
        [this, key = std::move(*key)](db::Transaction& txn) { reference_rows::NoteRelease(txn, id_, key, release_); });
  }

  // What a lost file of an expired snapshot named passes for never committed, and so only waits longer.
  static void UnlessUnreadable(const std::function<void()>& read) {
    try {
      read();
    } catch (const Error& error) {
      if (!IsUnreadableFile(error)) throw;
    }
  }

  db::Database& database_;
  const TableRecord& table_;
  const TableId id_;
  const std::string bucket_;
  const iceberg::TableMetadata& metadata_;
  TableFiles files_;
  const reference_rows::Release release_;

  int64_t last_number_ = 0;
  bool has_loose_ends_ = false;  // An earlier run stopped half-way.
  Holders roots_;
  Holders open_spans_;  // The manifests of the root that was added last.
  std::vector<db::Database::Work> queued_;
  Holders queued_manifests_;
};

}  // namespace

void UpdateIndex(const Context& context, const TableRecord& table, const iceberg::TableMetadata& metadata,
                 int64_t latest_revision, const IndexProgress& progress) {
  Indexer(context, table, metadata, latest_revision).Run(progress);
}

}  // namespace firn::catalog
