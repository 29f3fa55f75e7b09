#pragma once

#include "iceberg/codec/avro/container_writer.h"
#include "support/memory_files.h"

// Avro by hand, for what other writers produce and Firn's does not.
namespace firn::testing {

inline std::string Longs(std::initializer_list<int64_t> numbers) {
  iceberg::avro::Encoder out;
  for (const int64_t number : numbers) out.Long(number);
  return out.bytes();
}

inline std::string Sized(const std::string& bytes) { return Longs({std::ssize(bytes)}) + bytes; }

inline std::string AvroFile(std::string schema, const std::vector<std::string>& rows,
                            iceberg::avro::Codec codec = iceberg::avro::Codec::kNull) {
  MemoryFiles files;
  iceberg::avro::ContainerWriter writer(files.Create("file"), std::move(schema), {}, {codec});
  for (const std::string& row : rows) writer.Add(row);
  writer.Close();
  return files.contents.at("file");
}

// With unions in both orders, references to named types, both forms of map and of block count, and a variant.
inline constexpr const char* kNestedAvroSchema = R"({"type": "record", "name": "row", "namespace": "n", "fields": [
  {"name": "a_x20b", "iceberg-field-name": "a b", "field-id": 1, "type": ["long", "null"]},
  {"name": "from", "field-id": 2, "type": ["null", {"type": "record", "name": "point", "fields": [
    {"name": "x", "type": "int"}]}]},
  {"name": "to", "field-id": 3, "type": "n.point"},
  {"name": "list", "field-id": 4, "type": {"type": "array", "element-id": 5, "items": ["null", "point"]}},
  {"name": "by_text", "field-id": 6, "type": {"type": "map", "key-id": 7, "value-id": 8, "values": "boolean"}},
  {"name": "by_int", "field-id": 9, "type": {"type": "array", "logicalType": "map", "items": {
    "type": "record", "name": "kv", "fields": [
      {"name": "key", "field-id": 10, "type": "int"}, {"name": "value", "field-id": 11, "type": ["null", "string"]}]}}},
  {"name": "variant", "field-id": 12, "type": {"type": "record", "name": "v", "logicalType": "variant", "fields": [
    {"name": "value", "type": "bytes"}, {"name": "metadata", "type": "bytes"}]}},
  {"name": "nothing", "field-id": 13, "type": "null"}]})";

inline std::vector<std::string> NestedAvroRows() {
  return {Longs({0, 7, 1, 1, 2}) + Longs({-2, 3, 1, 3, 0, 1, 1, 4, 0}) + Longs({1}) + Sized("k") + "\x01" +
              Longs({0, 2, 5, 1}) + Sized("five") + Longs({6, 0, 0}) + Sized("V") + Sized("M"),
          Longs({1, 0, -2, 0, 0, 0}) + Sized("") + Sized("")};
}

}  // namespace firn::testing
