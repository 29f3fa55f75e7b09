#include "ingest/dynamodb/source.h"

#include <thread>

#include "ingest/dynamodb/item_rows.h"
#include "ingest/dynamodb/shards.h"
#include "ingest/integrations/data_filter.h"
#include "platform/aws/arn.h"
#include "platform/base/parallel.h"

namespace firn::ingest::dynamodb {
namespace {

using namespace std::chrono_literals;
using Time = std::chrono::steady_clock;

constexpr const char* kNoLayout = "{}";  // It only tells that there has been a first copy.
constexpr size_t kScanSegments = 8;
constexpr Millis kPollEvery = 250ms;  // As often as AWS's own readers do.
constexpr Millis kCommitEvery = 500ms;
constexpr Millis kNoteIdlenessEvery = 10min;

struct Address {
  std::string region;
  std::string table;
};

Address AddressOf(const Integration& integration) {
  const aws::Arn arn = aws::Arn::Parse(integration.source_arn).value_or(aws::Arn());
  const std::vector<std::string_view> parts = Split(arn.resource, '/');
  if (!aws::IsRegionName(arn.region) || parts.size() != 2 || parts[0] != "table") {
    Fail(Code::kInvalid, "\"{}\" is not the ARN of a DynamoDB table", Excerpt(integration.source_arn));
  }
  return {arn.region, std::string(parts[1])};
}

struct Description {
  std::vector<KeyAttribute> key;
  std::optional<std::string> stream_arn;  // Of a stream that has new images.
};

Description Describe(const Client& client, const std::string& name) {
  const JsonDocument reply = client.Table("DescribeTable", JsonWriter().BeginObject().Member("TableName", name));
  const Json table = reply.root().At("Table");
  StringMap kinds;
  for (const Json& one : table.ItemsOf("AttributeDefinitions"))
    kinds[one.Get<std::string>("AttributeName")] = one.Get<std::string>("AttributeType");
  Description description;
  for (const Json& one : table.ItemsOf("KeySchema")) {
    const auto attribute = one.Get<std::string>("AttributeName");
    description.key.push_back({attribute, kinds[attribute]});
  }
  const std::optional<Json> stream = table.Find("StreamSpecification");
  if (stream && stream->GetOr("StreamEnabled", false) &&
      stream->GetOr<std::string_view>("StreamViewType").starts_with("NEW_")) {
    description.stream_arn = table.Optional<std::string>("LatestStreamArn");
  }
  return description;
}

class Copier {
 public:
  explicit Copier(Feed& feed)
      : feed_(feed),
        address_(AddressOf(feed.integration())),
        client_(feed.context().options, address_.region, [&feed](Millis wait) { feed.Pause(wait); }),
        table_(Describe(client_, address_.table)),
        settings_(feed.SettingsOf(address_.table)),
        columns_(ItemRows::FirstColumns(table_.key, settings_)),
        sink_(feed.Open(address_.table, columns_)) {}

  void Run() {
    const std::optional<std::string> stored = feed_.integration().position;
    const bool repeats = feed_.integration().continuous.value_or(true);
    const JsonDocument document(stored.value_or("{}"));
    const Json position = document.root();
    if (stored && !repeats) return feed_.CommitOnlyPosition(*stored);
    if (!repeats) table_.stream_arn.reset();
    if (stored && position.Optional<std::string>("stream") != table_.stream_arn)
      throw Reload("the table's stream has changed");
    if (!stored) KeepSuitableColumns();
    rows_.emplace(sink_, table_.key, settings_);

    if (!table_.stream_arn) return Refresh(position.GetOr<std::string>("digest"));
    Shards shards = stored ? Shards(client_, position) : Shards(client_, *table_.stream_arn, Now());
    // The scan has what the stream holds by then. Changes made during it could set rows back, so nothing shows until
    // they have all followed.
    if (!stored) {
      SkipToPresent(shards);
      Scan();
    }
    CatchUp(shards, stored.has_value());
    feed_.Commit(shards.Position(), kNoLayout);
    if (feed_.Follows()) Follow(shards);
  }

 private:
  Instant Now() const { return feed_.context().Now(); }

  // Those that attributes brought stay through a new copy, so that no query on them breaks.
  void KeepSuitableColumns() {
    std::vector<iceberg::Field> columns = columns_;
    const bool is_same_integration = feed_.integration().layout.has_value();
    for (const iceberg::Field& old : sink_.draft().schema().fields) {
      if (is_same_integration && std::ranges::count(columns_, old.name, &iceberg::Field::name) == 0)
        columns.push_back(old);
    }
    sink_.draft().SetColumns(columns);
  }

  void ScanSegment(size_t segment, const std::function<bool(const Json& page)>& take) const {
    std::optional<std::string> start;
    do {
      feed_.CheckGoesOn();
      JsonWriter request;
      request.BeginObject().Member("TableName", address_.table).Member("ConsistentRead", true);
      request.Member("Segment", segment).Member("TotalSegments", kScanSegments);
      if (start) request.Key("ExclusiveStartKey").Raw(*start);
      const JsonDocument page = client_.Table("Scan", request);
      const std::optional<Json> last = page.root().Find("LastEvaluatedKey");
      start = take(page.root()) && last ? std::optional(last->Print()) : std::nullopt;
    } while (start);
  }

