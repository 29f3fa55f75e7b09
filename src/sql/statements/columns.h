#pragma once

#include <string>
#include <vector>

#include "iceberg/model/partition_spec.h"
#include "sql/queries/translate.h"
#include "sql/syntax/statement.h"

// Between SQL's words for columns and partitions, and Iceberg's.
namespace firn::sql::statements {

// Refuses a column whose type SQL does not have.
Type TypeOf(const iceberg::Field& field, Position at);

// The index of the field with that name, in any case.
std::optional<size_t> FindColumn(const std::vector<iceberg::Field>& fields, std::string_view name);
size_t GetColumn(const std::vector<iceberg::Field>& fields, const Identifier& name);
// All the fields if there are no names. Refuses a name that comes twice.
std::vector<size_t> GetColumns(const std::vector<iceberg::Field>& fields, const std::vector<Identifier>& names);

// Gives the field, and those within it, the ids after `last`.
void Number(iceberg::Field& field, iceberg::FieldId& last);
// Without ids.
iceberg::Field FieldOf(const ColumnDefinition& column);
// Numbers the field and appends it. Refuses a name that is taken.
void AppendColumn(std::vector<iceberg::Field>& fields, iceberg::Field field, iceberg::FieldId& last, Position at);
// Numbered, from such as "id bigint, tags array(varchar)".
iceberg::Schema ParseSchema(std::string_view columns);

// The columns of a new table or view, under `names` if there are any. Refuses those without a name, and duplicates.
std::vector<OutputColumn> NamedColumns(std::vector<OutputColumn> columns, const std::vector<Identifier>& names,
                                       Position at);

// Without an id, and under Iceberg's usual name.
iceberg::PartitionField PartitionFieldOf(const PartitionTerm& term, const iceberg::Schema& schema);
// Refuses a field that the spec has, or whose name is taken.
void AppendPartitionField(iceberg::PartitionSpec& spec, iceberg::PartitionField field, const iceberg::Schema& schema,
                          Position at);

// As DDL spells them.
std::string QuoteForDdl(std::string_view name);  // Only where it is needed.
std::string DdlTypeOf(const iceberg::Type& type);
// Such as "address.city".
std::string DottedName(const iceberg::Schema& schema, iceberg::FieldId id);

}  // namespace firn::sql::statements
