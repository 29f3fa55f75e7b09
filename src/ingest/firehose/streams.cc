#include "ingest/firehose/streams.h"

#include <thread>

#include "access/iam/pass_role.h"
#include "access/policy/request_keys.h"
#include "catalog/state/tag_rows.h"
#include "ingest/firehose/routing.h"
#include "ingest/total_rows.h"
#include "platform/base/encoding.h"
#include "platform/base/json_writer.h"
#include "platform/base/random.h"
#include "platform/http/message.h"

namespace firn::ingest::firehose {
namespace {

constexpr size_t kMaxStreams = 5000;
constexpr size_t kMaxDestinationBytes = 256 << 10;

std::string ArnOf(const access::Caller& caller, const std::string& name) {
  constexpr size_t kMaxNameBytes = 64;
  if (name.empty() || name.size() > kMaxNameBytes ||
      !HasOnly(AsciiLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_.-")) {
    Fail(Code::kInvalid, "a stream's name has 1 to 64 letters, digits, _, . and -");
  }
  return ScopeOf(caller, "firehose") + "deliverystream/" + name;
}

Stream Require(db::Transaction& txn, const std::string& arn) {
  std::optional<Stream> stream = stream_rows::Find(txn, arn);
  if (!stream) Fail(Code::kNoSuchEntity, "the stream {} does not exist", arn);
  return std::move(*stream);
}

std::string Merged(const std::string& destination, const Json& update) {
  const JsonDocument old(destination);
  JsonWriter out;
  out.BeginObject();
  for (const auto& [key, value] : old.root().Members()) {
    if (!update.Find(key)) out.Key(key).Raw(value.Print());
  }
  for (const auto& [key, value] : update.Members()) {
    if (!value.IsNull()) out.Key(key).Raw(value.Print());
  }
  return out.EndObject().TakeText();
}

RecordBatch BatchOf(const std::vector<std::string_view>& records, Instant now) {
  if (records.empty() || records.size() > Streams::kMaxBatchRecords)
    Fail(Code::kInvalid, "a batch has 1 to {} records", Streams::kMaxBatchRecords);
  RecordBatch batch{.arrived_at = now};
  for (const std::string_view& record : records) {
    const std::optional<std::string> data =
        record.find('\n') == std::string_view::npos ? FromBase64(record) : std::nullopt;
    if (!data) Fail(Code::kMalformed, "the Data of record {} is not base64", &record - records.data());
    if (data->size() > Streams::kMaxRecordBytes)
      Fail(Code::kInvalid, "a record may have {} bytes", Streams::kMaxRecordBytes);
    batch.bytes += std::ssize(*data);
    batch.records.append(record).push_back('\n');
  }
  if (std::cmp_greater(batch.bytes, Streams::kMaxBatchBytes))
    Fail(Code::kInvalid, "a batch may have {} bytes", Streams::kMaxBatchBytes);
  batch.records.pop_back();
  // Even empty records take room.
  batch.bytes += std::ssize(records);
  return batch;
}

}  // namespace

void Streams::CheckDestination(const access::Caller& caller, const Stream& stream) const {
  if (stream.destination.size() > kMaxDestinationBytes)
    Fail(Code::kInvalid, "a destination may have {} bytes", kMaxDestinationBytes);
  const Destination destination = Destination::Parse(stream.destination, stream.arn);
  catalog::Catalog& catalog = context_.catalog;
  for (const std::string& role : {destination.role, destination.error_role}) {
    try {
      access::iam::CheckPassRole(context_.database(), catalog.context.authorizer, caller, role, kServiceName,
                                 stream.arn);
    } catch (const Error& error) {
      throw error.code() == Code::kNoSuchEntity ? Error(Code::kInvalid, error.what()) : error;
    }
  }
  if (destination.query) const Router compiled(*destination.query);
  try {
    const objects::ObjectPath sample{destination.error_bucket,
                                     ErrorFolder(destination.error_prefix, context_.Now()) + stream.Name()};
    if (catalog.resolver
            .Resolve(AssumeRole(context_, stream, destination.error_role), sample, catalog::ObjectUse::kWrite)
            .table) {
      Fail(Code::kInvalid, "the error bucket is a table's warehouse");
    }
    const access::Caller role = AssumeRole(context_, stream, destination.role);
    for (const Destination::Table& listed : destination.tables) {
      if (listed.unique_keys.empty()) continue;
      const catalog::TableRecord table = catalog.finder.Table(role, {destination.catalog, listed.database, listed.name},
                                                              catalog::Kind::kTable, catalog::kCommitActions);
      KeyColumns(catalog.versions.Current(table)->metadata.CurrentSchema(), listed.unique_keys);
    }
  } catch (const Error& error) {
    if (http::StatusFor(error.code()) >= 500) throw;
    throw error.Within("Firehose cannot use the destination", Code::kInvalid);
  }
}

Stream Streams::Create(const access::Caller& caller, const std::string& name, const Json& destination,
                       const StringMap& tags) const {
  Stream stream{
      .arn = ArnOf(caller, name), .id = NewUuid(), .destination = destination.Print(), .created_at = context_.Now()};
  const access::Caller tagging = access::policy::SettingTags(caller, tags);
  context_.Check(tagging, "firehose:CreateDeliveryStream", stream.arn);
  if (!tags.empty()) context_.Check(tagging, "firehose:TagDeliveryStream", stream.arn);
  CheckDestination(caller, stream);
  context_.database().Write([&](db::Transaction& txn) {
    if (stream_rows::Find(txn, stream.arn)) Fail(Code::kAlreadyExists, "the stream {} exists already", name);
    if (std::cmp_greater_equal(txn.Query("SELECT COUNT(*) FROM streams").at(0).Integer(), kMaxStreams)) {
      Fail(Code::kQuotaExceeded, "the server is at its limit of {} streams", kMaxStreams);
    }
    stream_rows::Store(txn, stream);
    catalog::tag_rows::Merge(txn, stream.arn, tags);
  });
  return stream;
}

Stream Streams::Get(const access::Caller& caller, std::string_view action, const std::string& name) const {
  const std::string arn = ArnOf(caller, name);
  context_.Check(caller, action, arn);
  return context_.database().Read([&](db::Transaction& txn) { return Require(txn, arn); });
}

void Streams::Update(const access::Caller& caller, const std::string& name, std::string_view version,
                     const Json& update) const {
  Stream stream = Get(caller, "firehose:UpdateDestination", name);
  stream.destination = Merged(stream.destination, update);
  CheckDestination(caller, stream);
  context_.database().Write([&](db::Transaction& txn) {
    const Stream present = Require(txn, stream.arn);
    if (present.id != stream.id || present.version != stream.version || ParseInteger(version) != stream.version) {
      Fail(Code::kConflict, "the stream is at version {}, not {}", present.version, Excerpt(version));
    }
    ++stream.version;
    stream.updated_at = context_.Now();
    stream_rows::Store(txn, stream);
    jobs_.WakeNow(txn, stream);
  });
  jobs_.runner().Poke();
}

std::vector<Stream> Streams::List(const access::Caller& caller) const {
  context_.Check(caller, "firehose:ListDeliveryStreams", "*");
  return context_.database().Read(
      [&](db::Transaction& txn) { return stream_rows::List(txn, ScopeOf(caller, "firehose")); });
}

// Returns when the buffer is empty, or the delivery has failed or takes too long.
void Streams::Drain(Stream stream) const {
  constexpr Millis kPatience = std::chrono::seconds(20);
  context_.database().Write([&](db::Transaction& txn) {
    stream_rows::Flush(txn, stream.id);
    jobs_.WakeNow(txn, stream);
  });
  jobs_.runner().Poke();
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  do {
    std::this_thread::sleep_for(Millis(10));
    stream = context_.database().Read([&](db::Transaction& txn) { return Require(txn, stream.arn); });
  } while (stream.buffered_bytes > 0 && !stream.failure && std::chrono::steady_clock::now() < deadline);
}

void Streams::Delete(const access::Caller& caller, const std::string& name, bool force) const {
  const Stream stream = Get(caller, "firehose:DeleteDeliveryStream", name);
  if (stream.buffered_bytes > 0) Drain(stream);
  context_.database().Write([&](db::Transaction& txn) {
    const Stream present = Require(txn, stream.arn);
    if (present.buffered_bytes > 0 && !force) {
      Fail(Code::kAlreadyExists, "the stream still holds {} bytes of records ({}); AllowForceDelete gives them up",
           present.buffered_bytes, present.failure.value_or("they are being delivered"));
    }
    stream_rows::Delete(txn, present);
    total_rows::Delete(txn, present.arn);
    jobs_.WakeNow(txn, present);  // So that its job and key indexes go too.
  });
  context_.meters.Forget(stream.arn);
}

std::string Streams::Put(const access::Caller& caller, std::string_view action, const std::string& name,
                         const std::vector<std::string_view>& records) const {
  const Stream found = Get(caller, action, name);
  const Destination destination = Destination::Parse(found.destination, found.arn);
  RecordBatch batch = BatchOf(records, context_.Now());
  const bool is_due = context_.database().Write([&](db::Transaction& txn) {
    Stream stream = Require(txn, found.arn);
    if (stream.buffered_bytes + batch.bytes > context_.options.firehose_buffer_bytes && stream.buffered_bytes > 0) {
      Fail(Code::kBusy, "Slow down. The stream's buffer is full{}", stream.failure ? ": " + *stream.failure : "");
    }
    stream_rows::AddBatch(txn, stream, batch);
    // A failing delivery comes back by itself.
    if (stream.failing_since) return false;
    const bool is_full = stream.buffered_bytes >= destination.buffer_bytes;
    DeliveryJobs::Wake(txn, stream, batch.arrived_at + (is_full ? Millis(0) : destination.buffer_time));
    return is_full || destination.buffer_time == Millis(0);
  });
  // Another node may deliver it, and this one would then never see the wait end.
  if (!context_.database().membership().shared()) context_.meters.Of(found.arn)->NoteWaiting(batch.arrived_at);
  if (is_due) jobs_.runner().Poke();
  return fmt::format("{}-{}-", found.id, batch.number);
}

StringMap Streams::Tags(const access::Caller& caller, const std::string& name) const {
  const Stream stream = Get(caller, "firehose:ListTagsForDeliveryStream", name);
  return context_.database().Read([&](db::Transaction& txn) { return catalog::tag_rows::Read(txn, stream.arn); });
}

void Streams::Tag(const access::Caller& caller, const std::string& name, const StringMap& tags) const {
  const Stream stream = Get(access::policy::SettingTags(caller, tags), "firehose:TagDeliveryStream", name);
  context_.database().Write(
      [&](db::Transaction& txn) { catalog::tag_rows::Merge(txn, Require(txn, stream.arn).arn, tags); });
}

void Streams::Untag(const access::Caller& caller, const std::string& name, const std::vector<std::string>& keys) const {
  const Stream stream = Get(access::policy::RemovingTags(caller, keys), "firehose:UntagDeliveryStream", name);
  context_.database().Write([&](db::Transaction& txn) {
    for (const std::string& key : keys) catalog::tag_rows::Remove(txn, stream.arn, key);
  });
}

}  // namespace firn::ingest::firehose
