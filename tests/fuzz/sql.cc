#include "fuzz/sql.h"

#include "sql/queries/translate.h"
#include "sql/syntax/parser.h"
#include "sql/types/forms.h"

namespace firn::fuzz {
namespace {

class OneTable final : public sql::Relations {
 public:
  sql::Relation Resolve(const sql::Name& name, const sql::AsOf& /*as_of*/) override {
    if (name.parts.back() == "v") return {.view = sql::ViewDefinition{"SELECT * FROM t WHERE a > 0", "c", "d"}};
    sql::Relation table;
    for (const char* stored : {"long", "string", "timestamptz", "double", "decimal(9, 2)", "date", "boolean"}) {
      const auto index = static_cast<int>(table.columns.size());
      const iceberg::Field field{iceberg::FieldId(index + 1), std::string(1, static_cast<char>('a' + index)),
                                 iceberg::Type::Parse(stored)};
      table.columns.push_back({field.name, sql::FromIceberg(field.type).value(), field});
    }
    return table;
  }
};

}  // namespace

bool Sql(std::string_view bytes) {
  sql::FindStatementEnd(bytes);
  try {
    const sql::Statement statement = sql::ParseStatement(bytes);
    if (const auto* query = std::get_if<sql::Query>(&statement.body)) {
      OneTable tables;
      const sql::Translated result =
          Translate(*query, tables, {.catalog = "c", .database = "d", .parameters = {sql::ParseExpression("1")}});
      result.Text(std::vector<std::string>(result.reads.size(), "SELECT 1"));
    }
    return true;
  } catch (const Error& error) {
    if (error.code() != Code::kInvalid) throw;
    return false;
  }
}

}  // namespace firn::fuzz
