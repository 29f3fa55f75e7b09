#include "ingest/firehose/destination.h"

#include <algorithm>

#include "catalog/default_catalog.h"
#include "platform/base/error.h"

namespace firn::ingest::firehose {
namespace {

constexpr std::string_view kErrorType = "iceberg-failed";
constexpr size_t kMaxPrefixBytes = 512;
constexpr size_t kMaxTables = 1000;

int64_t Bounded(const Json& value, int64_t lowest, int64_t highest) {
  const auto number = value.As<int64_t>();
  if (number < lowest || number > highest) value.Reject(fmt::format("must be from {} to {}", lowest, highest));
  return number;
}

void RefuseIfEnabled(const Json& parent, std::string_view feature) {
  const std::optional<Json> options = parent.Find(feature);
  if (options && options->GetOr("Enabled", false)) options->Reject("is not supported");
}

std::string ReadPrefix(const Json& value) {
  auto prefix = value.As<std::string>();
  if (ErrorFolder(prefix, {}).size() > kMaxPrefixBytes) {
    value.Reject(
        fmt::format("may have {} bytes, with its expressions and the error's type filled in", kMaxPrefixBytes));
  }
  return prefix;
}

catalog::BucketName ReadCatalog(const Json& json, const std::string& stream_arn) {
  json.AllowOnly({"CatalogARN"});
  const std::vector<std::string_view> stream = Split(stream_arn, ':');
  const std::string own = fmt::format("arn:aws:glue:{}:{}:catalog", stream.at(3), stream.at(4));
  auto arn = json.GetOr<std::string_view>("CatalogARN", own);
  if (!ConsumePrefix(arn, own) || !(arn.empty() || ConsumePrefix(arn, "/s3tablescatalog/"))) {
    json.At("CatalogARN").Reject(fmt::format("must be {}, perhaps with /s3tablescatalog/BUCKET", own));
  }
  if (!arn.empty()) catalog::CheckTableBucketName(arn);
  return {std::string(stream[4]), std::string(stream[3]), std::string(arn.empty() ? catalog::kDefaultCatalog : arn)};
}

Destination::Table ReadTable(const Json& json) {
  json.AllowOnly({"DestinationDatabaseName", "DestinationTableName", "UniqueKeys", "S3ErrorOutputPrefix"});
  Destination::Table table{AsciiLower(json.Get<std::string_view>("DestinationDatabaseName")),
                           AsciiLower(json.Get<std::string_view>("DestinationTableName")),
                           json.GetOr<std::vector<std::string>>("UniqueKeys")};
  if (const auto prefix = json.Find("S3ErrorOutputPrefix")) table.error_prefix = ReadPrefix(*prefix);
  return table;
}

std::optional<std::string> ReadQuery(const Json& processing) {
  processing.AllowOnly({"Enabled", "Processors"});
  std::optional<std::string> query;
  if (!processing.GetOr("Enabled", false)) return query;
  for (const Json& processor : processing.ItemsOf("Processors")) {
    const auto type = processor.Get<std::string_view>("Type");
    if (type != "MetadataExtraction")
      processor.Reject(fmt::format("is of the type {}, which is not supported", Excerpt(type)));
    if (query) processor.Reject("is a second MetadataExtraction");
    for (const Json& parameter : processor.ItemsOf("Parameters")) {
      const auto name = parameter.Get<std::string_view>("ParameterName");
      const auto value = parameter.Get<std::string>("ParameterValue");
      if (name == "MetadataExtractionQuery") {
        query = value;
      } else if (name != "JsonParsingEngine" || value != "JQ-1.6") {
        parameter.Reject("must be MetadataExtractionQuery, or JsonParsingEngine with JQ-1.6");
      }
    }
    if (!query) processor.Reject("needs a MetadataExtractionQuery");
  }
  return query;
}

// Its buffering hints are upper bounds, which writing the errors of each delivery at once keeps to.
void ReadErrorOutput(const Json& s3, Destination& destination) {
  s3.AllowOnly({"RoleARN", "BucketARN", "Prefix", "ErrorOutputPrefix", "BufferingHints", "CompressionFormat",
                "EncryptionConfiguration", "CloudWatchLoggingOptions"});
  RefuseIfEnabled(s3, "CloudWatchLoggingOptions");
  if (const auto encryption = s3.Find("EncryptionConfiguration")) encryption->AllowOnly({"NoEncryptionConfig"});
  destination.error_role = s3.Get<std::string>("RoleARN");
  auto bucket = s3.Get<std::string_view>("BucketARN");
  if (!ConsumePrefix(bucket, "arn:aws:s3:::")) s3.At("BucketARN").Reject("must be arn:aws:s3:::BUCKET");
  destination.error_bucket = bucket;
  for (const char* member : {"Prefix", "ErrorOutputPrefix"}) {
    if (!s3.GetOr<std::string_view>(member).empty()) destination.error_prefix = ReadPrefix(s3.At(member));
  }
  const auto format = s3.GetOr<std::string_view>("CompressionFormat", "UNCOMPRESSED");
  if (format != "UNCOMPRESSED" && format != "GZIP") s3.At("CompressionFormat").Reject("must be UNCOMPRESSED or GZIP");
  destination.gzips_errors = format == "GZIP";
}

std::string FormatTime(std::string_view pattern, Instant at) {
  const std::string compact = FormatCompactTime(at);
  constexpr auto kFields =
      std::to_array<std::pair<std::string_view, size_t>>({{"yyyy", 0}, {"MM", 4}, {"dd", 6}, {"HH", 9}, {"mm", 11}});
  std::string text;
  while (!pattern.empty()) {
    const auto* field = std::ranges::find_if(kFields, [&](const auto& one) { return pattern.starts_with(one.first); });
    if (field == kFields.end() && !HasOnly(pattern.substr(0, 1), "/-_.="))
      Fail(Code::kInvalid, "a prefix's timestamp can have yyyy, MM, dd, HH and mm");
    const size_t length = field == kFields.end() ? 1 : field->first.size();
    text += field == kFields.end() ? pattern.substr(0, 1) : std::string_view(compact).substr(field->second, length);
    pattern.remove_prefix(length);
  }
  return text;
}

}  // namespace

std::string ErrorFolder(std::string_view prefix, Instant at) {
  if (prefix.find("!{") == std::string_view::npos)
    return fmt::format("{}{}/{}", prefix, kErrorType, FormatTime("yyyy/MM/dd/HH/", at));
  std::string folder;
  for (size_t start = 0; (start = prefix.find("!{")) != std::string_view::npos;) {
    folder += prefix.substr(0, start);
    auto [expression, rest] = SplitOnce(prefix.substr(start + 2), '}');
    if (ConsumePrefix(expression, "timestamp:")) {
      folder += FormatTime(expression, at);
    } else if (expression == "firehose:error-output-type") {
      folder += kErrorType;
    } else {
      Fail(Code::kInvalid, "the expression {} in a prefix is not supported", Excerpt(expression));
    }
    prefix = rest;
  }
  return folder.append(prefix);
}

Destination Destination::Parse(std::string_view configuration, const std::string& stream_arn) {
  const JsonDocument document(configuration);
  const Json json = document.root();
  json.AllowOnly({"RoleARN", "CatalogConfiguration", "S3Configuration", "DestinationTableConfigurationList",
                  "BufferingHints", "RetryOptions", "ProcessingConfiguration", "S3BackupMode", "AppendOnly",
                  "CloudWatchLoggingOptions", "SchemaEvolutionConfiguration", "TableCreationConfiguration"});
  for (const char* feature :
       {"CloudWatchLoggingOptions", "SchemaEvolutionConfiguration", "TableCreationConfiguration"}) {
    RefuseIfEnabled(json, feature);
  }
  if (json.GetOr<std::string_view>("S3BackupMode", "FailedDataOnly") != "FailedDataOnly")
    json.At("S3BackupMode").Reject("must be FailedDataOnly");
  Destination destination{.role = json.Get<std::string>("RoleARN"),
                          .catalog = ReadCatalog(json.At("CatalogConfiguration"), stream_arn),
                          .append_only = json.GetOr("AppendOnly", false)};
  for (const Json& item : json.ItemsOf("DestinationTableConfigurationList")) {
    const Table table = ReadTable(item);
    const auto same = [&](const Table& other) { return other.database == table.database && other.name == table.name; };
    if (std::ranges::any_of(destination.tables, same)) item.Reject("names a table again");
    if (destination.tables.size() == kMaxTables) item.Reject(fmt::format("is past the limit of {} tables", kMaxTables));
    destination.tables.push_back(table);
  }
  if (const auto processing = json.Find("ProcessingConfiguration")) destination.query = ReadQuery(*processing);
  if (!destination.query && destination.tables.size() != 1) {
    Fail(Code::kInvalid,
         "without a MetadataExtraction processor, DestinationTableConfigurationList needs exactly one table");
  }
  if (const auto hints = json.Find("BufferingHints"); hints && !hints->Members().empty()) {
    destination.buffer_bytes = Bounded(hints->At("SizeInMBs"), 1, 128) << 20;
    destination.buffer_time = std::chrono::seconds(Bounded(hints->At("IntervalInSeconds"), 0, 900));
  }
  if (const auto retry = json.Find("RetryOptions"); retry && retry->Find("DurationInSeconds")) {
    destination.retry_time = std::chrono::seconds(Bounded(retry->At("DurationInSeconds"), 0, 7200));
  }
  ReadErrorOutput(json.At("S3Configuration"), destination);
  return destination;
}

}  // namespace firn::ingest::firehose
