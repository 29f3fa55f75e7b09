#include "sql/engine/engine.h"

#include <arrow/record_batch.h>

#include "catalog/storage/table_files.h"
#include "iceberg/data/arrow_types.h"
#include "sql/engine/results.h"
#include "sql/engine/scan/scan.h"

namespace firn::sql {
namespace {

// Names the table's files in failures, where the worker knows only its links to them.
class ExplainedRows final : public iceberg::BatchSource {
 public:
  ExplainedRows(Lease& lease, const Inputs& inputs) : inputs_(inputs) {
    Explaining([&] { rows_ = ReceiveRows(lease); });
  }

  iceberg::Batch Next() override {
    return Explaining([&] { return rows_->Next(); });
  }

 private:
  template <typename Work>
  std::invoke_result_t<Work> Explaining(const Work& work) const {
    try {
      return work();
    } catch (const Error& error) {
      throw inputs_.Explain(error);
    }
  }

  const Inputs& inputs_;
  std::unique_ptr<BatchSource> rows_;
};

}  // namespace

struct Engine::State {
  State(catalog::Catalog& catalog, EngineOptions options) : scans{catalog}, pool(std::move(options)) {}

  ScanContext scans;
  Pool pool;
};

Engine::Engine(catalog::Catalog& catalog, EngineOptions options)
    : state_(std::make_unique<State>(catalog, std::move(options))) {}

Engine::~Engine() = default;

struct Job::State {
  State(Engine::State& engine, std::stop_token stop, Millis time_limit)
      : scans(engine.scans), lease(engine.pool, std::move(stop), time_limit) {}

  // Gives Trino's names to the failures of work on files.
  template <typename Work>
  std::invoke_result_t<Work> WithFiles(const Work& work) {
    lease.Check();
    try {
      return work();
    } catch (const Error& error) {
      lease.Check();
      if (inputs.full()) Failure{std::string(kSpillError), std::string(kNeedsDisk)}.Throw();
      FromStorage(error).Throw();
    }
  }

  ScanContext& scans;
  Lease lease;
  Inputs inputs{lease};
  int64_t bytes_scanned = 0;
};

Job::Job(Engine& engine, std::stop_token stop, Millis time_limit)
    : state_(std::make_unique<State>(*engine.state_, std::move(stop), time_limit)) {}

Job::~Job() = default;

void Job::Check() const { state_->lease.Check(); }

int64_t Job::bytes_scanned() const { return state_->bytes_scanned; }

iceberg::ScanPlan Job::Plan(const catalog::TableRecord& table, const iceberg::TableMetadata& metadata,
                            const iceberg::ScanOptions& options) {
  catalog::TableFiles files(state_->scans.catalog.context.store, table);
  return state_->WithFiles([&] { return iceberg::PlanScan(files, metadata, options); });
}

std::string Job::Scan(const catalog::TableRecord& table, const iceberg::TableMetadata& metadata,
                      const iceberg::Schema& projection, const std::vector<iceberg::FileTask>& tasks,
                      const iceberg::Expression& filter) {
  std::vector<iceberg::Field> fields = projection.fields;
  if (fields.empty()) fields.push_back({iceberg::kPositionColumn, "_pos", {iceberg::TypeKind::kLong}});
  PreparedScan scan = state_->WithFiles([&] {
    return PrepareScan(state_->scans, state_->lease, state_->inputs, {table, metadata, fields, tasks, filter});
  });
  state_->bytes_scanned += scan.bytes;
  return std::move(scan.select);
}

std::string Job::Select(const iceberg::Schema& schema, iceberg::BatchSource& batches) {
  if (schema.fields.empty()) {
    int64_t rows = 0;
    while (const iceberg::Batch batch = batches.Next()) rows += batch->num_rows();
    return fmt::format("SELECT * FROM range({})", rows);
  }
  return state_->WithFiles([&] {
    return state_->inputs.Write(schema, 1, [&](size_t, const Inputs::Emit& emit) {
      while (const iceberg::Batch batch = batches.Next()) emit(batch);
    });
  });
}

std::unique_ptr<iceberg::BatchSource> Job::Run(const std::string& select) {
  state_->lease.Begin(select);
  return std::make_unique<ExplainedRows>(state_->lease, state_->inputs);
}

std::unique_ptr<iceberg::BatchSource> Job::Run(const std::string& select, const iceberg::Schema& schema) {
  return Conform(Run(select), schema);
}

std::optional<std::string> Job::Evaluate(const std::string& select) {
  const std::unique_ptr<iceberg::BatchSource> rows = Run(select);
  iceberg::Value value;
  while (const iceberg::Batch batch = rows->Next()) value = iceberg::ValueAt(*batch->column(0), 0);
  if (iceberg::IsNull(value)) return std::nullopt;
  return std::get<std::string>(std::move(value));
}

}  // namespace firn::sql
