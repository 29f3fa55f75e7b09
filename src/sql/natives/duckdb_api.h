#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

struct ArrowArray;
struct ArrowSchema;

// The part of DuckDB's C API that Firn calls, under DuckDB's own names. Only workers need the library, so it is loaded
// by the first call.
// NOLINTBEGIN(readability-identifier-naming)
namespace firn::sql {

void* FindInDuckDb(const char* name);

template <typename Signature>
class DuckDbFunction;

template <typename Result, typename... Parameters>
class DuckDbFunction<Result(Parameters...)> {
 public:
  explicit constexpr DuckDbFunction(const char* name) noexcept : name_(name) {}

  Result operator()(Parameters... arguments) const {
    void* address = address_.load(std::memory_order_relaxed);
    if (address == nullptr) address_ = address = FindInDuckDb(name_);
    return reinterpret_cast<Result (*)(Parameters...)>(address)(arguments...);
  }

 private:
  const char* name_;
  mutable std::atomic<void*> address_ = nullptr;
};

using idx_t = uint64_t;
using duckdb_arrow_options = struct DuckDbArrowOptions*;
using duckdb_config = struct DuckDbConfig*;
using duckdb_connection = struct DuckDbConnection*;
using duckdb_data_chunk = struct DuckDbChunk*;
using duckdb_database = struct DuckDbDatabase*;
using duckdb_error_data = struct DuckDbError*;
using duckdb_function_info = struct DuckDbCall*;
using duckdb_logical_type = struct DuckDbType*;
using duckdb_prepared_statement = struct DuckDbStatement*;
using duckdb_scalar_function = struct DuckDbScalar*;
using duckdb_scalar_function_set = struct DuckDbScalarSet*;
using duckdb_vector = struct DuckDbVector*;
using duckdb_scalar_function_t = void (*)(duckdb_function_info, duckdb_data_chunk input, duckdb_vector output);

enum duckdb_state : int { DuckDBSuccess = 0, DuckDBError = 1 };

enum duckdb_type : int {
  DUCKDB_TYPE_BOOLEAN = 1,
  DUCKDB_TYPE_TINYINT = 2,
  DUCKDB_TYPE_SMALLINT = 3,
  DUCKDB_TYPE_INTEGER = 4,
  DUCKDB_TYPE_BIGINT = 5,
  DUCKDB_TYPE_UBIGINT = 9,
  DUCKDB_TYPE_FLOAT = 10,
  DUCKDB_TYPE_DOUBLE = 11,
  DUCKDB_TYPE_TIMESTAMP = 12,
  DUCKDB_TYPE_DATE = 13,
  DUCKDB_TYPE_TIME = 14,
  DUCKDB_TYPE_INTERVAL = 15,
  DUCKDB_TYPE_HUGEINT = 16,
  DUCKDB_TYPE_VARCHAR = 17,
  DUCKDB_TYPE_BLOB = 18,
  DUCKDB_TYPE_DECIMAL = 19,
  DUCKDB_TYPE_LIST = 24,
  DUCKDB_TYPE_STRUCT = 25,
  DUCKDB_TYPE_MAP = 26,
  DUCKDB_TYPE_UUID = 27,
  DUCKDB_TYPE_TIMESTAMP_TZ = 31,
  DUCKDB_TYPE_ANY = 34,
};

struct duckdb_result {
  uint64_t opaque[6] = {};
};

// An element of a VARCHAR or BLOB vector. Up to 12 bytes stand in it, after the length.
struct duckdb_string_t {
  uint32_t length;
  char prefix[4];
  const char* pointer;

