#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "iceberg/data/batches.h"
#include "iceberg/model/schema.h"
#include "iceberg/model/value.h"

namespace firn::ingest {

class ColumnBuilder;

// A row on its way to a table is a string of cells, one for each column in order. Those past its end are null, so a
// row stays valid when columns are added. The form lives only in memory.
namespace cells {

void Null(std::string& row);
// The column's write default.
void Default(std::string& row);
// What the column had before this change.
void Unchanged(std::string& row);
void Put(std::string& row, const iceberg::Value& value);
void Bytes(std::string& row, std::string_view bytes);
// Between these come a struct's fields, a list's elements, or a map's keys and values in turn.
size_t Begin(std::string& row);
void End(std::string& row, size_t begun);
void FromArrow(std::string& row, const arrow::Array& column, int64_t index);

// Removes the first cell and returns it.
std::string_view Take(std::string_view& row);
bool IsNull(std::string_view cell);
bool HasUnchanged(std::string_view row);
// Null for a cell that is not of a primitive type.
iceberg::Value ValueOf(std::string_view cell);

// A builder of a struct takes a whole row.
void AppendRow(ColumnBuilder& rows, std::string_view row);

// The row with its unchanged cells taken from an earlier one, and with what that had rescued of them.
std::string Complete(std::string_view row, std::string_view earlier, const iceberg::Schema& schema);

}  // namespace cells

// Holds the text of each value that its own column cannot, by that column's name.
inline constexpr std::string_view kRescueColumn = "_rescued";
iceberg::Type RescueType();

// Stands for the values of a row's key. Among a billion keys, the chance that two share one is under 1 in 10^11.
struct KeyHash {
  uint64_t high = 0;
  uint32_t low = 0;

  // Of the key's cells, one after the other.
  static KeyHash Of(std::string_view cells);
  auto operator<=>(const KeyHash&) const = default;
};

}  // namespace firn::ingest
