#include "sql/statements/planner.h"

#include "iceberg/ops/refs.h"
#include "sql/statements/columns.h"
#include "sql/statements/views.h"
#include "sql/types/forms.h"

namespace firn::sql::statements {
namespace {

using iceberg::SnapshotId;
using iceberg::TableMetadata;
using std::chrono::steady_clock;

constexpr int64_t kRowsPerBatch = 4096;

Millis TimeLeft(const Session& session) {
  constexpr Millis kLongest = std::chrono::years(1);
  return std::min(kLongest, std::chrono::ceil<Millis>(session.deadline - steady_clock::now()));
}

std::vector<iceberg::Field> HiddenFields(const TableMetadata& table) {
  const iceberg::Type number{iceberg::TypeKind::kLong};
  std::vector<iceberg::Field> fields = {{kTaskIndexColumn, std::string(kTaskName), number},
                                        {iceberg::kPositionColumn, std::string(kPositionName), number},
                                        {iceberg::kFilePathColumn, "$path", {iceberg::TypeKind::kString}}};
  if (table.format_version < 3) return fields;
  fields.push_back({iceberg::kRowIdColumn, std::string(kRowIdName), number});
  fields.push_back({iceberg::kLastUpdatedSequenceColumn, "$last_updated_sequence_number", number});
  return fields;
}

SnapshotId SnapshotOf(const TableMetadata& table, const AsOf& as_of) {
  if (const auto* micros = std::get_if<int64_t>(&as_of))
    return SnapshotAsOf(table, iceberg::FloorDivide(*micros, 1000));
  if (const auto* id = std::get_if<SnapshotId>(&as_of)) {
    if (table.FindSnapshot(*id) == nullptr) Fail(Code::kInvalid, "the table has no snapshot {}", *id);
    return *id;
  }
  const iceberg::SnapshotRef* ref = table.FindRef(std::get<std::string>(as_of));
  if (ref == nullptr) Fail(Code::kInvalid, "the table has no branch or tag {}", Excerpt(std::get<std::string>(as_of)));
  return ref->snapshot_id;
}

// A branch has the table's present schema. Anything else has the one that its snapshot was written with.
void Travel(Binding& binding, const AsOf& as_of) {
  TableMetadata& table = binding.metadata;
  binding.snapshot = SnapshotOf(table, as_of);
  const auto* ref = std::get_if<std::string>(&as_of);
  const iceberg::Snapshot* snapshot = table.FindSnapshot(*binding.snapshot);
  if (snapshot == nullptr || (ref != nullptr && !table.FindRef(*ref)->is_tag)) return;
  table.current_schema_id = snapshot->schema_id.value_or(table.current_schema_id);
}

class SystemRows final : public iceberg::BatchSource {
 public:
  SystemRows(const Job& job, const SystemTable& table, const TableRead& use)
      : job_(job),
        parts_(table.parts(use.filter)),
        rows_(table.schema, use.columns.empty() ? std::vector<size_t>{0} : use.columns) {}

  const iceberg::Schema& schema() const { return rows_.kept(); }

  iceberg::Batch Next() override {
    while (done_ < parts_.size() && rows_.size() < kRowsPerBatch) {
      job_.Check();
      parts_[done_++](rows_);
    }
    return rows_.size() > 0 ? rows_.Take() : nullptr;
  }

