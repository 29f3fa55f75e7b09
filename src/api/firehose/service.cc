#include "api/firehose/service.h"

#include <array>

#include "ingest/ingestion.h"

namespace firn::api::firehose {
namespace {

using ingest::firehose::Stream;

constexpr std::string_view kDestinationId = "destinationId-000000000001";
constexpr std::string_view kStreamType = "DirectPut";

struct Call {
  const ingest::firehose::Streams& streams;
  const access::Caller& caller;
  Json body;

  std::string Name() const { return body.Get<std::string>("DeliveryStreamName"); }
  size_t Limit(int64_t usual, int64_t most) const {
    const std::optional<Json> limit = body.Find("Limit");
    return static_cast<size_t>(limit ? json_rpc::BoundedInteger(*limit, 1, most) : usual);
  }
  StringMap Tags() const {
    StringMap tags;
    for (const Json& tag : body.ItemsOf("Tags")) tags[tag.Get<std::string>("Key")] = tag.GetOr<std::string>("Value");
    return tags;
  }
};

void Create(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"DeliveryStreamName", "DeliveryStreamType", "IcebergDestinationConfiguration", "Tags"});
  if (call.body.GetOr("DeliveryStreamType", kStreamType) != kStreamType)
    call.body.At("DeliveryStreamType").Reject("must be DirectPut");
  out.Member(
      "DeliveryStreamARN",
      call.streams.Create(call.caller, call.Name(), call.body.At("IcebergDestinationConfiguration"), call.Tags()).arn);
}

// The members as they were given, and for those that were not, their defaults.
void WriteWithDefaults(JsonWriter& out, const Json& given, StringMap defaults) {
  for (const auto& [key, value] : given.Members()) defaults.insert_or_assign(std::string(key), value.Print());
  defaults.erase("S3Configuration");
  for (const auto& [key, text] : defaults) out.Key(key).Raw(text);
}

void WriteDestination(JsonWriter& out, const Stream& stream) {
  constexpr const char* kHints = R"({"SizeInMBs":5,"IntervalInSeconds":300})";
  const JsonDocument document(stream.destination);
  out.BeginObject().Member("DestinationId", kDestinationId).BeginObject("IcebergDestinationDescription");
  WriteWithDefaults(out, document.root(),
                    {{"BufferingHints", kHints},
                     {"RetryOptions", R"({"DurationInSeconds":300})"},
                     {"S3BackupMode", R"("FailedDataOnly")"},
                     {"AppendOnly", "false"}});
  WriteWithDefaults(out.BeginObject("S3DestinationDescription"), document.root().At("S3Configuration"),
                    {{"BufferingHints", kHints},
                     {"CompressionFormat", R"("UNCOMPRESSED")"},
                     {"EncryptionConfiguration", R"({"NoEncryptionConfig":"NoEncryption"})"}});
  out.EndObject().EndObject().EndObject();
}

void Describe(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"DeliveryStreamName", "Limit", "ExclusiveStartDestinationId"});
  const Stream stream = call.streams.Get(call.caller, "firehose:DescribeDeliveryStream", call.Name());
  out.BeginObject("DeliveryStreamDescription")
      .Member("DeliveryStreamName", stream.Name())
      .Member("DeliveryStreamARN", stream.arn);
  out.Member("DeliveryStreamStatus", "ACTIVE")
      .Member("DeliveryStreamType", kStreamType)
      .Member("VersionId", std::to_string(stream.version));
  json_rpc::WriteTime(out, "CreateTimestamp", stream.created_at);
  if (stream.updated_at) json_rpc::WriteTime(out, "LastUpdateTimestamp", *stream.updated_at);
  if (stream.failure)
    out.BeginObject("FailureDescription").Member("Type", "UNKNOWN_ERROR").Member("Details", stream.failure).EndObject();
  out.BeginArray("Destinations");
  if (call.body.GetOr<std::string_view>("ExclusiveStartDestinationId") < kDestinationId) WriteDestination(out, stream);
  out.EndArray().Member("HasMoreDestinations", false).EndObject();
}

void List(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"Limit", "DeliveryStreamType", "ExclusiveStartDeliveryStreamName"});
  const size_t limit = call.Limit(10, 10'000);
  const bool is_wanted = call.body.GetOr("DeliveryStreamType", kStreamType) == kStreamType;
  std::vector<std::string> names;
  for (const Stream& stream : call.streams.List(call.caller)) {
    if (is_wanted && stream.Name() > call.body.GetOr<std::string>("ExclusiveStartDeliveryStreamName"))
      names.push_back(stream.Name());
  }
  out.Member("HasMoreDeliveryStreams", names.size() > limit);
  names.resize(std::min(names.size(), limit));
  out.Member("DeliveryStreamNames", names);
}

