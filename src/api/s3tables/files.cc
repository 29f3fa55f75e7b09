// Firn's own operation that makes a table from a file, as `firn load --create` does.

#include <array>

#include "api/s3tables/operations.h"
#include "catalog/staged_table.h"
#include "ingest/files/load.h"
#include "platform/base/budget.h"

namespace firn::api::s3tables {
namespace {

constexpr uint64_t kMaxFileBytes = uint64_t{5} << 30;

http::Response CreateFromFile(const Call& call) {
  static Budget loads(4, "files being loaded");
  const catalog::TableName name = call.OwnTable();
  call.catalog.finder.NewTable(call.caller, name, catalog::Kind::kTable, catalog::kCreateActions);
  if (!call.content.bytes) Fail(Code::kInvalid, "a file needs a Content-Length");
  if (*call.content.bytes > kMaxFileBytes) Fail(Code::kTooLarge, "the file is larger than 5 GiB; use `firn load`");
  Budget::Share share(loads);
  share.Grow(1);

  ingest::OptionTexts texts;
  for (const auto& [option, text] : call.query) texts[option].push_back(text);
  ingest::LoadRequest request{.options = ingest::LoadOptions::Read(texts)};
  request.files.emplace_back(*call.content.source, Excerpt(call.query.Find("file").value_or("the file")));
  const auto stage = [&](const iceberg::TableDefinition& definition) {
    return std::make_unique<catalog::StagedTable>(call.catalog, call.caller, name, definition);
  };
  try {
    const ingest::LoadReport report = ingest::LoadIntoNewTable(request, stage, call.catalog.context.clock);
    return Reply(JsonWriter().BeginObject().Member("rows", report.rows).Member("notes", report.notes));
  } catch (const Error& error) {
    // The damage is in what the client sent.
    throw error.code() == Code::kCorrupt ? Error(Code::kInvalid, error.what()) : error;
  }
}

constexpr auto kRoutes = std::to_array<Route>({
    {"CreateTableFromFile", "POST", "/firn/tables/{bucket}/{namespace}/{name}/from-file", CreateFromFile,
     "file type ignore null format encoding delimiter no-quotes header totals decimal date-order timezone"},
});

}  // namespace

std::span<const Route> FileRoutes() { return kRoutes; }

}  // namespace firn::api::s3tables
