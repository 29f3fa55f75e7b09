#include "catalog/views.h"

#include "catalog/warehouse.h"
#include "iceberg/codec/view_json.h"
#include "platform/base/random.h"

namespace firn::catalog {
namespace {

constexpr size_t kMaxViewBytes = 64 << 20;

}  // namespace

ViewVersion Views::Create(const access::Caller& caller, const TableName& name,
                          const iceberg::ViewChange& definition) const {
  const TableRecord record = finder_.NewTable(caller, name, Kind::kView, kCreateActions);
  const iceberg::ViewMetadata empty{.uuid = NewUuid(), .location = record.warehouse};
  return Land(caller, {.record = record, .is_new = true},
              iceberg::Apply(empty, definition, EpochMillis(record.created_at)));
}

ViewVersion Views::Load(const access::Caller& caller, const TableName& name) const {
  return Read(finder_.Table(caller, name, Kind::kView, kLoadActions));
}

ViewVersion Views::LoadById(const access::Caller& caller, const TableId& id) const {
  return Read(finder_.TableEvenIfDropped(caller, id, kLoadActions));
}

ViewVersion Views::Commit(const access::Caller& caller, const TableName& name,
                          const iceberg::ViewChange& change) const {
  const LockedTable view = finder_.Lock(finder_.Table(caller, name, Kind::kView, kCommitActions));
  return Land(caller, {.record = view.record},
              iceberg::Apply(Read(view.record).metadata, change, EpochMillis(context_.clock.Now())));
}

ViewVersion Views::Read(const TableRecord& record) const {
  return ReadViewFile(context_.store, record.metadata_location.value(), Blame::kStore);
}

ViewVersion Views::Land(const access::Caller& caller, Landing landing, iceberg::ViewMetadata view) const {
  CheckStaysInWarehouse(landing.record.warehouse, view.location, view.properties);
  ViewVersion version{
      .location = NextMetadataLocation(view.location, view.properties, landing.record.metadata_location),
      .json = iceberg::PrintViewMetadata(view)};
  if (version.json.size() > kMaxViewBytes)
    Fail(Code::kInvalid, "the view's metadata would pass {} bytes", kMaxViewBytes);
  landing.location = version.location;
  landing.uuid = view.uuid;
  landing.file_content = version.json;
  committer_.Land(caller, std::move(landing));
  version.metadata = std::move(view);
  return version;
}

}  // namespace firn::catalog
