#include "catalog/storage/table_files.h"
#include "sql/statements/columns.h"
#include "sql/statements/system_table.h"
#include "sql/statements/views.h"
#include "sql/types/forms.h"

// The columns are Athena's. What the caller may not read is left out.
namespace firn::sql::statements {
namespace {

using catalog::Kind;
using catalog::TableRecord;
using iceberg::FieldId;
using Parts = std::vector<SystemTable::Part>;

// In all these tables.
constexpr FieldId kSchemaColumn{2};
constexpr FieldId kTableColumn{3};

bool MayPass(const iceberg::Expression& filter, const std::string& database, const std::string* table) {
  return MightMatch(filter, [&](FieldId id) {
    if (id == kSchemaColumn) return iceberg::ColumnRange::Exactly(database);
    return id == kTableColumn && table != nullptr ? iceberg::ColumnRange::Exactly(*table) : iceberg::ColumnRange();
  });
}

// One that is dropped meanwhile, forbidden or damaged must not hide all the others.
void UnlessUnreadable(const std::function<void()>& read) {
  try {
    read();
  } catch (const Error& error) {
    constexpr std::array kGone = {Code::kNoSuchNamespace, Code::kNoSuchTable, Code::kNoSuchView};
    if (std::ranges::count(kGone, error.code()) == 0 && !catalog::IsUnreadableFile(error)) throw;
  }
}

class Lister {
 public:
  using Writer = void (Lister::*)(const TableRecord&, Rows&) const;

  Lister(const Context& context, const Name& name)
      : context_(&context), catalog_(name.parts[0]), bucket_(context.TableOf(name).bucket) {}

  void Schemata(Rows& rows) const {
    rows.Add({catalog_, kInformationSchema});
    for (const std::string& database : context_->ListDatabases(bucket_)) rows.Add({catalog_, database});
  }

  Parts ForEach(const iceberg::Expression& filter, std::optional<Kind> kind, Writer write) const {
    Parts parts;
    for (const std::string& database : context_->ListDatabases(bucket_)) {
      if (!MayPass(filter, database, nullptr)) continue;
      parts.emplace_back([self = *this, filter, kind, write, database](Rows& rows) {
        std::vector<TableRecord> records;
        UnlessUnreadable([&] { records = self.Probing().List(self.bucket_, database, kind); });
        for (const TableRecord& record : records) {
          self.context_->CheckGoesOn();
          if (MayPass(filter, database, &record.name.name)) UnlessUnreadable([&] { (self.*write)(record, rows); });
        }
      });
    }
    return parts;
  }

  void Table(const TableRecord& record, Rows& rows) const {
    rows.Add({catalog_, record.name.space, record.name.name, record.kind == Kind::kView ? "VIEW" : "BASE TABLE"});
  }

  void View(const TableRecord& record, Rows& rows) const {
    rows.Add({catalog_, record.name.space, record.name.name, Load(record).view.value().text});
  }

  void Columns(const TableRecord& record, Rows& rows) const {
    int64_t place = 0;
    const auto add = [&](const std::string& name, const std::string& type, const iceberg::Field& field) {
      rows.Add({catalog_,
                record.name.space,
                record.name.name,
                AsciiLower(name),
                ++place,
                field.write_default,
                field.required ? "NO" : "YES",
                type,
                field.doc,
                {}});
    };
    if (record.kind == Kind::kView) {
      for (const RelationColumn& column : Load(record).columns) add(column.name, column.type.Name(), {});
    } else {
      catalog::Catalog& catalog = context_->catalog;
      const Admission admission =
          Admit(catalog.context, catalog.finder, Probing().caller, record.name, Kind::kTable, Use::kDescribe);
      const auto version = catalog.versions.Current(admission.record);
      for (const iceberg::Field& field : version->metadata.CurrentSchema().fields) {
        if (!admission.Shows(field.id)) continue;
        const std::optional<Type> type = FromIceberg(field.type);
        add(field.name, type ? type->Name() : DdlTypeOf(field.type), field);
      }
    }
  }

 private:
  // What a listing leaves out is no denial for the audit log.
  Context Probing() const {
    Context probing = *context_;
    probing.caller.trail = nullptr;
    return probing;
  }

  Relation Load(const TableRecord& view) const {
    return LoadView(Probing(), {{catalog_, view.name.space, view.name.name}});
  }

  const Context* context_;
  std::string catalog_;
  catalog::BucketName bucket_;
};

}  // namespace

std::optional<SystemTable> InformationTable(const Context& context, const Name& name) {
  const Lister lister(context, name);
  const auto of_each = [&](std::optional<Kind> kind, Lister::Writer write, std::string_view columns) {
    return SystemTable{
        ParseSchema(fmt::format("table_catalog varchar, table_schema varchar, table_name varchar, {}", columns)),
        [=](const iceberg::Expression& filter) { return lister.ForEach(filter, kind, write); }};
  };
  const std::string& table = name.parts[2];
  if (table == "tables") return of_each(std::nullopt, &Lister::Table, "table_type varchar");
  if (table == "views") return of_each(Kind::kView, &Lister::View, "view_definition varchar");
  if (table == "columns") {
    return of_each(std::nullopt, &Lister::Columns,
                   "column_name varchar, ordinal_position bigint, column_default varchar, is_nullable varchar,"
                   " data_type varchar, comment varchar, extra_info varchar");
  }
  if (table != "schemata") return std::nullopt;
  return SystemTable{ParseSchema("catalog_name varchar, schema_name varchar"),
                     [=](const auto&) { return Parts{std::bind_front(&Lister::Schemata, lister)}; }};
}

}  // namespace firn::sql::statements
