#include "sql/engine/worker/answer.h"

#include <arrow/buffer.h>
#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/batches.h"

namespace firn::sql {
namespace {

using iceberg::Batch;
using iceberg::Must;

// DuckDB's chunks of 2,048 rows are joined until they reach either.
constexpr int64_t kBatchRows = 32'768;
constexpr int64_t kBatchBytes = 4 << 20;

void Check(duckdb_error_data error) {
  if (error == nullptr) return;
  const std::string message = duckdb_error_data_message(error);
  duckdb_destroy_error_data(&error);
  Fail(Code::kInternal, "{}", message);
}

void DisableOptimizers(duckdb_connection connection, std::string_view names) {
  const std::string statement = fmt::format("SET disabled_optimizers = '{}'", names);
  FIRN_CHECK(duckdb_query(connection, statement.c_str(), nullptr) == DuckDBSuccess);
}

// A statement under way. Its failures hold DuckDB's text.
class Query {
 public:
  Query() = default;
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;
  ~Query() {
    duckdb_destroy_arrow_options(&options_);
    duckdb_destroy_result(&result_);
    duckdb_destroy_prepare(&statement_);
    if (without_rewriter_ != nullptr) DisableOptimizers(without_rewriter_, "");
  }

  const arrow::Schema& Start(duckdb_connection connection, const std::string& text) {
    Prepare(connection, text);
    duckdb_execute_prepared_streaming(statement_, &result_);
    CheckResult();
    options_ = duckdb_result_get_arrow_options(&result_);

    std::vector<duckdb_logical_type> types;
    std::vector<const char*> names;
    for (idx_t column = 0; column < duckdb_column_count(&result_); ++column) {
      types.push_back(duckdb_column_logical_type(&result_, column));
      names.push_back(duckdb_column_name(&result_, column));
    }
    ArrowSchema exported{};
    duckdb_error_data error = duckdb_to_arrow_schema(options_, types.data(), names.data(), types.size(), &exported);
    for (duckdb_logical_type& type : types) duckdb_destroy_logical_type(&type);
    Check(error);
    schema_ = Must(arrow::ImportSchema(&exported));
    return *schema_;
  }

  // Null at the end.
  Batch Next() {
    arrow::RecordBatchVector chunks;
    for (int64_t rows = 0, bytes = 0; !ended_ && rows < kBatchRows && bytes < kBatchBytes;) {
      Batch chunk = NextChunk();
      ended_ = chunk == nullptr;
      if (ended_ || chunk->num_rows() == 0) continue;
      rows += chunk->num_rows();
      bytes += arrow::util::TotalBufferSize(*chunk);
      chunks.push_back(std::move(chunk));
    }
    if (chunks.size() > 1) return Must(arrow::ConcatenateRecordBatches(chunks));
    return chunks.empty() ? nullptr : chunks.front();
  }

 private:
  // DuckDB's rewriter computes constant conditions while it plans, and fails with them even in a branch that no row
  // takes, as in IF(n < 0, fail('negative'), n). Without it, they wait for a row.
  void Prepare(duckdb_connection connection, const std::string& text) {
    if (duckdb_prepare(connection, text.c_str(), &statement_) == DuckDBSuccess) return;
    duckdb_destroy_prepare(&statement_);
    without_rewriter_ = connection;
    DisableOptimizers(connection, "expression_rewriter");
    if (duckdb_prepare(connection, text.c_str(), &statement_) != DuckDBSuccess) {
      Fail(Code::kInvalid, "{}", duckdb_prepare_error(statement_));
    }
  }

  void CheckResult() {
    if (const char* error = duckdb_result_error(&result_)) Fail(Code::kInvalid, "{}", error);
  }

  Batch NextChunk() {
    duckdb_data_chunk chunk = duckdb_fetch_chunk(result_);
    if (chunk == nullptr) {
      CheckResult();
      return nullptr;
    }
    ArrowArray exported{};
    duckdb_error_data error = duckdb_data_chunk_to_arrow(options_, chunk, &exported);
    duckdb_destroy_data_chunk(&chunk);
    Check(error);
    return Must(arrow::ImportRecordBatch(&exported, schema_));
  }

  duckdb_connection without_rewriter_ = nullptr;
  duckdb_prepared_statement statement_ = nullptr;
  duckdb_result result_;
  duckdb_arrow_options options_ = nullptr;
  std::shared_ptr<arrow::Schema> schema_;
  bool ended_ = false;
};

void SendRows(duckdb_connection connection, const std::string& text, const Channel& channel) {
  const auto send = [&](MessageKind kind, const std::shared_ptr<arrow::Buffer>& bytes) {
    if (std::cmp_greater(bytes->size(), Channel::kMaxMessageBytes)) {
      Fail(Code::kTooLarge, "Invalid Input Error: PAGE_TOO_LARGE: A batch of the result takes more than 1 GiB");
    }
    channel.Send(kind, std::string_view(*bytes));
  };
  Query query;
  send(MessageKind::kSchema, Must(arrow::ipc::SerializeSchema(query.Start(connection, text))));
  while (const Batch batch = query.Next()) {
    send(MessageKind::kBatch, Must(arrow::ipc::SerializeRecordBatch(*batch, arrow::ipc::IpcWriteOptions::Defaults())));
  }
}

// While rows stream, DuckDB may report only that one of its threads has stopped the others. Running the query again
// without a stream gives that thread's failure.
std::string CauseOf(const Error& error, duckdb_connection connection, const std::string& text) {
  try {
    if (std::string_view(error.what()).starts_with("INTERRUPT")) Query().Start(connection, "EXPLAIN ANALYZE " + text);
  } catch (const Error& cause) {
    return cause.what();
  }
  return error.what();
}

}  // namespace

void Answer(duckdb_connection connection, const std::string& query, const Channel& channel) {
  try {
    SendRows(connection, query, channel);
    channel.Send(MessageKind::kEnd, {});
  } catch (const Error& error) {
    channel.Send(MessageKind::kError, CauseOf(error, connection, query));
  }
}

}  // namespace firn::sql
