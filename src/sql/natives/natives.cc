#include "sql/natives/natives.h"

#include <algorithm>
#include <new>

#include "platform/base/text.h"
#include "sql/natives/adapter.h"
#include "sql/natives/utf8.h"

namespace firn::sql {
namespace natives {
namespace {

duckdb_vector VectorOf(void* vector) { return static_cast<duckdb_vector>(vector); }

Input InputOf(duckdb_vector vector, int list_depth) {
  Input input{static_cast<const char*>(duckdb_vector_get_data(vector)), duckdb_vector_get_validity(vector)};
  if (list_depth > 0) input.elements.push_back(InputOf(duckdb_list_vector_get_child(vector), list_depth - 1));
  return input;
}

bool IsCaughtByTry(const Error& error) {
  const std::string_view name = SplitOnce(error.what(), ':').first;
  return name == "INVALID_FUNCTION_ARGUMENT" || name == "INVALID_CAST_ARGUMENT" ||
         name == "NUMERIC_VALUE_OUT_OF_RANGE" || name == "DIVISION_BY_ZERO";
}

template <bool kForgiving>
void RunOnChunk(duckdb_function_info call, duckdb_data_chunk chunk, duckdb_vector result) {
  try {
    const auto& native = *static_cast<const Native*>(duckdb_scalar_function_get_extra_info(call));
    std::vector<Input> inputs;
    inputs.reserve(native.parameters.size());
    for (const Form& form : native.parameters) {
      inputs.push_back(InputOf(duckdb_data_chunk_get_vector(chunk, inputs.size()), form.list_depth));
    }
    Output output(result, kForgiving);
    native.run(inputs.data(), duckdb_data_chunk_get_size(chunk), output);
  } catch (const Error& error) {
    // TRY catches an error that is set, but not one that is thrown.
    if (!IsCaughtByTry(error)) throw;
    duckdb_scalar_function_set_error(call, RepairUtf8(error.what()).c_str());
  }
}

duckdb_logical_type CreateType(Form form) {
  if (form.list_depth == 0) return duckdb_create_logical_type(static_cast<duckdb_type>(form.storage));
  duckdb_logical_type element = CreateType({form.storage, form.list_depth - 1});
  duckdb_logical_type list = duckdb_create_list_type(element);
  duckdb_destroy_logical_type(&element);
  return list;
}

// DuckDB runs a function that "cannot fail" on rows that WHERE, CASE or a delete has removed, and its C API has no
// setter for that flag. The flag is the byte after two that have setters, so a trial of those finds it.
size_t FindCanFailFlag() {
  constexpr size_t kSearchedBytes = 288;  // The object is longer.
  duckdb_scalar_function trial = duckdb_create_scalar_function();
  const std::string_view object(reinterpret_cast<const char*>(trial), kSearchedBytes);
  const std::string before(object);
  duckdb_scalar_function_set_volatile(trial);
  duckdb_scalar_function_set_special_handling(trial);
  const auto first = static_cast<size_t>(std::ranges::mismatch(before, object).in1 - before.begin());
  FIRN_CHECK(first + 2 < kSearchedBytes && object[first + 1] != before[first + 1] && object[first + 2] == 0);
  duckdb_destroy_scalar_function(&trial);
  return first + 2;
}

void Register(duckdb_connection connection, const Native& native, bool forgiving) {
  static const size_t can_fail_flag = FindCanFailFlag();
  duckdb_scalar_function function = duckdb_create_scalar_function();
  duckdb_scalar_function_set_name(function, fmt::format("{}{}", forgiving ? "try_" : "", native.name).c_str());
  for (const Form& form : native.parameters) {
    duckdb_logical_type type = CreateType(form);
    duckdb_scalar_function_add_parameter(function, type);
    duckdb_destroy_logical_type(&type);
  }
  duckdb_logical_type result = CreateType(native.result);
  duckdb_scalar_function_set_return_type(function, result);
  duckdb_destroy_logical_type(&result);
  if (native.sees_nulls) duckdb_scalar_function_set_special_handling(function);
  if (native.can_fail) reinterpret_cast<char*>(function)[can_fail_flag] = 1;
  duckdb_scalar_function_set_extra_info(function, const_cast<Native*>(&native), nullptr);
  duckdb_scalar_function_set_function(function, forgiving ? RunOnChunk<true> : RunOnChunk<false>);
  const duckdb_state state = duckdb_register_scalar_function(connection, function);
  duckdb_destroy_scalar_function(&function);
  if (state != DuckDBSuccess) Fail(Code::kInternal, "DuckDB refused the function {}", native.name);
}

Registry AllNatives() {
  Registry registry;
  AddBinary(registry);
  AddCasts(registry);
  AddDates(registry);
  AddDateTexts(registry);
  AddFormat(registry);
  AddJson(registry);
  AddLists(registry);
  AddJsonCasts(registry);
  AddMaths(registry);
  AddOperators(registry);
  AddRegexps(registry);
  AddStrings(registry);
  AddUrls(registry);
  return registry;
}

}  // namespace

void CheckTextSize(size_t bytes) {
  if (bytes > kMaxTextBytes) {
    Refuse("EXCEEDED_FUNCTION_MEMORY_LIMIT", {}, "the result would be longer than {} bytes", kMaxTextBytes);
  }
}

std::string_view Input::TextAt(size_t row) const { return reinterpret_cast<const duckdb_string_t*>(data)[row].view(); }

Output::Output(void* vector, bool forgiving)
    : vector_(vector), data_(static_cast<char*>(duckdb_vector_get_data(VectorOf(vector)))), forgiving_(forgiving) {}

bool Output::Forgives(const Error& error) const { return forgiving_ && IsCaughtByTry(error); }

void Output::SetNull(size_t row) {
  duckdb_vector_ensure_validity_writable(VectorOf(vector_));
  duckdb_vector_get_validity(VectorOf(vector_))[row / 64] &= ~(uint64_t{1} << (row % 64));
}

void Output::SetText(size_t row, std::string_view text) {
  duckdb_vector_assign_string_element_len(VectorOf(vector_), row, text.empty() ? "" : text.data(), text.size());
}

size_t Output::SetList(size_t row, size_t length) {
  const size_t first = duckdb_list_vector_get_size(VectorOf(vector_));
  if (duckdb_list_vector_reserve(VectorOf(vector_), first + length) != DuckDBSuccess) throw std::bad_alloc();
  duckdb_list_vector_set_size(VectorOf(vector_), first + length);
  Set(row, ListEntry{first, length});
  return first;
}

Output Output::Elements() const { return Output(duckdb_list_vector_get_child(VectorOf(vector_))); }

void Registry::Push(const char* name, std::initializer_list<Form> parameters, Form result, bool sees_nulls,
                    bool can_fail, decltype(Native::run) run) {
  natives_.push_back({name, parameters, result, sees_nulls, can_fail, run});
}

}  // namespace natives

void RegisterNatives(duckdb_connection connection) {
  static const natives::Registry registry = natives::AllNatives();
  for (const natives::Native& native : registry.natives()) {
    for (const bool forgiving : {false, true}) natives::Register(connection, native, forgiving);
  }
}

}  // namespace firn::sql
