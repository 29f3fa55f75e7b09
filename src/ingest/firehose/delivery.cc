#include "ingest/firehose/delivery.h"

#include "access/sessions/service_role.h"
#include "iceberg/model/partitioning.h"
#include "ingest/firehose/records.h"
#include "ingest/firehose/routing.h"
#include "ingest/total_rows.h"
#include "platform/base/encoding.h"
#include "platform/base/gzip.h"
#include "platform/base/json_writer.h"

namespace firn::ingest::firehose {
namespace {

// More than the hint when there is a backlog, since fewer commits catch up sooner.
constexpr int64_t kLeastBytesAtOnce = 32 << 20;
constexpr size_t kMaxRejectBytes = 32 << 20;

// Trouble that a user can mend, as against the server's own.
bool IsOfDestination(Code code) {
  return code == Code::kAccessDenied || code == Code::kOtherAccount || code == Code::kInvalid ||
         code == Code::kNoSuchTable || code == Code::kNoSuchBucket || code == Code::kNoSuchNamespace;
}

class Delivery {
 public:
  Delivery(const Context& context, const Stream& stream, const Destination& destination, Outlets& outlets,
           bool gives_up)
      : context_(context), stream_(stream), destination_(destination), outlets_(outlets), gives_up_(gives_up) {
    if (destination.query) router_.emplace(*destination.query);
    try {
      role_ = AssumeRole(context, stream, destination.role);
    } catch (const Error& error) {
      if (!gives_up || !IsOfDestination(error.code())) throw;
      role_failure_ = error.what();
    }
    outlets.BeginDelivery();
  }

  void Run(const jobs::Attempt& attempt) {
    int64_t last = 0;
    int64_t bytes = 0;
    while (bytes < std::max(destination_.buffer_bytes, kLeastBytesAtOnce) && last < stream_.last_number &&
           reject_bytes_ < kMaxRejectBytes) {
      attempt.CheckGoesOn();
      const auto batch = context_.database().Read(
          [&](db::Transaction& txn) { return stream_rows::BatchAfter(txn, stream_.id, last); });
      if (!batch) break;
      for (const std::string_view line : Split(batch->records, '\n')) Take(line, *batch);
      last = batch->number;
      bytes += batch->bytes;
    }
    outlets_.writer().Commit(role_, [&](db::Transaction& txn) {
      jobs::Fence(txn, attempt.lease);
      const std::optional<Stream> present = stream_rows::FindById(txn, stream_.id);
      if (!present || present->version != stream_.version)
        Fail(Code::kConflict, "the stream was changed during the delivery");
      stream_rows::DeleteBatches(txn, stream_.id, last, bytes);
      QueueRejects(txn, last);
      total_rows::AddRows(txn, stream_.arn, written_, rejected_, context_.Now());
    });
    const std::shared_ptr<Meter> meter = context_.meters.Of(stream_.arn);
    meter->rows += written_;
    meter->set_aside += rejected_;
  }

 private:
  void Take(std::string_view line, const RecordBatch& batch) {
    listed_ = nullptr;
    try {
      const std::string data = FromBase64(line).value();
      std::string_view record = data;
      ConsumePrefix(record, "\xEF\xBB\xBF");
      Apply(record);
      ++written_;
    } catch (const BadRecord& bad) {
      JsonWriter out;
      out.BeginObject().Member("attemptsMade", 1).Member("arrivalTimestamp", EpochMillis(batch.arrived_at));
      out.Member("attemptEndingTimestamp", EpochMillis(context_.Now())).Member("errorCode", bad.type());
      const std::string text = out.Member("errorMessage", bad.what()).Member("rawData", line).EndObject().TakeText();
      const bool has_own = listed_ != nullptr && listed_->error_prefix;
      rejects_[has_own ? *listed_->error_prefix : destination_.error_prefix].append(text).push_back('\n');
      reject_bytes_ += text.size();
      ++rejected_;
    }
  }

  const JsonValue& Parse(std::string_view record) {
    try {
      const JsonValue& value = parser_.Parse(record);
      if (value.kind != JsonValue::Kind::kObject) Fail(Code::kMalformed, "the record is not a JSON object");
      return value;
    } catch (const Error& error) {
      throw BadRecord("Iceberg.InvalidJson", error.what());
    }
  }

  Route RouteOf(std::string_view record) const {
    try {
      return router_ ? router_->RouteOf(record) : Route();
    } catch (const Error& error) {
      throw BadRecord("Iceberg.MetadataExtractionFailed", error.what());
    }
  }

  // With one listed table, that fills in what the route leaves open.
  const Outlet& OutletOf(const Route& route) {
    const std::vector<Destination::Table>& tables = destination_.tables;
    if (!router_ && sole_ != nullptr) {
      listed_ = &tables.front();
      return *sole_;
    }
    if (tables.size() != 1 && !(route.database && route.table)) {
      throw BadRecord("Iceberg.MetadataExtractionFailed",
                      "the query gave no destinationDatabaseName or no destinationTableName");
    }
    const catalog::TableName name{destination_.catalog,
                                  route.database ? AsciiLower(*route.database) : tables.front().database,
                                  route.table ? AsciiLower(*route.table) : tables.front().name};
    const auto found = std::ranges::find_if(
        tables, [&](const auto& one) { return one.database == name.space && one.name == name.name; });
    listed_ = found == tables.end() ? nullptr : &*found;
    if (role_failure_) throw BadRecord("Iceberg.AccessDenied", *role_failure_);
    try {
      return *(sole_ =
                   &outlets_.Open(role_, name, listed_ != nullptr ? listed_->unique_keys : std::vector<std::string>()));
    } catch (const Error& error) {
      // Any record can name a table that is not listed, and must not hold up the others by that.
      if (!IsOfDestination(error.code()) || (listed_ != nullptr && !gives_up_)) throw;
      const bool denied = error.code() == Code::kAccessDenied || error.code() == Code::kOtherAccount;
      throw BadRecord(denied ? "Iceberg.AccessDenied" : "Iceberg.InvalidTable",
                      Excerpt(name.ToString()) + ": " + error.what());
    }
  }

