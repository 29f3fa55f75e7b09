#include "ingest/dynamodb/item_rows.h"

#include "ingest/integrations/feed.h"
#include "platform/base/encoding.h"

namespace firn::ingest::dynamodb {
namespace {

using iceberg::Field;
using iceberg::Type;
using enum iceberg::TypeKind;

// A double cannot tell all numbers apart, so a table with a numeric key is kept by this exact text.
constexpr std::string_view kKeyColumn = "_key";
constexpr std::string_view kValueColumn = "value";

bool HasNumber(const std::vector<KeyAttribute>& key) { return std::ranges::count(key, "N", &KeyAttribute::kind) > 0; }
std::string TimeColumn(const TableSettings::Partition& partition) {
  return "_" + AsciiLower(partition.field) + "_time";
}

// For a set, that of its elements.
Type ScalarType(std::string_view kind) {
  if (kind == "BOOL") return {kBoolean};
  if (kind.starts_with('N')) return {kDouble};
  return {kind.starts_with('B') ? kBinary : kString};
}

// A struct's fields are added one by one.
Type TypeOf(const Attribute& attribute) {
  if (attribute.kind == "M") return {kStruct};
  if (!attribute.value.IsArray()) return ScalarType(attribute.kind);
  return {.kind = kList, .fields = {{.name = "element", .type = ScalarType(attribute.kind)}}};
}

bool Holds(const Type& column, const Type& value) {
  return column.kind == value.kind && (value.kind != kList || column.fields[0].type.kind == value.fields[0].type.kind);
}

// These return false for a value that the cell cannot hold exactly.
bool PutScalar(std::string& cell, std::string_view kind, const Json& value) {
  if (kind == "BOOL") {
    cells::Put(cell, value.As<bool>());
  } else if (kind.starts_with('N')) {
    const std::optional<double> number = ExactDouble(value.As<std::string_view>());
    if (!number) return false;
    cells::Put(cell, *number);
  } else if (kind.starts_with('B')) {
    const std::optional<std::string> bytes = FromBase64(value.As<std::string_view>());
    if (!bytes) return false;
    cells::Bytes(cell, *bytes);
  } else {
    cells::Bytes(cell, value.As<std::string_view>());
  }
  return true;
}

bool PutPlain(std::string& cell, const Attribute& attribute) {
  if (!attribute.value.IsArray()) return PutScalar(cell, attribute.kind, attribute.value);
  const size_t begun = cells::Begin(cell);
  for (const Json& item : attribute.value.Items()) {
    if (attribute.kind != "L") {
      if (!PutScalar(cell, attribute.kind, item)) return false;
    } else if (const Attribute element(item); element.kind == "NULL") {
      cells::Null(cell);
    } else {
      cells::Bytes(cell, element.PlainText());
    }
  }
  cells::End(cell, begun);
  return true;
}

void Append(std::string& row, const std::vector<std::string>& parts) {
  for (const std::string& cell : parts) cell.empty() ? cells::Null(row) : void(row += cell);
}

std::string& At(std::vector<std::string>& cells, size_t position) {
  if (cells.size() <= position) cells.resize(position + 1);
  return cells[position];
}

size_t CountFields(const std::vector<Field>& fields) {
  size_t count = fields.size();
  for (const Field& field : fields) count += field.type.kind == kStruct ? CountFields(field.type.fields) : 0;
  return count;
}

// So that every reading of an item places it alike. Of names that differ only in case, the lower-case one comes first.
std::vector<std::pair<std::string_view, Json>> SortedMembers(const Json& map) {
  auto members = map.Members();
  std::ranges::sort(members, std::greater(), &std::pair<std::string_view, Json>::first);
  return members;
}

}  // namespace

std::vector<Field> ItemRows::FirstColumns(const std::vector<KeyAttribute>& key, const TableSettings& settings) {
  std::vector<Field> columns;
  const auto add = [&](std::string_view name, Type type) {
    if (std::ranges::count(columns, name, &Field::name) > 0)
      Fail(Code::kInvalid, "two columns would be named {}", name);
    columns.push_back({.name = std::string(name), .type = std::move(type)});
  };
  for (const auto& [name, kind] : key) add(AsciiLower(name), ScalarType(kind));
  if (HasNumber(key)) add(kKeyColumn, {kString});
  add(kRescueColumn, RescueType());
  for (const TableSettings::Partition& partition : settings.partitions) {
    if (partition.conversion) {
      add(TimeColumn(partition), {kTimestampTz});
    } else if (partition.function != "identity") {
      Fail(Code::kInvalid, "partitioning by {} of {} needs a ConversionSpec", partition.function, partition.field);
    }
  }
  return columns;
}

ItemRows::ItemRows(TableSink& sink, std::vector<KeyAttribute> key, TableSettings settings)
    : draft_(sink.draft()),
      key_(std::move(key)),
      settings_(std::move(settings)),
      field_count_(CountFields(draft_.schema().fields)) {
  for (const Field& field : draft_.schema().fields) columns_.emplace(field.name, columns_.size());
  for (const Field& field : FirstColumns(key_, settings_)) {
    const auto found = columns_.find(field.name);
    if (found == columns_.end() || draft_.schema().fields[found->second].type.kind != field.type.kind) {
      throw Reload(fmt::format("the column {} has been changed", field.name));
    }
    reserved_.insert(field.name);
  }
  std::vector<size_t> key_columns;
  key_columns.reserve(key_.size());
  for (const KeyAttribute& attribute : key_) key_columns.push_back(ColumnNamed(AsciiLower(attribute.name)));
  sink.SetKey(HasNumber(key_) ? std::vector{ColumnNamed(std::string(kKeyColumn))} : key_columns);
  std::vector<Partitioning> partitioning;
  partitioning.reserve(settings_.partitions.size());
  for (const TableSettings::Partition& one : settings_.partitions) {
    partitioning.push_back(
        {one.conversion ? TimeColumn(one) : AsciiLower(one.field), iceberg::Transform::Parse(one.function)});
  }
  draft_.PartitionBy(std::move(partitioning));
}

size_t ItemRows::ColumnNamed(const std::string& name) const { return columns_.at(name); }

const std::vector<Field>& ItemRows::FieldsAt(const std::vector<size_t>& path) const {
  const std::vector<Field>* fields = &draft_.schema().fields;
  for (const size_t position : path) fields = &(*fields)[position].type.fields;
  return *fields;
}

size_t ItemRows::FindOrAdd(const std::vector<size_t>& path, const std::string& name, const Type& type) {
  if (path.empty()) {
    if (const auto found = columns_.find(name); found != columns_.end()) return found->second;
  } else {
    const std::vector<Field>& fields = FieldsAt(path);
    const auto found = std::ranges::find(fields, name, &Field::name);
    if (found != fields.end()) return static_cast<size_t>(found - fields.begin());
  }
  if (name.find(':') != std::string::npos) Fail(kUnfit, "the attribute {} has a colon in its name", Excerpt(name));
  if (++field_count_ > kMaxColumns)
    Fail(kUnfit, "the attribute {} would make over {} columns", Excerpt(name), kMaxColumns);
  const size_t position = draft_.AddField(path, name, type);
  if (path.empty()) columns_.emplace(name, position);
  return position;
}

void ItemRows::PlaceMembers(std::vector<size_t>& path, const std::string& prefix, const Members& members,
                            std::string& cell) {
  Cells parts;
  for (const auto& [name, member] : members) Place(path, name, prefix + std::string(name), Attribute(member), parts);
  const size_t begun = cells::Begin(cell);
  Append(cell, parts);
  cells::End(cell, begun);
}

// Beside structs, a dot in a name could spell the path of another field, which Iceberg forbids.
void ItemRows::Place(std::vector<size_t>& path, std::string_view name, const std::string& full_name,
                     const Attribute& attribute, Cells& cells) {
  if (attribute.IsNull()) return;
  std::string column = AsciiLower(name);
  if (settings_.unnest.value_or("FULL") != "FULL") std::ranges::replace(column, '.', '_');
  const bool is_taken = path.empty() && (reserved_.contains(column) || column.starts_with(kRescueColumn));
  if (is_taken || column.empty() || column.ends_with(".element")) column += '_';
  const Type type = TypeOf(attribute);
  const size_t position = FindOrAdd(path, column, type);
  std::string cell;
  bool fits = At(cells, position).empty() && Holds(FieldsAt(path)[position].type, type);
  if (fits && type.kind == kStruct) {
    path.push_back(position);
    PlaceMembers(path, full_name + ".", SortedMembers(attribute.value), cell);
    path.pop_back();
  } else {
    fits = fits && PutPlain(cell, attribute);
  }
  if (fits) {
    cells[position] = std::move(cell);
    return;
  }
  std::string label = full_name;
  while (!rescued_.emplace(label, attribute.PlainText()).second) label += '_';
}

void ItemRows::PlaceFlat(const std::string& name, const Attribute& attribute, Cells& row) {
  std::vector<size_t> path;
  if (attribute.kind != "M") return Place(path, name, name, attribute, row);
  for (const auto& [inner, member] : SortedMembers(attribute.value))
    PlaceFlat(fmt::format("{}.{}", name, inner), Attribute(member), row);
}

void ItemRows::PlaceKey(const Json& item, Cells& row) {
  JsonWriter exact;
  exact.BeginArray();
  for (const auto& [name, kind] : key_) {
    const Attribute attribute(item.At(name));
    const auto text = attribute.value.As<std::string_view>();
    if (!PutPlain(At(row, ColumnNamed(AsciiLower(name))), attribute)) rescued_.emplace(name, text);
    kind == "N" ? exact.Raw(NormalNumber(text)) : exact.Value(text);
  }
  if (HasNumber(key_)) cells::Bytes(At(row, ColumnNamed(std::string(kKeyColumn))), exact.EndArray().TakeText());
}

void ItemRows::PlaceTimes(const Json& item, Cells& row) const {
  for (const TableSettings::Partition& partition : settings_.partitions) {
    if (!partition.conversion) continue;
    std::optional<Json> found = item.Find(partition.field);
    if (!found) {
      std::optional<Json> map = item;
      for (const std::string_view name : Split(partition.field, '.')) {
        found = map ? map->Find(name) : std::nullopt;
        map = found ? found->Find("M") : std::nullopt;
      }
    }
    const std::optional<int64_t> micros = found ? InstantOf(Attribute(*found), *partition.conversion) : std::nullopt;
    if (micros) cells::Put(At(row, ColumnNamed(TimeColumn(partition))), *micros);
  }
}

std::string_view ItemRows::KeyOf(const Json& item) {
  Cells row;
  PlaceKey(item, row);
  row_.clear();
  Append(row_, row);
  return row_;
}

std::string_view ItemRows::RowOf(const Json& item) {
  rescued_.clear();
  Cells row;
  PlaceKey(item, row);
  PlaceTimes(item, row);
  Members others = SortedMembers(item);
  std::erase_if(others, [&](const auto& member) {
    return std::ranges::count(key_, member.first, &KeyAttribute::name) > 0 || Attribute(member.second).IsNull();
  });
  std::vector<size_t> path;
  if (settings_.unnest == "NOUNNEST" && !others.empty()) {
    const std::string name = std::string(kValueColumn) + (reserved_.contains(std::string(kValueColumn)) ? "_" : "");
    path.push_back(FindOrAdd(path, name, {kStruct}));
    if (draft_.schema().fields[path[0]].type.kind != kStruct) throw Reload("the column value has been changed");
    PlaceMembers(path, "", others, At(row, path[0]));
    others.clear();
  }
  for (const auto& [name, member] : others) {
    const std::string full_name(name);
    settings_.unnest == "TOPLEVEL" ? Place(path, name, full_name, Attribute(member), row)
                                   : PlaceFlat(full_name, Attribute(member), row);
  }
  if (!rescued_.empty()) {
    std::string& cell = At(row, ColumnNamed(std::string(kRescueColumn)));
    const size_t begun = cells::Begin(cell);
    for (const auto& [name, text] : rescued_) {
      cells::Bytes(cell, name);
      cells::Bytes(cell, text);
    }
    cells::End(cell, begun);
  }
  row_.clear();
  Append(row_, row);
  return row_;
}

}  // namespace firn::ingest::dynamodb
