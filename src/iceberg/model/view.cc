#include "iceberg/model/view.h"

#include <set>

#include "iceberg/model/numbering.h"
#include "iceberg/model/properties.h"

namespace firn::iceberg {
namespace {

std::set<std::string> DialectsOf(const ViewVersion& version) {
  std::set<std::string> dialects;
  for (const ViewRepresentation& representation : version.representations) {
    if (representation.dialect && !dialects.insert(AsciiLower(*representation.dialect)).second) {
      Fail(Code::kInvalid, "Invalid view version: Cannot add multiple queries for dialect {}",
           Excerpt(AsciiLower(*representation.dialect)));
    }
  }
  return dialects;
}

class ViewEditor {
 public:
  ViewEditor(const ViewMetadata& base, int64_t now_ms) : base_(base), now_ms_(now_ms), view_(base) {}

  ViewMetadata Run(const std::vector<ViewUpdate>& updates) {
    for (const ViewUpdate& update : updates) {
      std::visit([this](const auto& one) { Do(one); }, update);
    }
    const ViewVersion* current = view_.FindVersion(view_.current_version_id);
    if (current == nullptr) {
      Fail(Code::kInvalid, "Cannot set current version to unknown version: {}", view_.current_version_id);
    }
    if (current->id != base_.current_version_id) {
      CheckNoDialectIsLost(*current);
      view_.version_log.Append({kept_versions_.contains(current->id) ? current->timestamp_ms : now_ms_, current->id});
    }
    ExpireVersions();
    return std::move(view_);
  }

 private:
  void Do(const AssignUuid& update) const {
    if (!EqualsIgnoringCase(update.uuid, view_.uuid)) Fail(Code::kInvalid, "Cannot reassign uuid");
  }

  static void Do(const UpgradeFormatVersion& update) {
    if (update.format_version != 1) Fail(Code::kInvalid, "views have only format version 1");
  }

  void Do(const AddSchema& update) {
    update.schema.Validate(kMaxFormatVersion);
    last_schema_ = AddOrReuse(view_.schemas, update.schema, SchemaId(0));
  }

  void Do(const SetLocation& update) { view_.location = update.location; }

  void Do(const SetProperties& update) {
    for (const auto& [name, value] : update.values) view_.properties.insert_or_assign(name, value);
  }

  void Do(const RemoveProperties& update) {
    for (const std::string& name : update.names) view_.properties.erase(name);
  }

  void Do(const AddViewVersion& update) {
    ViewVersion version = update.version;
    version.schema_id = ResolveLastAdded(version.schema_id, last_schema_, "schema");
    if (view_.schemas.FindLast([&](const Schema& schema) { return schema.id == version.schema_id; }) == nullptr) {
      Fail(Code::kInvalid, "Cannot add version with unknown schema: {}", version.schema_id);
    }
    if (version.representations.empty()) Fail(Code::kInvalid, "a view version needs a representation");
    DialectsOf(version);
    const size_t before = view_.versions.size();
    last_version_ = AddOrReuse(view_.versions, version, std::max(version.id, ViewVersionId(1)));
    if (view_.versions.size() > before) kept_versions_.insert(*last_version_);
  }

  void Do(const SetCurrentViewVersion& update) {
    view_.current_version_id = ResolveLastAdded(update.id, last_version_, "view version");
  }

  // An engine that replaces the view with only its own dialect would break it for the others.
  void CheckNoDialectIsLost(const ViewVersion& current) const {
    const ViewVersion* previous = base_.FindVersion(base_.current_version_id);
    if (previous == nullptr || property::Flag(view_.properties, property::kViewMayDropDialect, false)) return;
    const std::set<std::string> dialects = DialectsOf(current);
    for (const std::string& dialect : DialectsOf(*previous)) {
      if (dialects.contains(dialect)) continue;
      Fail(Code::kInvalid, "the view would lose its {} dialect; set the property {}=true to allow that",
           Excerpt(dialect), property::kViewMayDropDialect);
    }
  }

  void ExpireVersions() {
    const int64_t limit = property::Integer(view_.properties, property::kViewVersionsKept, 10);
    if (limit < 1) Fail(Code::kInvalid, "the property {} must be above 0", property::kViewVersionsKept);
    kept_versions_.insert(view_.current_version_id);
    std::set<ViewVersionId, std::greater<>> newest_first;
    for (const ViewVersion& version : view_.versions) newest_first.insert(version.id);
    for (const ViewVersionId id : newest_first) {
      if (std::cmp_less(kept_versions_.size(), limit)) kept_versions_.insert(id);
    }
    view_.versions.EraseIf([&](const ViewVersion& version) { return !kept_versions_.contains(version.id); });
    view_.version_log.EraseThroughLast([&](const auto& entry) { return !kept_versions_.contains(entry.version_id); });
  }

  const ViewMetadata& base_;
  int64_t now_ms_;
  ViewMetadata view_;
  std::optional<SchemaId> last_schema_;
  std::optional<ViewVersionId> last_version_;
  std::set<ViewVersionId> kept_versions_;  // At first, those that this change added.
};

}  // namespace

bool ViewVersion::SameAs(const ViewVersion& other) const {
  return schema_id == other.schema_id && summary == other.summary && representations == other.representations &&
         default_catalog == other.default_catalog && default_namespace == other.default_namespace;
}

const ViewVersion* ViewMetadata::FindVersion(ViewVersionId id) const {
  return versions.FindLast([id](const ViewVersion& version) { return version.id == id; });
}

ViewMetadata Apply(const ViewMetadata& base, const ViewChange& change, int64_t now_ms) {
  for (const std::string& uuid : change.required_uuids) {
    if (EqualsIgnoringCase(uuid, base.uuid)) continue;
    Fail(Code::kConflict, "Requirement failed: view UUID does not match: expected {} != {}", Excerpt(uuid), base.uuid);
  }
  return ViewEditor(base, now_ms).Run(change.updates);
}

}  // namespace firn::iceberg
