#include "sql/engine/worker/database.h"

#include <algorithm>

#include "platform/base/error.h"
#include "platform/base/parallel.h"
#include "platform/base/text.h"
#include "sql/engine/channel.h"
#include "sql/natives/natives.h"

namespace firn::sql {
namespace {

duckdb_database Open(const StringMap& settings) {
  duckdb_config config = nullptr;
  FIRN_CHECK(duckdb_create_config(&config) == DuckDBSuccess);
  for (const auto& [name, value] : settings) {
    FIRN_CHECK(duckdb_set_config(config, name.c_str(), value.c_str()) == DuckDBSuccess);
  }
  duckdb_database database = nullptr;
  char* error = nullptr;
  if (duckdb_open_ext(nullptr, &database, config, &error) != DuckDBSuccess) {
    Fail(Code::kInternal, "cannot open DuckDB: {}", error == nullptr ? "" : error);
  }
  duckdb_destroy_config(&config);
  return database;
}

// Rows come in runs of one file's rising positions, so the set is asked once a run and not once a row.
void IsLive(duckdb_function_info call, duckdb_data_chunk input, duckdb_vector output) {
  constexpr int64_t kMaxRunSpan = 1 << 16;
  const auto& deleted = *static_cast<std::vector<iceberg::PositionSet>*>(duckdb_scalar_function_get_extra_info(call));
  const size_t rows = duckdb_data_chunk_get_size(input);
  const auto* sets = static_cast<const uint64_t*>(duckdb_vector_get_data(duckdb_data_chunk_get_vector(input, 0)));
  const auto* positions = static_cast<const int64_t*>(duckdb_vector_get_data(duckdb_data_chunk_get_vector(input, 1)));
  bool* const live = static_cast<bool*>(duckdb_vector_get_data(output));
  std::fill_n(live, rows, true);
  for (size_t first = 0, end = 1; first < rows; first = end++) {
    while (end < rows && sets[end] == sets[first] && positions[end] > positions[end - 1] &&
           positions[end] - positions[first] < kMaxRunSpan) {
      ++end;
    }
    const int64_t* next = positions + first;
    for (const int64_t position : deleted.at(sets[first]).Between(positions[first], positions[end - 1] + 1)) {
      next = std::lower_bound(next, positions + end, position);
      if (*next == position) live[next - positions] = false;
    }
  }
}

}  // namespace

Database::Database(uint64_t memory_bytes, uint64_t spill_bytes) {
  duckdb_database database = Open({
      {"threads", "1"},
      {"memory_limit", fmt::format("{}B", memory_bytes)},
      {"temp_directory", kSpillFolder},
      {"autoinstall_known_extensions", "false"},
      {"autoload_known_extensions", "false"},
      {"allow_community_extensions", "false"},
      {"allow_persistent_secrets", "false"},
  });
  FIRN_CHECK(duckdb_connect(database, &connection_) == DuckDBSuccess);
  RegisterNatives(connection_);
  RegisterIsLive();
  // Among the settings above, DuckDB would accept this one and not apply it.
  Execute(fmt::format("SET max_temp_directory_size = '{}B'", spill_bytes));
  Execute("SET TimeZone = 'UTC'");
  Execute("SET default_null_order = 'NULLS LAST'");
  Execute("SET parquet_metadata_cache = true");
  Execute("SET enable_geoparquet_conversion = false");
  Execute("SET enable_external_file_cache = false");  // The kernel's is shared by all workers.
  Execute("SET streaming_buffer_size = '16MB'");
  Execute(fmt::format("SET allowed_directories = ['{}']", kInputFolder));
  Execute("SET enable_external_access = false");
}

void Database::StartThreads() const {
  Execute(fmt::format("SET threads = {}", CoreCount()));
  Execute("SET allowed_configs = ['disabled_optimizers']");  // See answer.cc.
  Execute("SET lock_configuration = true");
}

void Database::Execute(const std::string& statement) const {
  duckdb_result result;
  if (duckdb_query(connection_, statement.c_str(), &result) != DuckDBSuccess) {
    Fail(Code::kInternal, "{}: {}", statement, duckdb_result_error(&result));
  }
  duckdb_destroy_result(&result);
}

void Database::RegisterIsLive() {
  duckdb_scalar_function function = duckdb_create_scalar_function();
  const auto declare = [&](const auto& use, duckdb_type id) {
    duckdb_logical_type type = duckdb_create_logical_type(id);
    use(function, type);
    duckdb_destroy_logical_type(&type);
  };
  duckdb_scalar_function_set_name(function, kIsLiveFunction);
  declare(duckdb_scalar_function_add_parameter, DUCKDB_TYPE_UBIGINT);
  declare(duckdb_scalar_function_add_parameter, DUCKDB_TYPE_BIGINT);
  declare(duckdb_scalar_function_set_return_type, DUCKDB_TYPE_BOOLEAN);
  duckdb_scalar_function_set_extra_info(function, &deleted_, nullptr);
  duckdb_scalar_function_set_function(function, IsLive);
  FIRN_CHECK(duckdb_register_scalar_function(connection_, function) == DuckDBSuccess);
  duckdb_destroy_scalar_function(&function);
}

}  // namespace firn::sql
