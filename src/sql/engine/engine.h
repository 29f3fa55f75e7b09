#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "iceberg/data/batches.h"
#include "iceberg/model/schema.h"
#include "iceberg/ops/scan.h"
#include "platform/base/clock.h"

namespace firn::catalog {
struct Catalog;
struct TableRecord;
}  // namespace firn::catalog

namespace firn::sql {

struct EngineOptions {
  std::string scratch;                        // A folder of its own, on the file system of the objects.
  size_t memory_bytes = size_t{2} << 30;      // For each job. Beyond it DuckDB spills.
  uint64_t spill_bytes = uint64_t{64} << 30;  // For each job.
  std::string program = "/proc/self/exe";
  // An older worker gets no more jobs. DuckDB keeps the footer of every file that it has read, erased or not, until its
  // memory is full.
  Millis worker_lifetime = std::chrono::minutes(5);
};

// DuckDB in worker processes: one for each job that needs it, started on first use and kept for a while. Its owner
// bounds the number of jobs, which must all end before it does. Thread-safe.
class Engine {
 public:
  Engine(catalog::Catalog& catalog, EngineOptions options);
  ~Engine();

 private:
  friend class Job;
  struct State;
  std::unique_ptr<State> state_;
};

// Beside the reserved columns of data_file.h, a scan offers this long: the index of the row's task.
inline constexpr iceberg::FieldId kTaskIndexColumn{2'147'483'447};

// The engine's part in one statement, for one thread at a time. It costs nothing until it is used.
//
// Failures are Errors that start with one of Trino's names, and hold no path of the server: USER_CANCELED after a
// stop request, EXCEEDED_TIME_LIMIT, EXCEEDED_LOCAL_MEMORY_LIMIT, and whatever the query itself runs into.
class Job {
 public:
  // The time counts from now.
  Job(Engine& engine, std::stop_token stop, Millis time_limit);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  // Fails if the job is cancelled or out of time. For long work outside the engine.
  void Check() const;

  // As iceberg::PlanScan, within the table's warehouse.
  iceberg::ScanPlan Plan(const catalog::TableRecord& table, const iceberg::TableMetadata& metadata,
                         const iceberg::ScanOptions& options);

  // A SELECT of the rows that iceberg::ReadTasks would give, in no order: a column c0, c1... for each field of the
  // projection, in the form of its type, or one of no meaning if there is no field. It holds for this job only.
  std::string Scan(const catalog::TableRecord& table, const iceberg::TableMetadata& metadata,
                   const iceberg::Schema& projection, const std::vector<iceberg::FileTask>& tasks,
                   const iceberg::Expression& filter = {});

  // The same for batches of ToArrow(schema), such as a metadata table's. Fields need distinct ids.
  std::string Select(const iceberg::Schema& schema, iceberg::BatchSource& batches);

  // Streams the result of a SELECT, in DuckDB's Arrow forms and never as empty batches. The result must not outlive the
  // job, and must be read to its end before the next Run; if it is dropped earlier, the job can run no more.
  std::unique_ptr<iceberg::BatchSource> Run(const std::string& select);
  // The same as batches of ToArrow(schema), for a SELECT whose columns have the forms of the fields' types.
  std::unique_ptr<iceberg::BatchSource> Run(const std::string& select, const iceberg::Schema& schema);

  // For QueryContext::evaluate: the one VARCHAR of a SELECT.
  std::optional<std::string> Evaluate(const std::string& select);

  // The stored size of the columns that the scans so far may read.
  int64_t bytes_scanned() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace firn::sql
