#include "ingest/integrations/feed.h"

#include <thread>

#include "catalog/default_catalog.h"
#include "catalog/state/bucket_rows.h"
#include "catalog/state/namespace_rows.h"
#include "iceberg/model/properties.h"
#include "ingest/integrations/admission.h"
#include "ingest/total_rows.h"
#include "maintenance/optimizers/settings.h"

namespace firn::ingest {
namespace {

// Says whose copy a table is, so that no other is ever overwritten.
constexpr std::string_view kSourceProperty = "firn.ingest.source";

void NumberAll(std::vector<iceberg::Field>& fields, int32_t& last) {
  for (iceberg::Field& field : fields) {
    field.id = iceberg::FieldId(++last);
    NumberAll(field.type.fields, last);
  }
}

// Tables in table buckets are maintained unasked.
StringMap OptimizersFor(const catalog::BucketName& bucket) {
  using enum maintenance::OptimizerType;
  StringMap settings;
  if (!catalog::IsDefaultCatalog(bucket)) return settings;
  for (const auto type : {kCompaction, kRetention, kOrphanFiles}) settings[SettingOf(type)] = R"({"enabled":true})";
  return settings;
}

}  // namespace

Feed::Feed(const Context& context, const jobs::Attempt& attempt, Integration integration)
    : context_(context),
      attempt_(attempt),
      integration_(std::move(integration)),
      meter_(context.meters.Of(integration_.arn)),
      role_(AssumeTargetRole(context, integration_)),
      writer_(context.catalog, context.options.scratch) {}

void Feed::CheckUnchanged(db::Transaction& txn) const {
  if (txn.QueryOne("SELECT 1 FROM integrations WHERE arn = $1 AND version = $2",
                   {integration_.arn, integration_.version}))
    return;
  Fail(Code::kBusy, "the integration has been changed");
}

void Feed::CheckGoesOn() const {
  attempt_.CheckGoesOn();
  context_.database().Read([this](db::Transaction& txn) { CheckUnchanged(txn); });
}

void Feed::Pause(Millis duration) const {
  constexpr Millis kSlice{100};
  for (; duration > Millis(0); duration -= kSlice) {
    CheckGoesOn();
    std::this_thread::sleep_for(std::min(duration, kSlice));
  }
}

void Feed::Claim(const std::vector<std::string>& tables) {
  context_.database().Write([&](db::Transaction& txn) {
    CheckUnchanged(txn);
    ownership::Claim(txn, integration_, tables);
  });
}

TablePair Feed::PairOf(const std::string& table) const {
  return context_.database().Read([&](db::Transaction& txn) {
    CheckUnchanged(txn);
    const std::optional<TablePair> pair = ownership::Find(txn, integration_.target_arn, table);
    if (!pair || pair->owner != integration_.arn)
      throw Reload("the table " + table + " is no longer the integration's");
    return *pair;
  });
}

TableSettings Feed::SettingsOf(const std::string& table) const {
  return PairOf(table).settings.value_or(TableSettings());
}

catalog::TableRecord Feed::FindOrCreate(const TablePair& pair, const std::vector<iceberg::Field>& columns) const {
  catalog::Catalog& catalog = context_.catalog;
  catalog::TableName name = integration_.Database();
  name.name = pair.TargetName();
  const std::string source = integration_.source_arn + " " + pair.name;
  const auto [has_namespace, is_taken] = context_.database().Read([&](db::Transaction& txn) {
    const catalog::BucketId bucket = catalog::bucket_rows::Get(txn, name.bucket).id;
    return std::pair(catalog::namespace_rows::Find(txn, bucket, name.space).has_value(),
                     catalog::table_rows::FindByName(txn, name).has_value());
  });
  if (is_taken) {
    catalog::TableRecord table = catalog.finder.Table(role_, name, std::nullopt, catalog::kCommitActions);
    const bool readable = table.kind == catalog::Kind::kTable && table.metadata_location;
    if (readable &&
        iceberg::property::Text(catalog.versions.Current(table)->metadata.properties, kSourceProperty) == source) {
      return table;
    }
    Fail(Code::kAlreadyExists, "{} exists, and is not a copy of the source table {}; drop or rename it",
         name.ToString(), pair.name);
  }
  if (!has_namespace && Target::Parse(pair.resource).database.empty())
    catalog.namespaces.Create(role_, name.bucket, name.space, {});
  iceberg::TableDefinition definition{
      .schema = {.fields = columns},
      .properties = {{std::string(kSourceProperty), source}, {"write.delete.granularity", "partition"}}};
  int32_t last_id = 0;
  NumberAll(definition.schema.fields, last_id);
  return catalog.commits.Create(role_, name, std::move(definition), {}, OptimizersFor(name.bucket)).record;
}

TableSink& Feed::Open(const std::string& table, const std::vector<iceberg::Field>& columns) {
  const TablePair pair = PairOf(table);
  const auto known = context_.database().Read([&](db::Transaction& txn) {
    return pair.target_id ? catalog::table_rows::FindById(txn, *pair.target_id) : std::nullopt;
  });
  if (known && known->state == catalog::State::kLive) {
    return writer_.Open(context_.catalog.finder.TableEvenIfDropped(role_, known->id, catalog::kCommitActions));
  }
  if (integration_.position) throw Reload("the target of " + table + " was dropped");
  const catalog::TableRecord record = FindOrCreate(pair, columns);
  context_.database().Write([&](db::Transaction& txn) {
    CheckUnchanged(txn);
    ownership::SetTargetId(txn, pair, record.id);
  });
  return writer_.Open(record);
}

void Feed::Count(size_t row_bytes, int64_t rescued_values) {
  constexpr int64_t kRowsBetweenLooks = 4096;
  rescued_ += rescued_values;
  if (++rows_ % kRowsBetweenLooks == 0) CheckGoesOn();
  writer_.Relieve(row_bytes);
}

void Feed::StorePosition(db::Transaction& txn) const {
  jobs::Fence(txn, attempt_.lease);
  jobs::NoteHealth(txn, attempt_.lease);
  CheckUnchanged(txn);
  txn.Execute(
      "UPDATE integrations SET position = $2, status = $3, error = $4 WHERE arn = $1",
      {integration_.arn, integration_.position, warning_ ? status::kNeedsAttention : status::kActive, warning_});
}

void Feed::Commit(const std::string& position, const std::optional<std::string>& layout) {
  integration_.position = position;
  if (layout) integration_.layout = layout;
  writer_.Commit(AssumeTargetRole(context_, integration_), [&](db::Transaction& txn) {
    StorePosition(txn);
    total_rows::AddRows(txn, integration_.arn, rows_, rescued_, context_.Now());
    if (layout) txn.Execute("UPDATE integrations SET layout = $2 WHERE arn = $1", {integration_.arn, layout});
  });
  meter_->rows += std::exchange(rows_, 0);
  meter_->set_aside += std::exchange(rescued_, 0);
  meter_->behind_since_ms = 0;
}

void Feed::CommitOnlyPosition(const std::string& position) {
  integration_.position = position;
  context_.database().Write([this](db::Transaction& txn) {
    StorePosition(txn);
    total_rows::AddRows(txn, integration_.arn, 0, 0, context_.Now());
  });
  meter_->behind_since_ms = 0;
}

}  // namespace firn::ingest
