#include "ingest/files/formats.h"

#include <set>

namespace firn::ingest {
namespace {

Format FormatOf(const InputFile& file, const LoadOptions& options) {
  if (options.format) return *options.format;
  if (file.is_parquet()) return Format::kParquet;
  std::string name = AsciiLower(file.name());
  if (name.ends_with(".gz")) name.resize(name.size() - 3);
  if (name.ends_with(".parquet")) return Format::kParquet;
  if (name.ends_with(".jsonl") || name.ends_with(".ndjson") || name.ends_with(".json")) return Format::kJsonLines;
  if (name.ends_with(".tsv") || name.ends_with(".tab")) return Format::kTsv;
  const Block start = TextBlocks(file, options.encoding).Peek();
  const std::string_view text = Trim(start.text);
  const bool is_json =
      text.starts_with("{\"") || (!name.ends_with(".csv") && (text.starts_with('{') || text.starts_with("[{")));
  return is_json ? Format::kJsonLines : Format::kCsv;
}

void RefuseIdleOptions(const std::set<Format>& formats, const LoadOptions& options) {
  const auto refuse = [](bool given, std::string_view flag, std::string_view kinds) {
    if (given) Fail(Code::kInvalid, "{} applies only to {}, and no file is that", flag, kinds);
  };
  if (formats.contains(Format::kCsv) || formats.contains(Format::kTsv)) return;
  refuse(options.delimiter.has_value(), "--delimiter", "CSV or TSV");
  refuse(!options.quotes, "--no-quotes", "CSV or TSV");
  refuse(options.header_line.has_value(), "--header", "CSV or TSV");
  refuse(options.totals != TotalsRow::kRefuse, "--totals", "CSV or TSV");
  if (formats.contains(Format::kJsonLines)) return;
  refuse(!options.encoding.empty(), "--encoding", "text");
  refuse(!options.nulls.empty(), "--null", "text");
}

}  // namespace

std::vector<std::unique_ptr<FileReader>> OpenReaders(const std::vector<InputFile>& files, const LoadOptions& options) {
  std::vector<std::unique_ptr<FileReader>> readers;
  std::set<Format> formats;
  for (const InputFile& file : files) {
    try {
      const Format format = FormatOf(file, options);
      formats.insert(format);
      if (format == Format::kParquet) {
        readers.push_back(OpenParquet(file, options));
      } else if (format == Format::kJsonLines) {
        readers.push_back(OpenJsonLines(file, options));
      } else {
        readers.push_back(OpenCsv(file, format == Format::kTsv, options));
      }
    } catch (const Error& error) {
      throw error.Within(file.name());
    }
  }
  RefuseIdleOptions(formats, options);
  return readers;
}

}  // namespace firn::ingest
