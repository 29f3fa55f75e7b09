#pragma once

#include <optional>
#include <string>
#include <vector>

#include "iceberg/model/type.h"
#include "ingest/integrations/data_filter.h"
#include "ingest/postgres/session.h"

// The source's tables, as its catalog describes them.
namespace firn::ingest::postgres {

struct Column {
  std::string name;
  int32_t number = 0;
  uint32_t type_oid = 0;
  int32_t modifier = 0;
  bool is_key = false;
  std::string altered_by;  // The transaction that last changed its definition.
  // These two are not stored.
  iceberg::Type type;
  bool has_default = false;  // So rows from before it was added may have a value that no change told of.

  bool SameAs(const Column& other) const;
};

struct Table {
  uint32_t oid = 0;
  std::string schema;
  std::string name;
  std::string storage;     // Changes when PostgreSQL writes it anew.
  std::string partitions;  // Likewise, for a partitioned table. Empty for others.
  std::vector<Column> columns;

  // As Glue's table properties have it: without the schema if that is public.
  std::string SourceName() const { return schema == "public" ? name : schema + "." + name; }
  std::string Quoted() const { return QuoteName(schema) + "." + QuoteName(name); }
  // Otherwise its replica identity is the whole row, and rows can be equal.
  bool HasKey() const { return std::ranges::any_of(columns, &Column::is_key); }
};

struct Layout {
  std::vector<Table> tables;
  std::optional<std::string> refusal;  // Names the wanted tables that cannot be replicated, which are left out.

  // With `follows`, a table needs a replica identity.
  static Layout Describe(Session& session, const DataFilter& filter, bool follows);

  static Layout Parse(std::string_view text);
  std::string Print() const;

  std::vector<std::string> SourceNames() const;
  // Why a copy of this layout cannot just go on under the later one. Only new columns without defaults let it.
  std::optional<std::string> BreakIn(const Layout& later) const;
};

}  // namespace firn::ingest::postgres
