#include "catalog/hosted_table.h"
#include "iceberg/data/read/name_mapping.h"
#include "iceberg/model/properties.h"
#include "maintenance/expiry/records.h"
#include "sql/statements/columns.h"
#include "sql/statements/handlers.h"
#include "sql/statements/properties.h"

namespace firn::sql::statements {
namespace {

using iceberg::Field;
using iceberg::FieldId;
using iceberg::PartitionField;
using iceberg::TransformKind;
using Updates = std::vector<iceberg::Update>;

// Works out one form of ALTER TABLE on the table as it is at the commit.
class Alteration {
 public:
  Alteration(const iceberg::TableMetadata& table, Position at)
      : table_(table),
        at_(at),
        schema_(table.CurrentSchema()),
        spec_(table.DefaultSpec()),
        last_(table.last_column_id) {}

  Updates operator()(const RenameTable&) { return {}; }

  Updates operator()(const AddColumns& add) {
    for (const ColumnDefinition& column : add.columns) {
      if (column.not_null) Refuse("NOT_SUPPORTED", column.name.at, "A column that is added cannot be NOT NULL");
      CheckNoPartitionFieldIsNamed(column.name, {});
      AppendColumn(schema_.fields, FieldOf(column), last_, column.name.at);
    }
    return WithNewSchema();
  }

  Updates operator()(const DropColumn& drop) {
    const Field field = Take(drop.name);
    if (schema_.fields.empty()) Refuse("NOT_SUPPORTED", drop.name.at, "Cannot drop the only column in a table");
    // Other engines cannot read a table in which any spec has lost its column.
    for (const iceberg::PartitionSpec& spec : table_.specs) {
      for (const PartitionField& part : spec.fields) {
        if (schema_.Find(part.source_id) != nullptr || table_.CurrentSchema().Find(part.source_id) == nullptr) continue;
        Refuse("NOT_SUPPORTED", drop.name.at, "Cannot drop '{}': the table is or was partitioned by it", field.name);
      }
    }
    return WithNewSchema(FollowInProperties(field.name, std::nullopt));
  }

  Updates operator()(const RenameColumn& rename) {
    return WithNewSchema(Rename(schema_.fields[GetColumn(schema_.fields, rename.from)], rename.to));
  }

  Updates operator()(const ChangeColumn& change) {
    const size_t index = GetColumn(schema_.fields, change.from);
    Field& field = schema_.fields[index];
    Updates updates = Rename(field, change.to.name);
    if (change.to.not_null && !field.required) {
      Refuse("NOT_SUPPORTED", change.from.at, "Cannot make '{}' NOT NULL: it may hold nulls", field.name);
    }
    Evolve(field, FieldOf(change.to).type, change.to.type.at);
    if (change.to.comment) field.doc = change.to.comment;
    if (change.first || change.after) {
      Field moved = Take(change.to.name);
      const size_t place = change.after ? GetColumn(schema_.fields, *change.after) + 1 : 0;
      schema_.fields.insert(schema_.fields.begin() + static_cast<ptrdiff_t>(place), std::move(moved));
    }
    return WithNewSchema(std::move(updates));
  }

  Updates operator()(const SetProperties& set) {
    StringMap values = ToIcebergProperties(set.properties);
    Updates updates;
    if (const auto version = values.extract(std::string(iceberg::property::kFormatVersion))) {
      updates.emplace_back(iceberg::UpgradeFormatVersion{ParseInteger<int>(version.mapped()).value_or(INT32_MAX)});
    }
    updates.emplace_back(iceberg::SetProperties{std::move(values)});
    CheckWritable(Apply(table_, updates, {}), at_);
    return updates;
  }

  Updates operator()(const UnsetProperties& unset) {
    iceberg::RemoveProperties removal;
    for (const Identifier& key : unset.keys) {
      const std::string name = table_.properties.contains(key.text) ? key.text : ToIcebergName(key);
      if (name == iceberg::property::kFormatVersion)
        Refuse("INVALID_TABLE_PROPERTY", key.at, "{} cannot be unset", name);
      removal.names.push_back(name);
    }
    return {removal};
  }

