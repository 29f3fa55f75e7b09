#include "replication/messages.h"

#include <algorithm>
#include <array>

#include "iceberg/codec/mirror_json.h"

namespace firn::replication {
namespace {

using iceberg::SnapshotId;
using Ids = std::vector<SnapshotId>;

struct NamedTrouble {
  std::string_view name;
  Code code;
};
constexpr auto kTroubles = std::to_array<NamedTrouble>(
    {{"stale", Code::kConflict}, {"passing", Code::kBusy}, {"fenced", kFencedCode}, {"refused", Code::kInvalid}});

void WriteHoldings(JsonWriter& out, const Holdings& holdings) {
  out.BeginObject().Member("snapshots", Ids(holdings.snapshots.begin(), holdings.snapshots.end()));
  out.Member("declined", Ids(holdings.declined.begin(), holdings.declined.end())).BeginObject("statistics");
  for (const auto& [path, snapshot] : holdings.statistics) out.Member(path, snapshot);
  out.EndObject();
  if (holdings.position) out.Key("position").Raw(holdings.position->Print());
  if (const auto& entry = holdings.last_logged) {
    out.BeginObject("last_logged").Member("at_ms", entry->timestamp_ms).Member("id", entry->snapshot_id).EndObject();
  }
  out.EndObject();
}

Holdings ReadHoldings(const Json& json) {
  Holdings holdings;
  for (const SnapshotId id : json.Get<Ids>("snapshots")) holdings.snapshots.insert(id);
  for (const SnapshotId id : json.Get<Ids>("declined")) holdings.declined.insert(id);
  for (const auto& [path, id] : json.At("statistics").Members()) holdings.statistics.emplace(path, id.As<SnapshotId>());
  if (const auto position = json.Find("position")) holdings.position = Position::Read(*position);
  if (const auto entry = json.Find("last_logged")) {
    holdings.last_logged = iceberg::SnapshotLogEntry{entry->Get<int64_t>("at_ms"), entry->Get<SnapshotId>("id")};
  }
  return holdings;
}

catalog::TableArn ReadArn(const Json& json, std::string_view key) {
  return catalog::TableArn::Parse(json.Get<std::string_view>(key));
}

}  // namespace

void Write(JsonWriter& out, const Offer& offer) {
  out.BeginObject().Member("source", offer.source.ToString()).Member("bucket", offer.name.bucket.Arn());
  out.Member("namespace", offer.name.space).Member("name", offer.name.name).Member("lineage", offer.lineage);
  out.Key("history").Raw(PrintHistory(offer.history)).Key("retention").Raw(offer.retention).EndObject();
}

Offer ReadOffer(const Json& json) {
  return {ReadArn(json, "source"),
          {catalog::BucketName::FromArn(json.Get<std::string_view>("bucket")), json.Get<std::string>("namespace"),
           json.Get<std::string>("name")},
          json.Get<std::string>("lineage"),
          ReadHistory(json.At("history")),
          json.At("retention").Print()};
}

void Write(JsonWriter& out, const Replica& replica) {
  out.BeginObject().Member("arn", replica.arn.ToString()).Member("warehouse", replica.warehouse);
  if (replica.holdings) WriteHoldings(out.Key("holdings"), *replica.holdings);
  out.Member("revision", replica.revision).EndObject();
}

Replica ReadReplica(const Json& json) {
  Replica replica{ReadArn(json, "arn"), json.Get<std::string>("warehouse"), json.Get<int64_t>("revision")};
  if (const auto holdings = json.Find("holdings")) replica.holdings = ReadHoldings(*holdings);
  return replica;
}

void Write(JsonWriter& out, const Ticket& ticket) {
  out.BeginObject().Member("replica", ticket.replica.ToString()).Member("lineage", ticket.lineage);
  out.Member("promotions", ticket.promotions).EndObject();
}

Ticket ReadTicket(const Json& json) {
  return {ReadArn(json, "replica"), json.Get<std::string>("lineage"), json.Get<int64_t>("promotions")};
}

void Write(JsonWriter& out, const std::vector<std::optional<StoredFile>>& files) {
  out.BeginArray();
  for (const std::optional<StoredFile>& file : files) {
    file ? out.BeginObject().Member("size", file->size_bytes).Member("origin", file->origin).EndObject() : out.Null();
  }
  out.EndArray();
}

std::vector<std::optional<StoredFile>> ReadStoredFiles(const Json& json) {
  std::vector<std::optional<StoredFile>> files;
  for (const Json& file : json.Items()) {
    files.emplace_back();
    if (!file.IsNull()) files.back() = StoredFile{file.Get<int64_t>("size"), file.Get<std::string>("origin")};
  }
  return files;
}

void Write(JsonWriter& out, const Parcel& parcel) {
  out.BeginObject().Member("key", parcel.key).Member("origin", parcel.origin).Member("upload_id", parcel.upload_id);
  out.Member("part", parcel.part).Member("crc", parcel.crc).EndObject();
}

Parcel ReadParcel(const Json& json) {
  return {json.Get<std::string>("key"), json.Get<std::string>("origin"), json.Get<std::string>("upload_id"),
          json.Get<int32_t>("part"), json.Get<std::string>("crc")};
}

void Write(JsonWriter& out, const OpenUpload& upload) {
  out.BeginObject().Member("id", upload.id).BeginArray("parts");
  for (const auto& [part, crc] : upload.crcs) out.BeginObject().Member("part", part).Member("crc", crc).EndObject();
  out.EndArray().EndObject();
}

OpenUpload ReadOpenUpload(const Json& json) {
  OpenUpload upload{json.Get<std::string>("id")};
  for (const Json& part : json.ItemsOf("parts")) upload.crcs[part.Get<int32_t>("part")] = part.Get<std::string>("crc");
  return upload;
}

void Write(JsonWriter& out, const Delivery& delivery) {
  out.BeginObject().Member("revision", delivery.revision).Key("position").Raw(delivery.position.Print());
  out.Key("step").Raw(iceberg::PrintMirrorStep(delivery.step));
  out.Member("declined", delivery.declined).Member("undeclined", delivery.undeclined).EndObject();
}

Delivery ReadDelivery(const Json& json) {
  return {json.Get<int64_t>("revision"), Position::Read(json.At("position")), iceberg::ReadMirrorStep(json.At("step")),
          json.Get<Ids>("declined"), json.Get<Ids>("undeclined")};
}

void Write(JsonWriter& out, const Error& failure) {
  const auto* named = std::ranges::find(kTroubles, TroubleOf(failure.code()),
                                        [](const NamedTrouble& one) { return TroubleOf(one.code); });
  out.BeginObject().Member("trouble", named->name).Member("message", failure.what()).EndObject();
}

Error ReadFailure(const Json& json) {
  const auto* named = std::ranges::find(kTroubles, json.GetOr<std::string_view>("trouble"), &NamedTrouble::name);
  return {named == kTroubles.end() ? Code::kInvalid : named->code, json.Get<std::string>("message")};
}

}  // namespace firn::replication
