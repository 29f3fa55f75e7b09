#include "sql/statements/draft.h"

#include <arrow/array/data.h>
#include <arrow/record_batch.h>

#include "iceberg/data/arrow_types.h"
#include "iceberg/data/read/constants.h"
#include "iceberg/ops/commit.h"
#include "platform/base/log.h"

namespace firn::sql::statements {
namespace {

iceberg::Column WriteDefault(iceberg::Field field, int64_t rows) {
  field.initial_default = field.write_default;
  return RepeatDefault(field, rows);
}

}  // namespace

Sources InOrder(size_t count) {
  Sources sources;
  while (sources.size() < count) sources.emplace_back(static_cast<int>(sources.size()));
  return sources;
}

Draft::Draft(Context& context, iceberg::TableHandle& table, const iceberg::TableMetadata& metadata,
             bool with_row_lineage)
    : context_(context),
      table_(table),
      metadata_(metadata),
      options_{.with_row_lineage = with_row_lineage},
      schema_(SchemaToWrite(metadata, options_)) {
  if (!context.session.execution_id.empty()) edit_.summary["firn.query-id"] = context.session.execution_id;
}

Draft::~Draft() {
  if (keeps_files_) return;
  for (const iceberg::DataFile& file : edit_.added) {
    try {
      table_.files().Discard(file.path);
    } catch (const Error& error) {
      Log(LogLevel::kWarning, "an unused file remains").With("cause", error.what());
    }
  }
}

void Draft::Write(const iceberg::Batch& result, const Sources& sources) {
  context_.CheckGoesOn();
  const int64_t rows = result->num_rows();
  if (rows == 0) return;
  arrow::ArrayDataVector columns;
  for (const iceberg::Field& field : schema_.fields) {
    const std::optional<int> source = columns.size() < sources.size() ? sources[columns.size()] : std::nullopt;
    columns.push_back(source ? result->column_data(*source) : WriteDefault(field, rows));
    if (!field.required || columns.back()->GetNullCount() == 0) continue;
    Refuse("CONSTRAINT_VIOLATION", {}, "NULL value not allowed for NOT NULL column: {}", field.name);
  }
  if (!writer_) writer_.emplace(table_.files(), metadata_, options_);
  writer_->Write(arrow::RecordBatch::Make(iceberg::ToArrow(schema_), rows, std::move(columns)));
}

int64_t Draft::WriteAll(iceberg::BatchSource& result, const Sources& sources) {
  int64_t rows = 0;
  while (const iceberg::Batch batch = result.Next()) {
    Write(batch, sources);
    rows += batch->num_rows();
  }
  return rows;
}

bool Draft::Commit() {
  if (writer_) std::ranges::move(writer_->Finish(), std::back_inserter(edit_.added));
  if (edit_.added.empty() && edit_.removed.empty()) return false;
  context_.CheckGoesOn();
  keeps_files_ = true;
  try {
    CommitEdit(table_, edit_, context_.catalog.context.clock);
  } catch (const Error& error) {
    keeps_files_ = error.code() == Code::kOutcomeUnknown;
    throw;
  }
  for (const iceberg::DataFile& file : edit_.added) {
    if (file.content == iceberg::Content::kData) context_.report.files_written.push_back(file.path);
  }
  return true;
}

}  // namespace firn::sql::statements
