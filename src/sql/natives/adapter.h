#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "sql/syntax/refusal.h"

// Turns a plain C++ function of one row into a function of DuckDB's vectors.
//
//   int64_t Twice(int64_t x);          registry.Add<Twice>("firn_twice");
//
// Parameters and results are bool, int32_t, int64_t, Int128, float, double, std::string_view (or std::string as a
// result), the types below, or a std::vector of these. A NULL argument gives NULL without a call, unless the parameter
// is a std::optional, as a parameter's elements must be. Functions run on many threads at once. One that is noexcept
// may be run on rows that a filter would remove, which lets DuckDB reorder it and work on dictionaries.
namespace firn::sql::natives {

__extension__ using Int128 = __int128;

struct BytesView : std::string_view {};
struct Bytes : std::string {};
struct Date {
  int32_t days;
};
struct Timestamp {
  int64_t micros;
};
// A TIMESTAMPTZ.
struct Instant {
  int64_t micros;
};

// The most that one call may make.
constexpr size_t kMaxTextBytes = 16 << 20;
void CheckTextSize(size_t bytes);

template <typename... Args>
[[noreturn]] void BadArgument(fmt::format_string<const Args&...> format, const Args&... arguments) {
  Refuse("INVALID_FUNCTION_ARGUMENT", {}, format, arguments...);
}

// The values are DuckDB's type ids.
enum class Storage {
  kBoolean = 1,
  kInteger = 4,
  kBigint = 5,
  kFloat = 10,
  kDouble = 11,
  kTimestamp = 12,
  kDate = 13,
  kHugeint = 16,
  kVarchar = 17,
  kBlob = 18,
  kTimestampTz = 31,
};

struct Form {
  Storage storage;
  int list_depth = 0;
};

struct ListEntry {
  uint64_t offset;
  uint64_t length;
};

struct Input {
  const char* data = nullptr;
  const uint64_t* validity = nullptr;
  std::vector<Input> elements;  // One, if this is a list.

  bool IsNull(size_t row) const { return validity != nullptr && ((validity[row / 64] >> (row % 64)) & 1) == 0; }

  template <typename T>
  T At(size_t row) const {
    T value;
    std::memcpy(&value, data + row * sizeof(T), sizeof(T));
    return value;
  }

  std::string_view TextAt(size_t row) const;
};

class Output {
 public:
  explicit Output(void* vector, bool forgiving = false);

  // Each function has a twin for TRY, try_firn_twice, which gives NULL for the errors that TRY catches.
  bool Forgives(const Error& error) const;

  template <typename T>
  void Set(size_t row, T value) {
    std::memcpy(data_ + row * sizeof(T), &value, sizeof(T));
  }

  void SetNull(size_t row);
  void SetText(size_t row, std::string_view text);
  // Makes the row a list, and returns the place of its first element in Elements(), which must be called afterwards.
  size_t SetList(size_t row, size_t length);
  Output Elements() const;

 private:
  void* vector_;
  char* data_;
  bool forgiving_;
};

template <typename T>
struct Codec;

template <typename T, Storage kStorage>
struct FixedCodec {
  static constexpr Form kForm{kStorage};
  static T Read(const Input& input, size_t row) { return input.At<T>(row); }
  static void Write(Output& output, size_t row, T value) { output.Set(row, value); }
};

template <typename T, Storage kStorage>
struct TextCodec {
  static constexpr Form kForm{kStorage};
  static T Read(const Input& input, size_t row) { return T{input.TextAt(row)}; }
  static void Write(Output& output, size_t row, std::string_view value) { output.SetText(row, value); }
};

// clang-format off
template <> struct Codec<bool> : FixedCodec<bool, Storage::kBoolean> {};
template <> struct Codec<int32_t> : FixedCodec<int32_t, Storage::kInteger> {};
template <> struct Codec<int64_t> : FixedCodec<int64_t, Storage::kBigint> {};
template <> struct Codec<Int128> : FixedCodec<Int128, Storage::kHugeint> {};
template <> struct Codec<float> : FixedCodec<float, Storage::kFloat> {};
template <> struct Codec<double> : FixedCodec<double, Storage::kDouble> {};
template <> struct Codec<Date> : FixedCodec<Date, Storage::kDate> {};
template <> struct Codec<Timestamp> : FixedCodec<Timestamp, Storage::kTimestamp> {};
template <> struct Codec<Instant> : FixedCodec<Instant, Storage::kTimestampTz> {};
template <> struct Codec<std::string_view> : TextCodec<std::string_view, Storage::kVarchar> {};
template <> struct Codec<std::string> : TextCodec<std::string, Storage::kVarchar> {};
template <> struct Codec<BytesView> : TextCodec<BytesView, Storage::kBlob> {};
template <> struct Codec<Bytes> : TextCodec<Bytes, Storage::kBlob> {};
// clang-format on

template <typename T>
struct Codec<std::optional<T>> {
  static constexpr Form kForm = Codec<T>::kForm;