  Updates operator()(const AddPartitionField& add) {
    PartitionField field = PartitionFieldOf(add.term, schema_);
    if (add.term.argument > 0) field.name += fmt::format("_{}", add.term.argument);
    if (add.name) field.name = AsciiLower(add.name->text);
    for (PartitionField& other : spec_.fields) {
      if (other.name == field.name && other.transform.kind == TransformKind::kVoid) {
        other.name += fmt::format("_{}", other.id);
      }
    }
    if (table_.format_version > 1) CheckNameHadNoOtherMeaning(field, add.term.at);
    AppendPartitionField(spec_, std::move(field), schema_, add.term.at);
    return WithNewSpec();
  }

  Updates operator()(const DropPartitionField& drop) {
    const auto dropped = FindPartitionField(drop.term);
    if (dropped == spec_.fields.end() || dropped->transform.kind == TransformKind::kVoid) {
      Refuse("NOT_FOUND", drop.term.at, "The table has no such partition field");
    }
    // Version 1 knows partition fields by their place.
    if (table_.format_version == 1) {
      dropped->transform = {TransformKind::kVoid};
    } else {
      spec_.fields.erase(dropped);
    }
    return WithNewSpec();
  }

 private:
  Updates WithNewSchema(Updates updates = {}) {
    updates.emplace_back(iceberg::AddSchema{schema_});
    updates.emplace_back(iceberg::SetCurrentSchema{iceberg::SchemaId(iceberg::kLastAdded)});
    return updates;
  }

  Updates WithNewSpec() {
    return {iceberg::AddSpec{spec_}, iceberg::SetDefaultSpec{iceberg::SpecId(iceberg::kLastAdded)}};
  }

  Field Take(const Identifier& name) {
    const auto place = schema_.fields.begin() + static_cast<ptrdiff_t>(GetColumn(schema_.fields, name));
    Field field = std::move(*place);
    schema_.fields.erase(place);
    return field;
  }

  Updates Rename(Field& field, const Identifier& to) const {
    if (EqualsIgnoringCase(field.name, to.text)) return {};
    if (FindColumn(schema_.fields, to.text))
      Refuse("COLUMN_ALREADY_EXISTS", to.at, "Column '{}' already exists", to.text);
    CheckNoPartitionFieldIsNamed(to, field.id);
    return FollowInProperties(std::exchange(field.name, to.text), to.text);
  }

  // Other engines refuse to write where a property names a column that is not there.
  Updates FollowInProperties(const std::string& column, const std::optional<std::string>& new_name) const {
    constexpr std::string_view kMark = ".column.";
    iceberg::RemoveProperties old;
    iceberg::SetProperties fresh;
    for (const auto& [key, value] : table_.properties) {
      if (key == maintenance::kExpirationColumnProperty && value == column && new_name) fresh.values[key] = *new_name;
      const size_t mark = key.find(kMark);
      if (!key.starts_with("write.") || mark == std::string::npos) continue;
      const size_t start = mark + kMark.size();
      if (!(key.substr(start) + ".").starts_with(column + ".")) continue;
      old.names.push_back(key);
      if (new_name) fresh.values[key.substr(0, start) + *new_name + key.substr(start + column.size())] = value;
    }
    return {old, fresh};
  }

  void CheckNoPartitionFieldIsNamed(const Identifier& name, FieldId but_of) const {
    for (const PartitionField& part : spec_.fields) {
      if (part.name != name.text || (part.source_id == but_of && part.transform.kind == TransformKind::kIdentity))
        continue;
      Refuse("COLUMN_ALREADY_EXISTS", name.at, "A partition field is named '{}'", name.text);
    }
  }

  // Engines join the fields of all specs into one struct.
  void CheckNameHadNoOtherMeaning(const PartitionField& field, Position at) const {
    for (const iceberg::PartitionSpec& spec : table_.specs) {
      for (const PartitionField& old : spec.fields) {
        if (old.name != field.name || (old.source_id == field.source_id && old.transform == field.transform)) continue;
        Refuse("INVALID_TABLE_PROPERTY", at, "Another partition field was named '{}'; give a name with AS", old.name);
      }
    }
  }

