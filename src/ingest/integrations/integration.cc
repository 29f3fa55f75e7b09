#include "ingest/integrations/integration.h"

#include "catalog/default_catalog.h"
#include "ingest/integrations/data_filter.h"
#include "platform/aws/arn.h"
#include "platform/base/error.h"

namespace firn::ingest {
namespace {

constexpr Millis kLongestInterval = std::chrono::minutes(8640);

std::optional<Millis> ParseInterval(std::string_view text) {
  const bool in_seconds = text.ends_with('s');
  const auto number = ParseInteger<int32_t>(text.substr(0, text.size() - (in_seconds ? 1 : 0)));
  const Millis interval = std::chrono::seconds(int64_t{number.value_or(0)} * (in_seconds ? 1 : 60));
  return interval > Millis(0) && interval <= kLongestInterval ? std::optional(interval) : std::nullopt;
}

std::string Text(const Json& value, size_t most_characters) {
  auto text = value.As<std::string>();
  if (text.empty() || CountCodePoints(text) > most_characters) {
    value.Reject(fmt::format("must have from 1 to {} characters", most_characters));
  }
  return text;
}

void MergeConfig(const Json& config, Integration& integration) {
  config.AllowOnly({"RefreshInterval", "ContinuousSync", "TargetNamespace", "SourceProperties"});
  if (!config.GetOr<StringMap>("SourceProperties").empty()) config.At("SourceProperties").Reject("are not supported");
  if (const auto interval = config.Find("RefreshInterval")) {
    integration.refresh_interval = interval->As<std::string>();
    if (!integration.Interval()) interval->Reject("must be 1 to 8640 minutes, or seconds as in 30s");
  }
  if (const auto continuous = config.Optional<bool>("ContinuousSync")) integration.continuous = continuous;
  if (const auto space = config.Optional<std::string>("TargetNamespace")) integration.target_namespace = space;
}

}  // namespace

Target Target::Parse(std::string_view arn) {
  const std::optional<aws::Arn> parsed = aws::Arn::Parse(arn);
  const std::string resource = parsed && parsed->service == "glue" ? parsed->resource : "";
  const std::vector<std::string_view> parts = Split(resource, '/');
  const bool in_bucket = parts.size() >= 3 && parts[1] == catalog::kTableBucketsCatalog;
  const bool is_database = parts[0] == "database" && parts.size() == (in_bucket ? 4U : 2U) && !parts.back().empty();
  const bool is_catalog = parts[0] == "catalog" && in_bucket && parts.size() == 3;
  if (!parsed || (!is_database && !is_catalog)) {
    Fail(Code::kInvalid, "\"{}\" is not the ARN of a Glue database, or of a catalog s3tablescatalog/BUCKET",
         Excerpt(arn));
  }
  if (in_bucket) catalog::CheckTableBucketName(parts[2]);
  return {{parsed->account, parsed->region, std::string(in_bucket ? parts[2] : catalog::kDefaultCatalog)},
          std::string(is_database ? parts.back() : "")};
}

void Integration::Merge(const Json& request) {
  if (const auto given = request.Find("IntegrationName")) name = Text(*given, 128);
  if (const auto given = request.Find("Description")) description = Text(*given, 1000);
  if (const auto given = request.Find("DataFilter")) data_filter = Text(*given, 2048);
  if (const auto given = request.Find("IntegrationConfig")) MergeConfig(*given, *this);
  const DataFilter checked(data_filter);
}

void Integration::WriteConfig(JsonWriter& out) const {
  out.BeginObject("IntegrationConfig").Member("RefreshInterval", refresh_interval).Member("ContinuousSync", continuous);
  out.Member("TargetNamespace", target_namespace).EndObject();
}

std::string Integration::Id() const {
  std::string id = arn.substr(arn.rfind(':') + 1);
  std::erase(id, '-');
  return id;
}

std::optional<Millis> Integration::Interval() const {
  return refresh_interval ? ParseInterval(*refresh_interval) : std::nullopt;
}

catalog::TableName Integration::Database() const {
  const auto [bucket, database] = Target::Parse(target_arn);
  return {bucket, database.empty() ? target_namespace.value_or("zetl_" + Id()) : database};
}

namespace integration_rows {
namespace {

Integration Read(db::Row& row) {
  Integration integration{row.Text()};
  const JsonDocument document(row.Text());
  const Json details = document.root();
  integration.Merge(details);
  integration.source_arn = details.Get<std::string>("SourceArn");
  integration.target_arn = details.Get<std::string>("TargetArn");
  integration.created_at = FromEpochMillis(details.Get<int64_t>("created_ms"));
  integration.version = row.Integer();
  integration.status = row.Text();
  integration.error = row.OptionalText();
  return integration;
}

}  // namespace

std::optional<Integration> Find(db::Transaction& txn, const std::string& arn) {
  auto row = txn.QueryOne(
      "SELECT arn, details, version, status, error, position, layout, synced_at FROM integrations WHERE arn = $1",
      {arn});
  if (!row) return std::nullopt;
  Integration integration = Read(*row);
  integration.position = row->OptionalText();
  integration.layout = row->OptionalText();
  integration.synced_at = row->OptionalTime();
  return integration;
}

std::vector<Integration> List(db::Transaction& txn, const std::string& scope) {
  std::vector<Integration> all;
  for (db::Row& row : txn.Query("SELECT arn, details, version, status, error FROM integrations "
                                "WHERE arn >= $1 AND arn < $2 ORDER BY arn",
                                {scope, scope + "~"})) {
    all.push_back(Read(row));
  }
  return all;
}

void Store(db::Transaction& txn, const Integration& integration) {
  JsonWriter out;
  out.BeginObject().Member("IntegrationName", integration.name).Member("Description", integration.description);
  out.Member("SourceArn", integration.source_arn).Member("TargetArn", integration.target_arn);
  out.Member("DataFilter", integration.data_filter).Member("created_ms", EpochMillis(integration.created_at));
  integration.WriteConfig(out);
  txn.Execute(
      "INSERT INTO integrations (arn, details, version, status, error) VALUES ($1, $2, $3, $4, $5) "
      "ON CONFLICT (arn) DO UPDATE SET details = $2, version = $3, status = $4, error = $5",
      {integration.arn, out.EndObject().TakeText(), integration.version, integration.status, integration.error});
}

}  // namespace integration_rows
}  // namespace firn::ingest