void Update(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly(
      {"DeliveryStreamName", "CurrentDeliveryStreamVersionId", "DestinationId", "IcebergDestinationUpdate"});
  if (call.body.Get<std::string_view>("DestinationId") != kDestinationId)
    call.body.At("DestinationId").Reject("is not the stream's");
  call.streams.Update(call.caller, call.Name(), call.body.Get<std::string_view>("CurrentDeliveryStreamVersionId"),
                      call.body.At("IcebergDestinationUpdate"));
}

void Delete(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"DeliveryStreamName", "AllowForceDelete"});
  call.streams.Delete(call.caller, call.Name(), call.body.GetOr("AllowForceDelete", false));
}

void PutRecord(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"DeliveryStreamName", "Record"});
  const std::string ids = call.streams.Put(call.caller, "firehose:PutRecord", call.Name(),
                                           {call.body.At("Record").Get<std::string_view>("Data")});
  out.Member("RecordId", ids + "0").Member("Encrypted", false);
}

void PutRecordBatch(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"DeliveryStreamName", "Records"});
  std::vector<std::string_view> records;
  for (const Json& record : call.body.At("Records").Items()) records.push_back(record.Get<std::string_view>("Data"));
  const std::string ids = call.streams.Put(call.caller, "firehose:PutRecordBatch", call.Name(), records);
  out.Member("FailedPutCount", 0).Member("Encrypted", false).BeginArray("RequestResponses");
  for (size_t i = 0; i < records.size(); ++i) out.BeginObject().Member("RecordId", ids + std::to_string(i)).EndObject();
  out.EndArray();
}

void ListTags(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"DeliveryStreamName", "ExclusiveStartTagKey", "Limit"});
  const StringMap tags = call.streams.Tags(call.caller, call.Name());
  auto tag = tags.upper_bound(call.body.GetOr<std::string_view>("ExclusiveStartTagKey"));
  out.BeginArray("Tags");
  for (size_t left = call.Limit(50, 50); left > 0 && tag != tags.end(); --left, ++tag) {
    out.BeginObject().Member("Key", tag->first).Member("Value", tag->second).EndObject();
  }
  out.EndArray().Member("HasMoreTags", tag != tags.end());
}

void Tag(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"DeliveryStreamName", "Tags"});
  call.streams.Tag(call.caller, call.Name(), call.Tags());
}

void Untag(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"DeliveryStreamName", "TagKeys"});
  call.streams.Untag(call.caller, call.Name(), call.body.Get<std::vector<std::string>>("TagKeys"));
}

constexpr auto kOperations = std::to_array<json_rpc::Operation<Call>>({
    {"CreateDeliveryStream", Create},
    {"DescribeDeliveryStream", Describe},
    {"ListDeliveryStreams", List},
    {"UpdateDestination", Update},
    {"DeleteDeliveryStream", Delete},
    {"PutRecord", PutRecord},
    {"PutRecordBatch", PutRecordBatch},
    {"ListTagsForDeliveryStream", ListTags},
    {"TagDeliveryStream", Tag},
    {"UntagDeliveryStream", Untag},
});

}  // namespace

std::vector<std::string_view> Service::Operations() const { return json_rpc::NamesOf<Call>({kOperations}); }

void Service::Perform(const json_rpc::Request& request, Trace& trace, JsonWriter& out) {
  json_rpc::FindOperation<Call>({kOperations}, request, trace)
      .handle({ingestion_.streams, request.caller, request.body}, out);
}

std::string_view Service::ErrorType(std::string_view /*operation*/, Code code) const {
  switch (code) {
    case Code::kNoSuchEntity:
      return "ResourceNotFoundException";
    case Code::kAlreadyExists:
      return "ResourceInUseException";
    case Code::kConflict:
      return "ConcurrentModificationException";
    case Code::kQuotaExceeded:
      return "LimitExceededException";
    case Code::kBusy:
    case Code::kStorageFull:
      return "ServiceUnavailableException";
    default:
      return http::StatusFor(code) >= 500 && code != Code::kNotImplemented ? "InternalFailure"
                                                                           : "InvalidArgumentException";
  }
}

}  // namespace firn::api::firehose