 private:
  const Job& job_;
  const std::vector<SystemTable::Part> parts_;
  Rows rows_;
  size_t done_ = 0;
};

}  // namespace

Planner::Planner(Context& context)
    : context_(context), job_(context.engine, context.session.stop, TimeLeft(context.session)) {}

const catalog::Pin& Planner::Hold(const Name& name, const catalog::TableRecord& record) {
  context_.report.mentions.push_back({name.at, record.name});
  const auto held = pins_.find(name.parts);
  if (held == pins_.end()) {
    return *newly_held_.emplace_back(&pins_.emplace(name.parts, context_.catalog.pins.Hold(record)).first->second);
  }
  // Rights on one table must not be used on another.
  if (held->second.table.id != record.id) Fail(Code::kConflict, "'{}' was replaced meanwhile", TextOf(name));
  return held->second;
}

const catalog::Pin& Planner::Target(const Name& name, std::optional<Use> use) {
  if (use) return Hold(context_.Qualified(name), context_.Admit(name, catalog::Kind::kTable, *use).record);
  return Hold(context_.Qualified(name), context_.Get(name, catalog::Kind::kTable, catalog::kCommitActions));
}

Relation Planner::Resolve(const Name& name, const AsOf& as_of) {
  if (name.parts[1] == kInformationSchema) return BindSystem(InformationTable(context_, name), name, as_of);
  if (const size_t dollar = name.parts[2].find('$'); dollar != std::string::npos) {
    Name plain = name;
    plain.parts[2].resize(dollar);
    const std::optional<catalog::TableRecord> record = context_.Find(plain, catalog::kLoadActions);
    if (!record || record->kind == catalog::Kind::kView) context_.RefuseAsAbsent(name, catalog::Kind::kTable);
    return BindSystem(MetadataTable(context_, Hold(plain, *record), name.parts[2].substr(dollar + 1)), name, as_of);
  }
  const Admission admission = context_.Admit(name, std::nullopt, Use::kSelect);
  if (admission.record.kind == catalog::Kind::kTable) return BindTable(admission, name, as_of);
  if (as_of.index() > 0) Refuse("NOT_SUPPORTED", name.at, "'{}' is a view, and has no earlier versions", TextOf(name));
  views_.insert(name.parts);
  context_.report.is_plain = false;
  return LoadView(context_, name);
}

Relation Planner::BindSystem(std::optional<SystemTable> table, const Name& name, const AsOf& as_of) {
  if (!table) Refuse("TABLE_NOT_FOUND", name.at, "Table '{}' does not exist", TextOf(name));
  if (as_of.index() > 0) Refuse("NOT_SUPPORTED", name.at, "'{}' has no earlier versions", TextOf(name));
  context_.report.is_plain = false;
  const std::vector<iceberg::Field> fields = table->schema.fields;
  Relation relation = Bind({fields, std::move(table)}, fields.size());
  for (RelationColumn& column : relation.columns) {
    if (column.type.Is(TypeKind::kTimestampTz)) column.type.precision = 3;  // Iceberg's own times are milliseconds.
  }
  return relation;
}

Relation Planner::BindTable(const Admission& admission, const Name& name, const AsOf& as_of) {
  const catalog::Pin& pin = Hold(name, admission.record);
  Binding binding{.pin = &pin, .metadata = pin.version->metadata};
  try {
    if (as_of.index() > 0) Travel(binding, as_of);
  } catch (const Error& error) {
    Refuse("INVALID_ARGUMENTS", name.at, "{}: {}", TextOf(name), error.what());
  }
  if (admission.cells || !admission.reads_files) {
    context_.report.is_plain = false;
    return BindVisible(std::move(binding), admission, name);
  }
  binding.fields = binding.metadata.CurrentSchema().fields;
  const size_t visible = binding.fields.size();
  std::ranges::move(HiddenFields(binding.metadata), std::back_inserter(binding.fields));
  return Bind(std::move(binding), visible);
}

// A column that SQL has no type for gets a stand-in, and is refused only if it is used.
Relation Planner::Bind(Binding binding, size_t visible) {
  Relation relation{.handle = bindings_.size()};
  for (const iceberg::Field& field : binding.fields) {
    const bool hidden = relation.columns.size() >= visible;
    const std::optional<Type> type = FromIceberg(field.type);
    relation.columns.push_back(
        {AsciiLower(field.name), type.value_or(Type()), hidden || !type ? std::nullopt : std::optional(field), hidden});
  }
  bindings_.push_back(std::move(binding));
  return relation;
}

QueryContext Planner::Given() {
  return {.catalog = context_.CatalogName(),
          .database = context_.DatabaseName(),
          .user = context_.caller.arn,
          .now = context_.now,
          .parameters = context_.parameters,
          .evaluate = [this](const std::string& select) { return job_.Evaluate(select); }};
}

Translated Planner::Translate(const Query& query, const iceberg::Schema* stored_as) {
  QueryContext given = Given();
  if (stored_as != nullptr) {
    given.target_types.emplace();
    for (const iceberg::Field& field : stored_as->fields) given.target_types->push_back(TypeOf(field, query.at));
  }
  newly_held_.clear();
  Translated translated = sql::Translate(query, *this, given);
  if (context_.catalog.pins.Align(newly_held_)) translated = sql::Translate(query, *this, given);
  for (const TableRead& use : translated.reads) {
    for (const size_t column : use.columns) TypeOf(bindings_.at(use.handle).fields.at(column), use.name.at);
  }
  return translated;
}

Plan Planner::Prepare(const Query& query, const iceberg::Schema* stored_as) {
  const auto began = steady_clock::now();
  Plan plan{Translate(query, stored_as)};
  for (const TableRead& use : plan.query.reads) {
    const Binding& table = bindings_.at(use.handle);
    plan.reads.push_back(table.cells ? PrepareVisible(use, table) : Read{table});
    if (table.system || table.cells || context_.session.rehearses) continue;
    plan.reads.back().files = job_.Plan(table.pin->table, table.metadata, {table.snapshot, use.filter});
  }
  context_.report.planning_time += std::chrono::round<Millis>(steady_clock::now() - began);
  return plan;
}

std::string Planner::Select(const TableRead& use, const Read& read) {
  const Binding& table = read.table;
  if (table.system) {
    SystemRows rows(job_, *table.system, use);
    return job_.Select(rows.schema(), rows);
  }
  if (table.cells) return SelectVisible(use, read);
  iceberg::Schema projection;
  for (const size_t column : use.columns) projection.fields.push_back(table.fields[column]);
  return job_.Scan(table.pin->table, table.metadata, projection, read.files.tasks, use.filter);
}

std::unique_ptr<iceberg::BatchSource> Planner::Run(const Plan& plan, const iceberg::Schema* schema) {
  std::vector<std::string> selects;
  selects.reserve(plan.reads.size());
  for (size_t i = 0; i < plan.reads.size(); ++i) selects.push_back(Select(plan.query.reads[i], plan.reads[i]));
  context_.report.bytes_scanned += job_.bytes_scanned() - withheld_bytes_;
  if (const std::optional<int64_t> limit = context_.session.max_bytes_scanned; limit && job_.bytes_scanned() > *limit) {
    Refuse("EXCEEDED_SCAN_LIMIT", {},
           "the query would scan {} bytes, and its workgroup's BytesScannedCutoffPerQuery is {}",
           context_.filtered ? "more" : std::to_string(job_.bytes_scanned()), *limit);
  }
  const std::string text = plan.query.Text(selects);
  return schema != nullptr ? job_.Run(text, *schema) : job_.Run(text);
}

std::vector<std::string> Planner::TableIds() const {
  std::vector<std::string> ids;
  ids.reserve(pins_.size());
  for (const auto& [name, pin] : pins_) ids.push_back(pin.table.id.value);
  return ids;
}

}  // namespace firn::sql::statements
