#include "ingest/postgres/target_table.h"

#include "ingest/files/names.h"
#include "ingest/postgres/values.h"

namespace firn::ingest::postgres {
namespace {

using iceberg::Field;

// The rescue column comes last, where it is until the table gains a column.
std::vector<Field> FieldsOf(const Table& table) {
  std::set<std::string> taken = {std::string(kRescueColumn)};
  std::vector<Field> fields;
  fields.reserve(table.columns.size() + 1);
  for (const Column& column : table.columns)
    fields.push_back({.name = TakeFreeName(AsciiLower(column.name), taken), .type = column.type});
  fields.push_back({.name = std::string(kRescueColumn), .type = RescueType()});
  return fields;
}

bool SameType(const iceberg::Type& a, const iceberg::Type& b) {
  return a.Name() == b.Name() && std::ranges::equal(a.fields, b.fields, SameType, &Field::type, &Field::type);
}

}  // namespace

std::vector<Partitioning> TargetTable::PartitioningOf(const Table& table, const TableSettings& settings) {
  if (settings.unnest.value_or("FULL") != "FULL") Fail(Code::kInvalid, "UnnestSpec is only for DynamoDB");
  const std::vector<Field> fields = FieldsOf(table);
  std::vector<Partitioning> partitioning;
  for (const auto& [name, function, conversion] : settings.partitions) {
    if (conversion) Fail(Code::kInvalid, "ConversionSpec is only for DynamoDB");
    const Partitioning one{AsciiLower(name), iceberg::Transform::Parse(function)};
    const auto field = std::ranges::find(fields, one.column, &Field::name);
    if (field == fields.end() || !one.transform.Accepts(field->type)) {
      Fail(Code::kInvalid, "{} has no column {} that can be partitioned by {}", table.SourceName(), name, function);
    }
    partitioning.push_back(one);
  }
  return partitioning;
}

TargetTable::TargetTable(Feed& feed, const Table& table)
    : feed_(feed), sink_(feed.Open(table.SourceName(), FieldsOf(table))), has_key_(table.HasKey()) {
  if (!feed.integration().position) {
    sink_.Truncate();
    sink_.draft().SetColumns(FieldsOf(table));
  }
  sink_.draft().PartitionBy(PartitioningOf(table, feed.SettingsOf(table.SourceName())));
  Extend(table);
  std::vector<size_t> key;
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (table.columns[i].is_key || !table.HasKey()) key.push_back(columns_[i]);
  }
  if (!table.HasKey()) key.push_back(rescue_);
  sink_.SetKey(key);
}

void TargetTable::Extend(const Table& table) {
  table_ = table;
  TableDraft& draft = sink_.draft();
  columns_.clear();
  for (const Field& field : FieldsOf(table)) {
    const std::optional<size_t> found = draft.FindColumn(field.name);
    if (found && !SameType(draft.schema().fields[*found].type, field.type))
      throw Reload("the column " + field.name + " has been changed");
    columns_.push_back(found ? *found : draft.AddField({}, field.name, field.type));
  }
  rescue_ = columns_.back();
  columns_.pop_back();
}

void TargetTable::Expect(const std::vector<std::string>& names) {
  tuple_size_ = names.size();
  places_.assign(sink_.draft().schema().fields.size(), kAbsent);
  is_key_.assign(places_.size(), false);
  for (size_t i = 0; i < columns_.size(); ++i) {
    const auto found = std::ranges::find(names, table_.columns[i].name);
    if (found != names.end()) places_[columns_[i]] = static_cast<size_t>(found - names.begin());
    is_key_[columns_[i]] = table_.columns[i].is_key;
  }
}

// Returns how many values it rescued.
int64_t TargetTable::Encode(const Tuple& tuple, std::string& row) const {
  if (tuple.size() != tuple_size_)
    Fail(Code::kInvalid, "PostgreSQL sent a row of {} with other columns", table_.SourceName());
  const std::vector<Field>& fields = sink_.draft().schema().fields;
  std::string rescued;
  int64_t count = 0;
  size_t rescue_at = 0;
  row.clear();
  for (size_t i = 0; i < places_.size(); ++i) {
    const Datum datum = places_[i] == kAbsent ? Datum() : tuple[places_[i]];
    if (i == rescue_) rescue_at = row.size();
    if (datum.kind == Datum::Kind::kUnchanged) {
      cells::Unchanged(row);
    } else if (datum.kind == Datum::Kind::kNull) {
      cells::Null(row);
    } else if (!PutValue(row, fields[i].type, datum.text)) {
      if (is_key_[i])
        Fail(kUnfit, "the key {} of {} does not fit a {}", Excerpt(datum.text), table_.SourceName(),
             fields[i].type.Name());
      cells::Null(row);
      cells::Bytes(rescued, fields[i].name);
      cells::Bytes(rescued, datum.text);
      ++count;
    }
  }
  if (count == 0) return 0;
  std::string cell;
  const size_t begun = cells::Begin(cell);
  cells::End(cell += rescued, begun);
  row.replace(rescue_at, 1, cell);
  return count;
}

void TargetTable::Append(const Tuple& tuple) {
  const int64_t rescued = Encode(tuple, row_);
  sink_.Append(row_);
  feed_.Count(row_.size(), rescued);
}

void TargetTable::Insert(const Tuple& tuple) {
  const int64_t rescued = Encode(tuple, row_);
  sink_.Insert(row_);
  feed_.Count(row_.size(), rescued);
}

void TargetTable::Update(const Tuple& old, Tuple& tuple) {
  // The old tuple has a key that is stored out of line, and with REPLICA IDENTITY FULL every such value.
  for (size_t i = 0; i < std::min(old.size(), tuple.size()); ++i) {
    if (tuple[i].kind == Datum::Kind::kUnchanged && old[i].kind == Datum::Kind::kText) tuple[i] = old[i];
  }
  if (!has_key_) {
    Delete(old);
    Insert(tuple);
    return;
  }
  const int64_t rescued = Encode(tuple, row_);
  if (!old.empty()) Encode(old, old_row_);
  sink_.Replace(old.empty() ? row_ : old_row_, row_);
  feed_.Count(row_.size(), rescued);
}

void TargetTable::Delete(const Tuple& old) {
  Encode(old, old_row_);
  has_key_ ? sink_.Remove(old_row_) : sink_.RemoveOne(old_row_);
  feed_.Count(0, 0);
}

}  // namespace firn::ingest::postgres
