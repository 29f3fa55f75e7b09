#pragma once

#include "iceberg/model/schema.h"
#include "sql/queries/translate.h"

namespace firn::sql {

// A whole table as Firn's own queries see it, where no name that a user chose can get in the way. Its columns are the
// schema's, in order.
class StoredTable final : public Relations {
 public:
  explicit StoredTable(const iceberg::Schema& schema) : schema_(schema) {}

  static Source AsSource();
  static Expr ColumnOf(iceberg::FieldId id);

  // Of a SELECT from AsSource(), which has one read.
  Translated Translate(Select select, const QueryContext& context = {});

  Relation Resolve(const Name& name, const AsOf& as_of) override;

 private:
  const iceberg::Schema& schema_;
};

}  // namespace firn::sql
