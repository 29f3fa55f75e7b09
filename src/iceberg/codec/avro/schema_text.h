#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "iceberg/model/type.h"

// The JSON of Avro schemas, with Iceberg's ids. Each `type` is the result of another of these, or a constant.
namespace firn::iceberg::avro {

inline constexpr std::string_view kBooleanType = R"("boolean")";
inline constexpr std::string_view kIntType = R"("int")";
inline constexpr std::string_view kLongType = R"("long")";
inline constexpr std::string_view kStringType = R"("string")";
inline constexpr std::string_view kBytesType = R"("bytes")";

// The names must be valid in Avro.
std::string RequiredField(int32_t id, std::string_view name, std::string_view type);
std::string OptionalField(int32_t id, std::string_view name, std::string_view type);
std::string RecordType(std::string_view name, const std::vector<std::string>& fields);
std::string ListType(int32_t element_id, std::string_view type);
std::string IntMapType(int32_t key_id, int32_t value_id, std::string_view value_type);

// A record of optional primitive fields, whose names may be anything.
std::string TupleType(std::string_view name, const std::vector<Field>& fields);

}  // namespace firn::iceberg::avro