  std::string_view view() const { return {length <= 12 ? reinterpret_cast<const char*>(this) + 4 : pointer, length}; }
};

struct duckdb_list_entry {
  uint64_t offset;
  uint64_t length;
};

#define FIRN_DUCKDB(name, ...) inline constinit const DuckDbFunction<__VA_ARGS__> name(#name)

FIRN_DUCKDB(duckdb_create_config, duckdb_state(duckdb_config*));
FIRN_DUCKDB(duckdb_set_config, duckdb_state(duckdb_config, const char* name, const char* value));
FIRN_DUCKDB(duckdb_destroy_config, void(duckdb_config*));
FIRN_DUCKDB(duckdb_open_ext, duckdb_state(const char* path, duckdb_database*, duckdb_config, char** error));
FIRN_DUCKDB(duckdb_connect, duckdb_state(duckdb_database, duckdb_connection*));

FIRN_DUCKDB(duckdb_query, duckdb_state(duckdb_connection, const char*, duckdb_result*));
FIRN_DUCKDB(duckdb_prepare, duckdb_state(duckdb_connection, const char*, duckdb_prepared_statement*));
FIRN_DUCKDB(duckdb_prepare_error, const char*(duckdb_prepared_statement));
FIRN_DUCKDB(duckdb_destroy_prepare, void(duckdb_prepared_statement*));
FIRN_DUCKDB(duckdb_execute_prepared_streaming, duckdb_state(duckdb_prepared_statement, duckdb_result*));
FIRN_DUCKDB(duckdb_fetch_chunk, duckdb_data_chunk(duckdb_result));
FIRN_DUCKDB(duckdb_result_error, const char*(duckdb_result*));
FIRN_DUCKDB(duckdb_column_count, idx_t(duckdb_result*));
FIRN_DUCKDB(duckdb_column_logical_type, duckdb_logical_type(duckdb_result*, idx_t));
FIRN_DUCKDB(duckdb_column_name, const char*(duckdb_result*, idx_t));
FIRN_DUCKDB(duckdb_destroy_result, void(duckdb_result*));

FIRN_DUCKDB(duckdb_result_get_arrow_options, duckdb_arrow_options(duckdb_result*));
FIRN_DUCKDB(duckdb_destroy_arrow_options, void(duckdb_arrow_options*));
FIRN_DUCKDB(duckdb_to_arrow_schema,
            duckdb_error_data(duckdb_arrow_options, duckdb_logical_type*, const char** names, idx_t, ArrowSchema*));
FIRN_DUCKDB(duckdb_data_chunk_to_arrow, duckdb_error_data(duckdb_arrow_options, duckdb_data_chunk, ArrowArray*));
FIRN_DUCKDB(duckdb_error_data_message, const char*(duckdb_error_data));
FIRN_DUCKDB(duckdb_destroy_error_data, void(duckdb_error_data*));

FIRN_DUCKDB(duckdb_create_logical_type, duckdb_logical_type(duckdb_type));
FIRN_DUCKDB(duckdb_create_decimal_type, duckdb_logical_type(uint8_t width, uint8_t scale));
FIRN_DUCKDB(duckdb_create_list_type, duckdb_logical_type(duckdb_logical_type));
FIRN_DUCKDB(duckdb_create_map_type, duckdb_logical_type(duckdb_logical_type key, duckdb_logical_type value));
FIRN_DUCKDB(duckdb_create_struct_type, duckdb_logical_type(duckdb_logical_type*, const char** names, idx_t));
FIRN_DUCKDB(duckdb_get_type_id, duckdb_type(duckdb_logical_type));
FIRN_DUCKDB(duckdb_destroy_logical_type, void(duckdb_logical_type*));

FIRN_DUCKDB(duckdb_data_chunk_get_size, idx_t(duckdb_data_chunk));
FIRN_DUCKDB(duckdb_data_chunk_get_column_count, idx_t(duckdb_data_chunk));
FIRN_DUCKDB(duckdb_data_chunk_get_vector, duckdb_vector(duckdb_data_chunk, idx_t));
FIRN_DUCKDB(duckdb_destroy_data_chunk, void(duckdb_data_chunk*));

FIRN_DUCKDB(duckdb_vector_get_column_type, duckdb_logical_type(duckdb_vector));
FIRN_DUCKDB(duckdb_vector_get_data, void*(duckdb_vector));
// A bit for each row, set unless it is NULL. Null itself where no row is.
FIRN_DUCKDB(duckdb_vector_get_validity, uint64_t*(duckdb_vector));
FIRN_DUCKDB(duckdb_vector_ensure_validity_writable, void(duckdb_vector));
FIRN_DUCKDB(duckdb_vector_assign_string_element_len, void(duckdb_vector, idx_t row, const char*, idx_t length));
FIRN_DUCKDB(duckdb_list_vector_get_child, duckdb_vector(duckdb_vector));
FIRN_DUCKDB(duckdb_list_vector_get_size, idx_t(duckdb_vector));
FIRN_DUCKDB(duckdb_list_vector_set_size, duckdb_state(duckdb_vector, idx_t));
FIRN_DUCKDB(duckdb_list_vector_reserve, duckdb_state(duckdb_vector, idx_t));
FIRN_DUCKDB(duckdb_struct_vector_get_child, duckdb_vector(duckdb_vector, idx_t));

FIRN_DUCKDB(duckdb_create_scalar_function, duckdb_scalar_function());
FIRN_DUCKDB(duckdb_destroy_scalar_function, void(duckdb_scalar_function*));
FIRN_DUCKDB(duckdb_scalar_function_set_name, void(duckdb_scalar_function, const char*));
FIRN_DUCKDB(duckdb_scalar_function_add_parameter, void(duckdb_scalar_function, duckdb_logical_type));
FIRN_DUCKDB(duckdb_scalar_function_set_varargs, void(duckdb_scalar_function, duckdb_logical_type));
FIRN_DUCKDB(duckdb_scalar_function_set_return_type, void(duckdb_scalar_function, duckdb_logical_type));
FIRN_DUCKDB(duckdb_scalar_function_set_special_handling, void(duckdb_scalar_function));
FIRN_DUCKDB(duckdb_scalar_function_set_volatile, void(duckdb_scalar_function));
FIRN_DUCKDB(duckdb_scalar_function_set_function, void(duckdb_scalar_function, duckdb_scalar_function_t));
FIRN_DUCKDB(duckdb_scalar_function_set_extra_info, void(duckdb_scalar_function, void*, void (*destroy)(void*)));
FIRN_DUCKDB(duckdb_scalar_function_get_extra_info, void*(duckdb_function_info));
FIRN_DUCKDB(duckdb_scalar_function_set_error, void(duckdb_function_info, const char*));
FIRN_DUCKDB(duckdb_register_scalar_function, duckdb_state(duckdb_connection, duckdb_scalar_function));
FIRN_DUCKDB(duckdb_create_scalar_function_set, duckdb_scalar_function_set(const char* name));
FIRN_DUCKDB(duckdb_destroy_scalar_function_set, void(duckdb_scalar_function_set*));
FIRN_DUCKDB(duckdb_add_scalar_function_to_set, duckdb_state(duckdb_scalar_function_set, duckdb_scalar_function));
FIRN_DUCKDB(duckdb_register_scalar_function_set, duckdb_state(duckdb_connection, duckdb_scalar_function_set));

#undef FIRN_DUCKDB

}  // namespace firn::sql
// NOLINTEND(readability-identifier-naming)