  void CheckOperation(const std::string& operation, const Outlet& outlet) const {
    const auto refuse = [&](std::string_view reason) {
      throw BadRecord("Iceberg.InvalidOperation",
                      fmt::format("the operation is {}, but {}", Excerpt(operation), reason));
    };
    if (operation != "update" && operation != "delete") refuse("must be insert, update or delete");
    if (destination_.append_only) refuse("the stream is AppendOnly");
    if (outlet.key.empty()) refuse("the table has neither UniqueKeys nor identifier fields");
    if (!outlet.takes_deletes) refuse("the table has format version 1");
  }

  void Apply(std::string_view record) {
    const JsonValue& object = Parse(record);
    const Route route = RouteOf(record);
    const Outlet& outlet = OutletOf(route);
    TableSink& sink = *outlet.sink;
    const bool inserts = !route.operation || EqualsIgnoringCase(*route.operation, "insert");
    const bool deletes = !inserts && EqualsIgnoringCase(*route.operation, "delete");
    if (!inserts) CheckOperation(AsciiLower(*route.operation), outlet);
    // Without a query there are only inserts, and nothing needs their keys.
    const bool is_keyed = router_ && !destination_.append_only && !outlet.key.empty();
    EncodeRecord(object, sink.draft().schema(), is_keyed ? std::span(outlet.key) : std::span<const size_t>(), deletes,
                 row_);
    if (deletes) {
      sink.Remove(row_);
    } else {
      CheckPartition(sink.draft().Settle());
      if (!inserts) sink.Replace(row_, row_);
      if (inserts) is_keyed ? sink.Insert(row_) : sink.Append(row_);
    }
    outlets_.writer().Relieve(row_.size());
  }

  // The writer would fail all rows over one whose partition value overflows.
  void CheckPartition(const iceberg::TableMetadata& table) const {
    for (const iceberg::PartitionField& field : table.DefaultSpec().fields) {
      const iceberg::TransformKind kind = field.transform.kind;
      if (kind != iceberg::TransformKind::kTruncate && kind != iceberg::TransformKind::kHour) continue;
      std::string_view rest = row_;
      for (const iceberg::Field& column : table.CurrentSchema().fields) {
        const std::string_view cell = cells::Take(rest);
        try {
          if (column.id == field.source_id) iceberg::ApplyTransform(field.transform, cells::ValueOf(cell), column.type);
        } catch (const Error& error) {
          throw BadRecord("Iceberg.InvalidColumnValue", error.what());
        }
      }
    }
  }

  void QueueRejects(db::Transaction& txn, int64_t last) const {
    const Instant now = context_.Now();
    int count = 0;
    for (const auto& [prefix, lines] : rejects_) {
      const std::string key = fmt::format("{}{}-{}-{}-{}-{}", ErrorFolder(prefix, now), stream_.Name(), stream_.version,
                                          stream_.id, last, ++count);
      stream_rows::AddReject(txn, stream_.id, {key, lines});
    }
  }

  const Context& context_;
  const Stream& stream_;
  const Destination& destination_;
  Outlets& outlets_;
  const bool gives_up_;
  std::optional<Router> router_;
  access::Caller role_;
  std::optional<std::string> role_failure_;

  JsonParser parser_;
  std::string row_;
  const Destination::Table* listed_ = nullptr;  // Of the record in hand.
  const Outlet* sole_ = nullptr;                // Without a query.
  StringMap rejects_;                           // By prefix.
  size_t reject_bytes_ = 0;
  int64_t written_ = 0;
  int64_t rejected_ = 0;
};

}  // namespace

access::Caller AssumeRole(const Context& context, const Stream& stream, const std::string& role) {
  const std::string account(Split(stream.arn, ':').at(4));
  return access::AssumeForService(
      context.database(), context.catalog.context.clock, role, kServiceName,
      {{"aws:SourceArn", {stream.arn}}, {"aws:SourceAccount", {account}}, {"sts:ExternalId", {account}}});
}

void Deliver(const Context& context, const jobs::Attempt& attempt, const Stream& stream, const Destination& destination,
             Outlets& outlets, bool gives_up) {
  Delivery(context, stream, destination, outlets, gives_up).Run(attempt);
}

// The key and content are fixed, so writing an object again after a crash makes no second one.
void SendRejects(const Context& context, const Stream& stream, const Destination& destination) {
  while (const auto reject =
             context.database().Read([&](db::Transaction& txn) { return stream_rows::FirstReject(txn, stream.id); })) {
    const std::string content = destination.gzips_errors ? Gzip(reject->content) : reject->content;
    const objects::ObjectPath path{destination.error_bucket, reject->key + (destination.gzips_errors ? ".gz" : "")};
    context.catalog.objects.Put(AssumeRole(context, stream, destination.error_role), path, {},
                                [&](objects::Draft& draft) {
                                  TextSource source(content);
                                  draft.Append(source);
                                });
    context.database().Write([&](db::Transaction& txn) { stream_rows::DeleteReject(txn, stream.id, *reject); });
  }
}

}  // namespace firn::ingest::firehose
