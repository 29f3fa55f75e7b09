#include "ingest/files/load.h"

#include <arrow/record_batch.h>

#include "iceberg/data/table_writer.h"
#include "iceberg/ops/commit.h"
#include "ingest/files/formats.h"

namespace firn::ingest {
namespace {

using iceberg::TableHandle;
using iceberg::TableMetadata;

iceberg::Field RowOf(const iceberg::Schema& schema) {
  return {.type = {.kind = iceberg::TypeKind::kStruct, .fields = schema.fields}, .required = true};
}

// Rows that need no sorting only wait for their row group to fill. At 32 MiB that is large enough for any reader, and
// memory stops growing after a million rows or so.
iceberg::WriteOptions WriteOptionsFor(const TableMetadata& table) {
  const bool streams = table.DefaultSpec().fields.empty() && table.DefaultSortOrder().fields.empty();
  if (!streams || table.properties.contains("write.parquet.row-group-size-bytes")) return {};
  return {.memory_bytes = 64 << 20};
}

// How the files become rows of the table.
struct Plan {
  iceberg::TableDefinition definition;  // Only its schema, for a table that exists.
  std::vector<Binding> bindings;
  std::vector<std::string> notes;

  bool SameAs(const Plan& other) const {
    return definition.schema.SameAs(other.definition.schema) && bindings == other.bindings;
  }
};

// Plans from the start of each file, and checks each value against the plan while writing. Only if one does not fit
// does it survey all rows, and write again.
class Load {
 public:
  Load(const LoadRequest& request, const Clock& clock)
      : request_(request), clock_(clock), readers_(OpenReaders(request.files, request.options)) {}

  LoadReport Into(TableHandle& table) {
    const TableMetadata metadata = table.Load();
    existing_ = metadata.CurrentSchema();
    return Run([&](const Plan& plan) { return Write(plan, table, metadata); });
  }

  LoadReport IntoNew(const StageTable& stage) {
    return Run([&](const Plan& plan) {
      const std::unique_ptr<TableHandle> table = stage(plan.definition);
      LoadReport report = Write(plan, *table, table->Load());
      if (!report.snapshot) table->Commit({});
      return report;
    });
  }

 private:
  LoadReport Run(const std::function<LoadReport(const Plan&)>& write) {
    std::optional<Plan> guess;
    try {
      guess = MakePlan(false);
      return write(*guess);
    } catch (const Error& error) {
      if (error.code() != kMisfit || surveyed_all_) throw;
      const Plan plan = MakePlan(true);
      if (guess && plan.SameAs(*guess)) throw;
      return write(plan);
    }
  }

  void ForEachFile(const std::function<void(size_t, const std::string&)>& work) const {
    for (size_t i = 0; i < readers_.size(); ++i) {
      const std::string& name = request_.files[i].name();
      try {
        work(i, name);
      } catch (const Error& error) {
        throw error.Within(name);
      }
    }
  }

  Plan MakePlan(bool whole) {
    const std::optional<iceberg::Field> known = existing_ ? std::optional(RowOf(*existing_)) : std::nullopt;
    std::vector<SurveyedFile> files;
    ForEachFile([&](size_t i, const std::string& name) {
      const auto progress = [&](double fraction) { request_.on_progress({name, true, fraction}); };
      files.push_back(readers_[i]->Survey(whole, known ? &known->type : nullptr, progress));
    });
    surveyed_all_ = std::ranges::all_of(files, &SurveyedFile::complete);
    Plan plan{existing_ ? iceberg::TableDefinition{*existing_} : InferTable(files, request_.options)};
    const iceberg::Field row = RowOf(plan.definition.schema);
    ForEachFile([&](size_t i, const std::string& name) {
      plan.bindings.push_back(Bind(files[i], row.type, request_.options));
      for (const std::string& note : files[i].notes) plan.notes.push_back(fmt::format("{}: {}", name, note));
    });
    return plan;
  }

  LoadReport Write(const Plan& plan, TableHandle& table, const TableMetadata& metadata) const {
    LoadReport report{.schema = metadata.CurrentSchema(), .notes = plan.notes};
    const iceberg::Field row = RowOf(report.schema);
    iceberg::TableWriter writer(table.files(), metadata, WriteOptionsFor(metadata));
    ForEachFile([&](size_t i, const std::string& name) {
      const auto sink = [&](const iceberg::Batch& batch, double fraction) {
        if (batch->num_rows() > 0) writer.Write(batch);
        report.rows += batch->num_rows();
        request_.on_progress({name, false, fraction, report.rows});
      };
      for (const std::string& note : readers_[i]->Read(plan.bindings[i], row, sink)) {
        report.notes.push_back(fmt::format("{}: {}", name, note));
      }
    });
    const iceberg::Edit edit{.added = writer.Finish()};
    report.data_files = std::ssize(edit.added);
    for (const iceberg::DataFile& file : edit.added) report.data_bytes += file.size_bytes;
    if (!edit.added.empty()) report.snapshot = Commit(table, edit);
    return report;
  }

  iceberg::SnapshotId Commit(TableHandle& table, const iceberg::Edit& edit) const {
    try {
      return iceberg::CommitEdit(table, edit, clock_).id;
    } catch (const Error& error) {
      if (error.code() == Code::kOutcomeUnknown) {
        throw error.Within("the rows may or may not have been committed, so look before loading them again");
      }
      try {
        for (const iceberg::DataFile& file : edit.added) table.files().Discard(file.path);
      } catch (const Error& also) {
        Fail(error.code(), "{}; unused data files remain: {}", error.what(), also.what());
      }
      throw;
    }
  }

  const LoadRequest& request_;
  const Clock& clock_;
  const std::vector<std::unique_ptr<FileReader>> readers_;
  std::optional<iceberg::Schema> existing_;
  bool surveyed_all_ = false;
};

}  // namespace

LoadReport LoadIntoTable(const LoadRequest& request, TableHandle& table, const Clock& clock) {
  if (!request.options.types.empty()) Fail(Code::kInvalid, "--type applies only to a new table, and this one exists");
  return Load(request, clock).Into(table);
}

LoadReport LoadIntoNewTable(const LoadRequest& request, const StageTable& stage, const Clock& clock) {
  return Load(request, clock).IntoNew(stage);
}

}  // namespace firn::ingest
