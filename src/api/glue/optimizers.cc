#include "maintenance/optimizers/optimizers.h"

#include <array>

#include "api/glue/operations.h"

namespace firn::api::glue {
namespace {

using maintenance::Optimizer;
using maintenance::Optimizers;
using maintenance::OptimizerType;

constexpr size_t kMaxBatch = 20;

catalog::TableName TableOf(const Call& call) { return call.Table(call.body.At("TableName")); }
OptimizerType TypeOf(const Call& call) { return maintenance::ReadOptimizerType(call.body.At("Type")); }

JsonWriter& WriteTableName(JsonWriter& out, const catalog::TableName& name) {
  out.Member("CatalogId", catalog::CatalogId(name.bucket));
  return out.Member("DatabaseName", name.space).Member("TableName", name.name);
}

// Retention has no metrics: Glue's count files, and those go in a later step.
void WriteRun(JsonWriter& out, const maintenance::Run& run) {
  out.BeginObject().Member("eventType", run.failure ? "failed" : "completed").Member("error", run.failure);
  json_rpc::WriteTime(out, "startTimestamp", run.started_at);
  json_rpc::WriteTime(out, "endTimestamp", run.ended_at);
  const maintenance::Amount& taken = run.outcome.before;
  if (run.step == maintenance::Step::kCompaction) {
    out.BeginObject("compactionMetrics").BeginObject("IcebergMetrics").Member("NumberOfFilesCompacted", taken.files);
    out.Member("NumberOfBytesCompacted", taken.bytes).EndObject().EndObject();
  } else if (run.step == maintenance::Step::kRemoval) {
    out.BeginObject("orphanFileDeletionMetrics").BeginObject("IcebergMetrics");
    out.Member("NumberOfOrphanFilesDeleted", taken.files).EndObject().EndObject();
  }
  out.EndObject();
}

void WriteOptimizer(JsonWriter& out, OptimizerType type, const Optimizer& optimizer) {
  out.BeginObject().Member("type", NameOf(type)).Member("configurationSource", "table");
  out.Key("configuration").Raw(optimizer.configuration);
  if (!optimizer.runs.empty()) WriteRun(out.Key("lastRun"), optimizer.runs.front());
  out.EndObject();
}

template <auto kChange>
void Configure(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"CatalogId", "DatabaseName", "TableName", "Type", "TableOptimizerConfiguration"});
  (Optimizers(call.catalog).*kChange)(call.caller, TableOf(call), TypeOf(call),
                                      call.body.At("TableOptimizerConfiguration"));
}

void Delete(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"CatalogId", "DatabaseName", "TableName", "Type"});
  Optimizers(call.catalog).Delete(call.caller, TableOf(call), TypeOf(call));
}

void Get(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogId", "DatabaseName", "TableName", "Type"});
  const Optimizer optimizer =
      Optimizers(call.catalog).Get(call.caller, TableOf(call), TypeOf(call), "glue:GetTableOptimizer");
  WriteOptimizer(WriteTableName(out, TableOf(call)).Key("TableOptimizer"), TypeOf(call), optimizer);
}

void BatchGet(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"Entries"});
  const std::vector<Json> entries = call.body.At("Entries").Items();
  if (entries.size() > kMaxBatch) call.body.At("Entries").Reject(fmt::format("may have {} entries", kMaxBatch));
  JsonWriter failures;
  failures.BeginArray();
  out.BeginArray("TableOptimizers");
  for (const Json& entry : entries) {
    entry.AllowOnly({"catalogId", "databaseName", "tableName", "type"});
    const OptimizerType type = maintenance::ReadOptimizerType(entry.At("type"));
    const catalog::TableName name{
        catalog::CatalogWithId(call.caller.account, call.region, entry.GetOr<std::string_view>("catalogId")),
        ReadName(entry.At("databaseName")), ReadName(entry.At("tableName"))};
    Optimizer optimizer;
    const auto error = TryEntry(
        [&] { optimizer = Optimizers(call.catalog).Get(call.caller, name, type, "glue:BatchGetTableOptimizer"); });
    JsonWriter& list = error ? failures : out;
    list.BeginObject().Member("catalogId", catalog::CatalogId(name.bucket));
    list.Member("databaseName", name.space).Member("tableName", name.name);
    if (error) {
      list.Member("type", NameOf(type)).Key("error").Raw(*error);
    } else {
      WriteOptimizer(list.Key("tableOptimizer"), type, optimizer);
    }
    list.EndObject();
  }
  out.EndArray().Key("Failures").Raw(failures.EndArray().TakeText());
}

void ListRuns(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogId", "DatabaseName", "TableName", "Type", "MaxResults", "NextToken"});
  const catalog::PageRequest request = call.Paging(1000);
  std::vector<maintenance::Run> runs =
      Optimizers(call.catalog).Get(call.caller, TableOf(call), TypeOf(call), "glue:ListTableOptimizerRuns").runs;
  const int64_t before = ParseInteger(request.After()).value_or(INT64_MAX);
  std::erase_if(runs, [&](const maintenance::Run& run) { return EpochMillis(run.started_at) >= before; });
  runs.resize(std::min(runs.size(), request.limit + 1));
  const auto page = catalog::MakePage(std::move(runs), request, [](const maintenance::Run& run) {
    return std::to_string(EpochMillis(run.started_at));
  });
  WriteTableName(out, TableOf(call)).BeginArray("TableOptimizerRuns");
  for (const maintenance::Run& run : page.items) WriteRun(out, run);
  out.EndArray().Member("NextToken", page.next_token);
}

constexpr auto kOperations = std::to_array<Operation>({
    {"CreateTableOptimizer", Configure<&Optimizers::Create>},
    {"UpdateTableOptimizer", Configure<&Optimizers::Update>},
    {"DeleteTableOptimizer", Delete},
    {"GetTableOptimizer", Get},
    {"BatchGetTableOptimizer", BatchGet},
    {"ListTableOptimizerRuns", ListRuns},
});

}  // namespace

std::span<const Operation> OptimizerOperations() { return kOperations; }

}  // namespace firn::api::glue