  static std::optional<T> Read(const Input& input, size_t row) {
    if (input.IsNull(row)) return std::nullopt;
    return Codec<T>::Read(input, row);
  }

  static void Write(Output& output, size_t row, const std::optional<T>& value) {
    value ? Codec<T>::Write(output, row, *value) : output.SetNull(row);
  }
};

template <typename T>
constexpr bool kIsOptional = false;
template <typename T>
constexpr bool kIsOptional<std::optional<T>> = true;

template <typename T>
struct Codec<std::vector<T>> {
  static constexpr Form kForm{Codec<T>::kForm.storage, Codec<T>::kForm.list_depth + 1};

  static std::vector<T> Read(const Input& input, size_t row) {
    static_assert(kIsOptional<T>, "an element may be NULL");
    const auto entry = input.At<ListEntry>(row);
    std::vector<T> values;
    values.reserve(entry.length);
    for (size_t i = 0; i < entry.length; ++i) values.push_back(Codec<T>::Read(input.elements[0], entry.offset + i));
    return values;
  }

  static void Write(Output& output, size_t row, const std::vector<T>& values) {
    size_t place = output.SetList(row, values.size());
    Output elements = output.Elements();
    for (const T& value : values) Codec<T>::Write(elements, place++, value);
  }
};

struct Native {
  const char* name;
  std::vector<Form> parameters;
  Form result;
  bool sees_nulls;
  bool can_fail;
  void (*run)(const Input* inputs, size_t rows, Output& output);
};

class Registry {
 public:
  template <auto kFunction>
  void Add(const char* name) {
    Describe<kFunction>(name, kFunction);
  }

  const std::vector<Native>& natives() const { return natives_; }

 private:
  template <auto kFunction, typename Result, typename... Parameters, bool kNoexcept>
  void Describe(const char* name, Result (*)(Parameters...) noexcept(kNoexcept)) {
    Push(name, {Codec<std::decay_t<Parameters>>::kForm...}, Codec<Result>::kForm,
         (kIsOptional<std::decay_t<Parameters>> || ...), !kNoexcept,
         [](const Input* inputs, size_t rows, Output& output) {
           Run<kFunction, Result, std::decay_t<Parameters>...>(inputs, rows, output,
                                                               std::index_sequence_for<Parameters...>());
         });
  }

  template <auto kFunction, typename Result, typename... Parameters, size_t... kIndex>
  static void Run(const Input* inputs, size_t rows, Output& output, std::index_sequence<kIndex...>) {
    for (size_t row = 0; row < rows; ++row) {
      if (((!kIsOptional<Parameters> && inputs[kIndex].IsNull(row)) || ...)) {
        output.SetNull(row);
      } else {
        try {
          Codec<Result>::Write(output, row, kFunction(Codec<Parameters>::Read(inputs[kIndex], row)...));
        } catch (const Error& error) {
          if (!output.Forgives(error)) throw;
          output.SetNull(row);
        }
      }
    }
  }

  void Push(const char* name, std::initializer_list<Form> parameters, Form result, bool sees_nulls, bool can_fail,
            decltype(Native::run) run);

  std::vector<Native> natives_;
};

// Each is in the file of its name.
void AddBinary(Registry& registry);
void AddCasts(Registry& registry);
void AddDates(Registry& registry);
void AddDateTexts(Registry& registry);
void AddFormat(Registry& registry);
void AddJson(Registry& registry);
void AddLists(Registry& registry);
void AddJsonCasts(Registry& registry);
void AddMaths(Registry& registry);
void AddOperators(Registry& registry);
void AddRegexps(Registry& registry);
void AddStrings(Registry& registry);
void AddUrls(Registry& registry);

}  // namespace firn::sql::natives
