#pragma once

#include <memory>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "iceberg/data/read/conversion.h"
#include "iceberg/data/read/name_mapping.h"
#include "iceberg/model/data_file.h"
#include "iceberg/model/file_io.h"

namespace firn::iceberg {

// Rows' values in some columns, each as bytes that are equal exactly when all the values are. Null equals null.
using KeySet = std::unordered_set<std::string>;

// For each of the file's equality ids, a top-level field that holds nothing but the way down to that column. They are
// optional, and come from the newest schema that has the column, since it may have been dropped.
std::vector<Field> KeyFields(const TableMetadata& table, const DataFile& deletes);

// The keys of an equality delete file.
KeySet ReadKeys(FileIo& io, const DataFile& deletes, std::vector<Field> key_fields,
                std::shared_ptr<const NameMapping> mapping);

// Replaces `key` with that of a row, in columns that were read as KeyFields.
void EncodeKey(std::span<const Column> columns, int64_t row, std::string& key);

}  // namespace firn::iceberg