  // Returns a digest of the rows, whatever their order.
  std::string Scan() {
    sink_.Truncate();
    std::mutex mutex;
    uint64_t sum = 0;
    std::atomic<bool> failed = false;
    const auto take = [&](const Json& page) {
      const std::scoped_lock lock(mutex);
      try {
        if (failed) return false;
        for (const Json& item : page.ItemsOf("Items")) sum += Append(item);
        return true;
      } catch (...) {
        failed = true;  // Under the lock, since the sink is of no use any more.
        throw;
      }
    };
    const auto scan = [&](size_t segment) {
      try {
        ScanSegment(segment, take);
      } catch (...) {
        failed = true;
        throw;
      }
    };
    ParallelFor(kScanSegments, scan, kScanSegments);
    return std::to_string(sum);
  }

  uint64_t Append(const Json& item) {
    const std::string_view row = rows_.value().RowOf(item);
    sink_.Append(row);
    const uint64_t hash = std::hash<std::string_view>()(row);
    feed_.Count(row.size(), rows_->rescued());
    return hash;
  }

  // An idle table then gets no new snapshot.
  void Refresh(const std::string& last_digest) {
    const std::string digest = Scan();
    const std::string position = JsonWriter().BeginObject().Member("digest", digest).EndObject().TakeText();
    digest == last_digest && !sink_.draft().HasChanges() ? feed_.CommitOnlyPosition(position)
                                                         : feed_.Commit(position, kNoLayout);
  }

  void Apply(const Json& record) {
    const Json change = record.At("dynamodb");
    const bool removes = record.Get<std::string_view>("eventName") == "REMOVE";
    // The old image is preferred because moto encodes a binary key twice in Keys.
    const std::string_view row = removes ? rows_.value().KeyOf(change.Find("OldImage").value_or(change.At("Keys")))
                                         : rows_.value().RowOf(change.At("NewImage"));
    removes ? sink_.Remove(row) : sink_.Replace(row, row);
    feed_.NoteWaiting(Now());
    feed_.Count(row.size(), removes ? 0 : rows_->rescued());
  }

  bool Poll(Shards& shards) {
    feed_.CheckGoesOn();
    return shards.Poll(Now(), [this](const Json& record) { Apply(record); });
  }

  void SkipToPresent(Shards& shards) const {
    for (const Instant goal = Now(); !shards.HasReached(goal);) {
      feed_.CheckGoesOn();
      if (!shards.Poll(Now(), [](const Json& /*record*/) {})) feed_.Pause(20ms);
    }
  }

  void CatchUp(Shards& shards, bool commits_on_the_way) {
    sink_.Flush();  // Only now can changes reach what was appended.
    shards.DoubtEnds();
    const Instant goal = Now();
    for (auto committed_at = Time::now(); !shards.HasReached(goal);) {
      if (!Poll(shards)) feed_.Pause(20ms);
      if (!commits_on_the_way || Time::now() < committed_at + (10 * kCommitEvery)) continue;
      feed_.Commit(shards.Position());
      committed_at = Time::now();
    }
  }

  void Follow(Shards& shards) {
    for (auto committed_at = Time::now();;) {
      const bool any = Poll(shards);
      if (Time::now() >= committed_at + (feed_.HasChanges() ? kCommitEvery : kNoteIdlenessEvery)) {
        feed_.Commit(shards.Position());
        committed_at = Time::now();
      }
      feed_.Pause(any ? 20ms : kPollEvery);
    }
  }

  Feed& feed_;
  const Address address_;
  const Client client_;
  Description table_;
  const TableSettings settings_;
  const std::vector<iceberg::Field> columns_;
  TableSink& sink_;
  std::optional<ItemRows> rows_;
};

class DynamoDb final : public SourceKind {
 public:
  explicit DynamoDb(const Context& context) : context_(context) {}

  std::vector<std::string> Survey(const Integration& integration) const override {
    const Address address = AddressOf(integration);
    if (!DataFilter(integration.data_filter).Includes({address.table})) {
      Fail(Code::kInvalid, "the DataFilter leaves out the source's only table, {}", address.table);
    }
    CheckConfigured(context_.options);
    const Client client(context_.options, address.region, [](Millis wait) {
      if (wait > 1s) Fail(Code::kBusy, "DynamoDB does not answer, or is throttling");
      std::this_thread::sleep_for(wait);
    });
    const auto pair = context_.database().Read(
        [&](db::Transaction& txn) { return ownership::Find(txn, integration.target_arn, address.table); });
    ItemRows::FirstColumns(Describe(client, address.table).key,
                           pair.value_or(TablePair()).settings.value_or(TableSettings()));
    return {address.table};
  }

  void Run(Feed& feed) const override {
    CheckConfigured(context_.options);
    Copier(feed).Run();
  }

  void Leave(const Integration& /*integration*/) const override {}

 private:
  const Context context_;
};

}  // namespace

std::unique_ptr<SourceKind> NewSource(const Context& context) { return std::make_unique<DynamoDb>(context); }

}  // namespace firn::ingest::dynamodb
