#include "client/import.h"

#include "app/config.h"
#include "cli/tables/commands.h"
#include "cli/tables/common.h"
#include "client/s3_files.h"
#include "platform/base/json_writer.h"

namespace firn::cli {
namespace {

struct Request {
  client::ImportRequest import;
  std::optional<std::string> source_endpoint;
  bool json;
};

// Either side may hold "=", as partition folders do. One before something that starts like a location is the best
// guess.
std::pair<std::string, std::string> ReadMapping(const std::string& text) {
  size_t split = std::string::npos;
  for (const std::string_view start : {"=/", "=./", "=../", "=s3://", "=s3a://", "=file:"}) {
    split = std::min(split, text.find(start));
  }
  if (split == std::string::npos) split = text.find('=');
  if (split == std::string::npos || split == 0 || split + 1 == text.size()) {
    Fail(Code::kInvalid, "--map takes OLD=NEW, not \"{}\"", text);
  }
  return {text.substr(0, split), text.substr(split + 1)};
}

Request Read(const Arguments& arguments) {
  Request request{{arguments.Get("METADATA_FILE"), client::TablePath::Parse(arguments.Get("TABLE"))},
                  arguments.Find("source-endpoint"),
                  arguments.Has("json")};
  for (const std::string& mapping : arguments.All("map")) request.import.mappings.push_back(ReadMapping(mapping));
  return request;
}

client::ImportResult Run(const Request& request) {
  const StringMap environment = app::ProcessEnvironment();
  client::Session session(environment);
  const client::Endpoint source(request.source_endpoint
                                    ? client::ReadSourceSettings(*request.source_endpoint, environment)
                                    : client::ReadSettings(environment));
  client::S3Files source_files(source);
  Progress progress;
  client::ImportRequest import = request.import;
  import.on_checked = ReportTo(progress, "Checked");
  import.on_copied = ReportTo(progress, "Copied");
  return client::Import(session, source_files, import, SystemClock());
}

std::string AsJson(const std::string& table, const client::ImportResult& result) {
  JsonWriter out;
  out.BeginObject().Member("table", table).Member("metadata_location", result.metadata_location);
  out.Member("snapshots", result.table.snapshots.size()).Member("files", result.content_files);
  out.Member("bytes", result.content_bytes).Member("corrected_sizes", result.corrected_sizes);
  out.Member("snapshots_left_out", result.left_out).Member("warnings", result.warnings);
  return out.EndObject().TakeText() + "\n";
}

std::string AsText(const std::string& table, const client::ImportResult& result) {
  std::string text =
      fmt::format("Imported {}: {}, with {} in {}.\n", table, Count(std::ssize(result.table.snapshots), "snapshot"),
                  Count(result.content_bytes, "byte"), Count(result.content_files, "file"));
  if (result.corrected_sizes == 0) return text;
  return text + fmt::format("Corrected the recorded size of {}.\n", Count(result.corrected_sizes, "file"));
}

int Import(const Request& request) {
  const client::ImportResult result = Run(request);
  for (const std::string& warning : result.warnings) Complain("warning: " + warning);
  const std::string table = request.import.table.ToString();
  Print(request.json ? AsJson(table, result) : AsText(table, result));
  return kSucceeded;
}

}  // namespace

Command ImportCommand() {
  using enum Option::Kind;
  return {"import",
          "Copy in an Iceberg table, with its history",
          "The source is only read, and the copy does not need it. A table that has been moved is found beside its "
          "metadata file; files outside the table's location need --map. With --source-endpoint, the key is "
          "FIRN_SOURCE_ACCESS_KEY_ID and FIRN_SOURCE_SECRET_ACCESS_KEY, and the region FIRN_SOURCE_REGION.\n\n"
          "Example: firn import orders/metadata/v7.metadata.json lake.shop.orders",
          {{kPositional, "METADATA_FILE", "The table's current *.metadata.json: a path or an s3:// location"},
           TableOption(),
           {kRepeated, "map", "The files recorded under OLD are now under NEW", "OLD=NEW"},
           {kValue, "source-endpoint", "Read s3:// locations from this server instead of Firn", "URL"},
           JsonOption()},
          ReadThenAct<Read, Import>};
}

}  // namespace firn::cli
