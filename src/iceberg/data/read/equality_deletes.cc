#include "iceberg/data/read/equality_deletes.h"

#include <arrow/array/data.h>
#include <arrow/type.h>
#include <arrow/util/bit_util.h>

#include "iceberg/data/read/field_paths.h"
#include "iceberg/data/read/file_scan.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

void AppendKeyPart(const arrow::ArrayData& column, int64_t row, std::string& key) {
  const arrow::Type::type form = column.type->id();
  const int64_t slot = column.offset + row;
  if (form == arrow::Type::NA || column.IsNull(row)) {
    key += 'n';
  } else if (form == arrow::Type::STRUCT) {
    AppendKeyPart(*column.child_data[0], slot, key);
  } else if (form == arrow::Type::BOOL) {
    key += arrow::bit_util::GetBit(column.buffers[1]->data(), static_cast<uint64_t>(slot)) ? 't' : 'f';
  } else if (form == arrow::Type::STRING || form == arrow::Type::BINARY) {
    const int32_t* offsets = column.GetValues<int32_t>(1) + row;
    const int32_t size = offsets[1] - offsets[0];
    key.append(1, 'v').append(reinterpret_cast<const char*>(&size), sizeof size);
    if (size > 0) key.append(column.buffers[2]->data_as<char>() + offsets[0], static_cast<size_t>(size));
  } else {
    const int width = column.type->byte_width();
    key.append(1, 'v').append(column.buffers[1]->data_as<char>() + (slot * width), static_cast<size_t>(width));
  }
}

// A delete file that lacks a key column must fail: a null or a default in its place would delete other rows.
void Insist(std::vector<Field>& fields) {
  for (Field& field : fields) {
    field.required = true;
    field.initial_default.reset();
    Insist(field.type.fields);
  }
}

}  // namespace

std::vector<Field> KeyFields(const TableMetadata& table, const DataFile& deletes) {
  if (deletes.equality_ids.empty()) Fail(Code::kCorrupt, "{}: it has no equality ids", deletes.path);
  std::vector<Field> fields;
  for (const FieldId id : deletes.equality_ids) {
    const std::vector<const Field*> path = PathInAnySchema(table, id);
    if (path.empty())
      Fail(Code::kCorrupt, "{}: its equality id {} is in none of the table's schemas", deletes.path, id);
    if (!IsOutsideCollections(path) || path.back()->type.IsNested() || path.back()->type.kind == TypeKind::kVariant) {
      Fail(Code::kNotImplemented, "{}: its key column {} must be primitive, and in no list or map", deletes.path,
           Excerpt(path.back()->name));
    }
    std::vector<Field>* level = &fields;
    for (const Field* step : path) {
      Field& field = level->emplace_back(*step);
      field.required = false;
      field.type.fields.clear();
      level = &field.type.fields;
    }
  }
  return fields;
}

KeySet ReadKeys(FileIo& io, const DataFile& deletes, std::vector<Field> key_fields,
                std::shared_ptr<const NameMapping> mapping) {
  Insist(key_fields);
  FileScan scan(io, deletes, {.fields = std::move(key_fields), .mapping = std::move(mapping)});
  KeySet keys;
  std::string key;
  while (const std::optional<ScannedRows> rows = scan.Next()) {
    for (int64_t row = 0; row < rows->count; ++row) {
      EncodeKey(rows->columns, row, key);
      keys.insert(key);
    }
  }
  return keys;
}

void EncodeKey(std::span<const Column> columns, int64_t row, std::string& key) {
  key.clear();
  for (const Column& column : columns) AppendKeyPart(*column, row, key);
}

}  // namespace firn::iceberg
