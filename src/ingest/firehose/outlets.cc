#include "ingest/firehose/outlets.h"

namespace firn::ingest::firehose {

std::vector<size_t> KeyColumns(const iceberg::Schema& schema, const std::vector<std::string>& unique_keys) {
  std::set<size_t> columns;
  const auto add = [&](const auto& matches, std::string_view name) {
    const auto found = std::ranges::find_if(schema.fields, matches);
    if (found == schema.fields.end() || found->type.IsNested() || found->type.kind == iceberg::TypeKind::kVariant) {
      Fail(Code::kInvalid, "the key {} is not a top-level column of a primitive type", Excerpt(name));
    }
    columns.insert(static_cast<size_t>(found - schema.fields.begin()));
  };
  for (const std::string& name : unique_keys)
    add([&](const iceberg::Field& field) { return EqualsIgnoringCase(field.name, name); }, name);
  if (unique_keys.empty()) {
    for (const iceberg::FieldId id : schema.identifier_field_ids) {
      if (schema.PathTo(id).size() > 1) return {};
      add([id](const iceberg::Field& field) { return field.id == id; }, "of the table");
    }
  }
  return {columns.begin(), columns.end()};
}

void Outlets::BeginDelivery() {
  constexpr size_t kTablesKept = 100;
  found_.clear();
  if (known_.size() <= kTablesKept) return;
  for (const auto& [id, outlet] : std::exchange(known_, {})) writer_.Close(id);
}

Outlet Outlets::Find(const access::Caller& role, const catalog::TableName& name,
                     const std::vector<std::string>& unique_keys) {
  const catalog::TableRecord table = catalog_.finder.Table(role, name, catalog::Kind::kTable, catalog::kCommitActions);
  catalog::CheckWritable(table);
  const catalog::TableVersionPtr version = catalog_.versions.Current(table);
  const std::vector<size_t> key = KeyColumns(version->metadata.CurrentSchema(), unique_keys);
  if (const auto old = known_.find(table.id); old != known_.end()) {
    if (old->second.key == key && old->second.sink->draft().Fits(version->metadata)) return old->second;
    // The table may have been renamed within this delivery, and have its changes under the other name.
    if (old->second.sink->HasChanges()) Fail(Code::kConflict, "{} was changed during the delivery", name.ToString());
    known_.erase(old);
    writer_.Close(table.id);
  }
  TableSink& sink = writer_.Open(table);
  if (!sink.draft().Fits(version->metadata))
    Fail(Code::kConflict, "{} was changed during the delivery", name.ToString());
  sink.SetKey(key);
  return known_[table.id] = {&sink, key, version->metadata.format_version > 1};
}

const Outlet& Outlets::Open(const access::Caller& role, const catalog::TableName& name,
                            const std::vector<std::string>& unique_keys) {
  const std::string label = name.space + '\0' + name.name;
  auto found = found_.find(label);
  if (found == found_.end()) {
    try {
      found = found_.emplace(label, Find(role, name, unique_keys)).first;
    } catch (const Error& error) {
      found = found_.emplace(label, error).first;
    }
  }
  if (const auto* error = std::get_if<Error>(&found->second)) throw Error(*error);
  return std::get<Outlet>(found->second);
}

}  // namespace firn::ingest::firehose