  std::vector<PartitionField>::iterator FindPartitionField(const PartitionTerm& term) {
    if (term.transform == "identity") {
      const std::string name = Join(term.column, ".");
      const auto named =
          std::ranges::find_if(spec_.fields, [&](const auto& one) { return EqualsIgnoringCase(one.name, name); });
      if (named != spec_.fields.end()) return named;
    }
    const PartitionField wanted = PartitionFieldOf(term, schema_);
    return std::ranges::find_if(spec_.fields, [&](const PartitionField& one) {
      return one.source_id == wanted.source_id && one.transform == wanted.transform;
    });
  }

  static bool Widens(const iceberg::Type& from, const iceberg::Type& to) {
    using enum iceberg::TypeKind;
    if (from.kind == kDecimal) return to.kind == kDecimal && to.scale == from.scale && to.precision >= from.precision;
    return (from.kind == kInt && to.kind == kLong) || (from.kind == kFloat && to.kind == kDouble);
  }

  // A struct may gain fields. It cannot lose any, since a misspelt name would drop one's values.
  void Evolve(Field& field, iceberg::Type wanted, Position at) {
    iceberg::Type& type = field.type;
    if (DdlTypeOf(type) == DdlTypeOf(wanted)) return;
    if (Widens(type, wanted)) {
      type = std::move(wanted);
      return;
    }
    const auto is_kept = [&](const Field& inner) { return FindColumn(wanted.fields, inner.name).has_value(); };
    const bool keeps_key = type.kind != iceberg::TypeKind::kMap || !type.fields[0].type.IsNested() ||
                           (wanted.IsNested() && DdlTypeOf(type.fields[0].type) == DdlTypeOf(wanted.fields[0].type));
    if (type.kind != wanted.kind || !type.IsNested() || !keeps_key || !std::ranges::all_of(type.fields, is_kept)) {
      Refuse("TYPE_MISMATCH", at, "Cannot change '{}' from {} to {}", field.name, DdlTypeOf(type), DdlTypeOf(wanted));
    }
    for (Field& inner : wanted.fields) {
      if (const std::optional<size_t> index = FindColumn(type.fields, inner.name)) {
        Evolve(type.fields[*index], inner.type, at);
        inner = type.fields[*index];
      } else {
        Number(inner, last_);
      }
    }
    type.fields = std::move(wanted.fields);
  }

  const iceberg::TableMetadata& table_;
  const Position at_;
  iceberg::Schema schema_;
  iceberg::PartitionSpec spec_;
  FieldId last_;
};

// That could show a hidden column under the name of another, so it is only for those who may read the files.
bool ChangesNameMapping(const iceberg::Update& update) {
  const std::string name(iceberg::kNameMappingProperty);
  if (const auto* set = std::get_if<iceberg::SetProperties>(&update)) return set->values.contains(name);
  const auto* removal = std::get_if<iceberg::RemoveProperties>(&update);
  return removal != nullptr && std::ranges::count(removal->names, name) > 0;
}

// Without a database, the new name is in that of the old.
void Rename(const Context& context, const Name& from, Name to) {
  const catalog::TableName old_name = context.Get(from, catalog::Kind::kTable, {"s3tables:RenameTable"}).name;
  const Name whole = context.Qualified(from);
  while (to.parts.size() < 3) to.parts.insert(to.parts.begin(), whole.parts[2 - to.parts.size()]);
  const catalog::TableName new_name = context.TableOf(to);
  if (new_name.bucket != old_name.bucket) Refuse("NOT_SUPPORTED", to.at, "A table cannot move to another catalog");
  context.catalog.tables.Rename(context.caller, old_name, new_name, catalog::Kind::kTable);
}

}  // namespace

void Run(Context& context, const AlterTable& alter) {
  if (const auto* rename = std::get_if<RenameTable>(&alter.change)) return Rename(context, alter.name, rename->to);
  const catalog::TableRecord record = context.Admit(alter.name, catalog::Kind::kTable, Use::kAlter).record;
  catalog::HostedTable(context.catalog, record, context.caller).CommitInTurn([&](const iceberg::TableMetadata& table) {
    Updates updates = std::visit(Alteration(table, alter.name.at), alter.change);
    if (std::ranges::any_of(updates, ChangesNameMapping)) context.Find(alter.name, catalog::kLoadActions);
    return iceberg::Change{.updates = std::move(updates)};
  });
}

}  // namespace firn::sql::statements
