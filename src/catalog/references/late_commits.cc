#include "catalog/references/late_commits.h"

#include <unordered_set>

#include "catalog/state/hidden_objects.h"
#include "catalog/state/reference_rows.h"
#include "catalog/storage/table_files.h"
#include "catalog/warehouse.h"
#include "iceberg/codec/manifest_file.h"

namespace firn::catalog {
namespace {

class LateCommitCheck {
 public:
  LateCommitCheck(const Context& context, const TableRecord& table, const iceberg::TableMetadata& next)
      : context_(context), table_(table), next_(next), files_(context.store, table) {}

  // The table keeps these alive already.
  void TrustManifestsOf(const iceberg::Snapshot& retained) {
    if (!retained.manifest_list) return;
    for (iceberg::ManifestFile& manifest : Listed({Root::Kind::kManifestList, *retained.manifest_list}))
      seen_.insert(std::move(manifest.path));
  }

  void Check(const Root& root) {
    if (!CheckFile(root.location)) return;
    for (const iceberg::ManifestFile& manifest : Listed(root)) {
      if (!seen_.insert(manifest.path).second || !CheckFile(manifest.path)) continue;
      const auto check = [&](const iceberg::ManifestEntry& entry) {
        if (entry.IsLive()) CheckFile(entry.file.path);
      };
      try {
        iceberg::ReadManifest(files_, next_, manifest, check, std::vector<iceberg::FieldId>());
      } catch (const Error& error) {
        if (!IsUnreadableFile(error)) throw;
      }
    }
  }

 private:
  // A file that is there but damaged is not the collector's doing, and the commit is taken as any other would be.
  std::vector<iceberg::ManifestFile> Listed(const Root& root) {
    try {
      return ManifestsOf(files_, root);
    } catch (const Error& error) {
      if (!IsUnreadableFile(error)) throw;
      return {};
    }
  }

  // Returns whether the file is new to the table, so that what it names has to be checked too.
  bool CheckFile(const std::string& location) const {
    if (!IsInWarehouse(table_.warehouse, location)) return false;
    const objects::ObjectPath path = ParseLocation(location);
    const auto [held, erasing] = context_.database.Read([&](db::Transaction& txn) {
      const std::optional<hidden_objects::Hiding> hiding = hidden_objects::Find(txn, path);
      return std::pair(reference_rows::IsHeld(txn, table_.id, NormalKey(path.key)), hiding && hiding->erasing);
    });
    if (held) return false;
    // In this order, since the row goes after the object.
    if (erasing || !(context_.store.Open(path) || context_.store.Open({path.bucket, NormalKey(path.key)}))) {
      Fail(Code::kConflict, "the commit needs {}, which does not exist; it may have been removed as unreferenced",
           location);
    }
    return true;
  }

  const Context& context_;
  const TableRecord& table_;
  const iceberg::TableMetadata& next_;
  TableFiles files_;
  std::unordered_set<std::string> seen_;
};

}  // namespace

void CheckNothingIsErased(const Context& context, const TableRecord& table, const iceberg::TableMetadata& base,
                          const iceberg::TableMetadata& next, const std::vector<Root>& added) {
  LateCommitCheck check(context, table, next);
  for (const Root& root : added) {
    if (root.snapshot != nullptr && root.snapshot->parent_id) {
      if (const auto* parent = base.FindSnapshot(*root.snapshot->parent_id)) check.TrustManifestsOf(*parent);
    }
    check.Check(root);
  }
}

}  // namespace firn::catalog
