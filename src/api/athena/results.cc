#include "api/athena/results.h"

namespace firn::api::athena {
namespace {

using Place = sql::ResultReader::Place;

constexpr int64_t kMaxPageRows = 1000;
constexpr size_t kFullPageBytes = 8 << 20;
constexpr size_t kBytesAroundCell = 20;

std::string TokenOf(const sql::Execution& execution, Place place) {
  return catalog::PageToken(fmt::format("{} {} {}", execution.id, place.block, place.within));
}

Place PlaceOf(const sql::Execution& execution, const catalog::PageRequest& request) {
  if (request.token.empty()) return {};
  const std::string key = request.After();
  if (const auto parts = Split(key, ' '); parts.size() == 3 && parts[0] == execution.id) {
    const auto block = ParseInteger<uint64_t>(parts[1]);
    const auto within = ParseInteger<uint64_t>(parts[2]);
    if (block && within) return {*block, *within};
  }
  Fail(Code::kInvalid, "the NextToken is not one of this result");
}

// Returns about how many bytes that took.
size_t WriteRow(const std::vector<sql::Cell>& row, JsonWriter& out) {
  size_t bytes = 0;
  out.BeginObject().BeginArray("Data");
  for (const sql::Cell& cell : row) {
    out.BeginObject().Member("VarCharValue", cell).EndObject();
    bytes += kBytesAroundCell + cell.value_or("").size();
  }
  out.EndArray().EndObject();
  return bytes;
}

void WriteHeader(const std::vector<sql::ColumnInfo>& columns, JsonWriter& out) {
  std::vector<sql::Cell> names;
  names.reserve(columns.size());
  for (const sql::ColumnInfo& column : columns) names.emplace_back(column.name);
  WriteRow(names, out);
}

void WriteColumns(const std::vector<sql::ColumnInfo>& columns, JsonWriter& out) {
  out.BeginObject("ResultSetMetadata").BeginArray("ColumnInfo");
  for (const sql::ColumnInfo& column : columns) {
    out.BeginObject().Member("CatalogName", "hive").Member("SchemaName", "").Member("TableName", "");
    out.Member("Name", column.name).Member("Label", column.name).Member("Type", column.type);
    out.Member("Precision", column.precision).Member("Scale", column.scale).Member("Nullable", "UNKNOWN");
    out.Member("CaseSensitive", column.type == "varchar").EndObject();
  }
  out.EndArray().EndObject();
}

// Clients look for these words.
void CheckSucceeded(const sql::Execution& execution) {
  if (execution.state == sql::ExecutionState::kSucceeded) return;
  Fail(Code::kInvalid, "{}: {}",
       execution.ended_at ? "Query did not finish successfully. Final query state"
                          : "Query has not yet finished. Current state",
       NameOf(execution.state));
}

bool AsksForManifest(const Json& body, const sql::Execution& execution) {
  const std::optional<Json> type = body.Find("QueryResultType");
  if (!type || type->As<std::string_view>() == "DATA_ROWS") return false;
  if (type->As<std::string_view>() != "DATA_MANIFEST") type->Reject("must be DATA_ROWS or DATA_MANIFEST");
  if (!execution.update_count) type->Reject("is DATA_MANIFEST, which only a statement that writes rows has");
  return true;
}

}  // namespace

void GetQueryResults(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"QueryExecutionId", "NextToken", "MaxResults", "QueryResultType"});
  const sql::Execution execution =
      call.executions.Find(call.caller, "athena:GetQueryResults", call.body.Get<std::string>("QueryExecutionId"));
  const catalog::PageRequest page = call.Paging(kMaxPageRows);
  CheckSucceeded(execution);
  const bool manifest = AsksForManifest(call.body, execution);
  // A change is answered from its record, so that a lost file never makes it look failed.
  std::optional<sql::ResultReader> reader;
  if (manifest || (!execution.update_count && !execution.columns.empty())) {
    reader = call.executions.OpenResult(execution, PlaceOf(execution, page));
  }
  const auto has_more = [&] { return reader && !reader->AtEnd(); };

  out.Member("UpdateCount", execution.update_count).BeginObject("ResultSet").BeginArray("Rows");
  size_t rows = 0;
  if (page.token.empty() && execution.HasHeader()) {
    WriteHeader(execution.columns, out);
    ++rows;
  }
  for (size_t bytes = 0; rows < page.limit && bytes < kFullPageBytes && has_more(); ++rows) {
    bytes += WriteRow(reader.value().Next(), out);
  }
  WriteColumns(manifest ? std::vector<sql::ColumnInfo>{{"file", "varchar", INT32_MAX}} : execution.columns,
               out.EndArray());
  out.EndObject();
  if (has_more()) out.Member("NextToken", TokenOf(execution, reader.value().place()));
}

}  // namespace firn::api::athena
