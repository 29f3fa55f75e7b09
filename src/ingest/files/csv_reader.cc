#include "ingest/files/block_passes.h"
#include "ingest/files/column_builder.h"
#include "ingest/files/csv_layout.h"
#include "ingest/files/file_reader.h"

namespace firn::ingest {
namespace {

class CsvReader final : public FileReader {
 public:
  CsvReader(InputFile file, bool tabs_expected, const LoadOptions& options)
      : file_(std::move(file)), options_(options) {
    TextBlocks text(file_, options_.encoding);
    layout_ = FindLayout(text, options_, tabs_expected);
    if (layout_.names.size() > kMaxColumns) Fail(Code::kTooLarge, "the file has over {} columns", kMaxColumns);
  }

  SurveyedFile Survey(bool whole, const iceberg::Type* row, const SurveyProgress& progress) const override {
    SurveyedFile survey{file_.name()};
    std::vector<Shape>& columns = survey.rows.members;
    const bool by_position = row != nullptr && options_.header_line == LoadOptions::kNoHeader;
    for (const std::string& name : layout_.names) {
      columns.push_back({by_position && columns.size() < row->fields.size() ? row->fields[columns.size()].name : name});
    }
    const auto observe = [&](const Block& block) {
      for (CsvRows rows(block, layout_.dialect); NextDataRow(rows);) {
        for (size_t i = 0; i < std::min(columns.size(), rows.cells().size()); ++i) {
          Observe(columns[i], rows.cells()[i].text, Literal::kCell, {block, rows.cells()[i].offset}, options_);
        }
      }
    };
    TextBlocks text(file_, options_.encoding);
    text.SkipToLine(layout_.first_data_line);
    SurveyBlocks(text, Cut(), whole, survey, observe, progress);
    SettleSpellings(survey.rows, layout_.dialect.delimiter, options_);
    return survey;
  }

  std::vector<std::string> Read(const Binding& binding, const iceberg::Field& row,
                                const BatchSink& sink) const override {
    TextBlocks text(file_, options_.encoding);
    text.SkipToLine(layout_.first_data_line);
    const auto convert = [&](const Block& block) { return Convert(block, binding, row); };
    ConvertBlocks(text, Cut(), BlockBytesFor(binding.absent.size()), convert, sink);
    std::vector<std::string> notes = EncodingNotes(text);
    if (layout_.title_lines > 0) {
      notes.push_back(fmt::format("line {} was taken as the header, and what is above it left out (see --header)",
                                  layout_.title_lines + 1));
    }
    return notes;
  }

 private:
  TextBlocks::Cut Cut() const {
    return [this](std::string_view text) { return WholeRowsLength(text, layout_.dialect); };
  }

  bool NextDataRow(CsvRows& rows) const {
    if (!rows.Next()) return false;
    const std::vector<Cell>& cells = rows.cells();
    if (options_.totals != TotalsRow::kKeep && rows.IsLast() && cells.size() > 1 && IsTotalsLabel(cells[0].text)) {
      if (options_.totals == TotalsRow::kSkip) return false;
      Fail(Code::kInvalid, "line {} starts with {}, so it may be a row of totals; pass --totals skip or --totals keep",
           rows.line(), Quoted(cells[0].text));
    }
    bool fits = cells.size() >= layout_.required_cells;
    for (size_t i = layout_.names.size(); i < cells.size(); ++i) fits = fits && Trim(cells[i].text).empty();
    if (!fits) {
      Fail(Code::kMalformed, "line {}: the row has {} of {} columns, taking {} as the delimiter (see --delimiter)",
           rows.line(), cells.size(), layout_.names.size(), Quoted({&layout_.dialect.delimiter, 1}));
    }
    return true;
  }

  void Append(const Cell& cell, const Binding& column, ColumnBuilder& rows) const {
    const bool is_null = cell.text.empty() ? !cell.quoted || layout_.quotes_all : MeansNull(cell.text, options_);
    if (column.IsStored()) {
      ColumnBuilder& values = rows.child(column.field);
      is_null ? values.AppendNull() : values.AppendText(cell.text, column.spelling);
    } else if (std::string scratch;
               column.field == Binding::kMustBeBlank && !is_null && !Tidy(cell.text, scratch).empty()) {
      Fail(kMisfit, "{} is in a column without a name", Quoted(cell.text));
    }
  }

  iceberg::Batch Convert(const Block& block, const Binding& binding, const iceberg::Field& row) const {
    ColumnBuilder builder(row);
    for (CsvRows rows(block, layout_.dialect); NextDataRow(rows);) {
      const std::vector<Cell>& cells = rows.cells();
      const Cell missing{.offset = cells.back().offset};
      for (size_t i = 0; const Binding& column : binding.children) {
        const Cell& cell = i < cells.size() ? cells[i] : missing;
        ++i;
        try {
          Append(cell, column, builder);
        } catch (const Error& error) {
          throw error.Within(fmt::format("line {}, column {} ({})", block.LineAt(cell.offset), i, Quoted(column.name)));
        }
      }
      for (const size_t field : binding.absent) builder.child(field).AppendDefault();
      builder.EndNested();
    }
    return builder.FinishBatch();
  }

  const InputFile file_;
  const LoadOptions& options_;
  CsvLayout layout_;
};

}  // namespace

std::unique_ptr<FileReader> OpenCsv(const InputFile& file, bool tabs_expected, const LoadOptions& options) {
  return std::make_unique<CsvReader>(file, tabs_expected, options);
}

}  // namespace firn::ingest
