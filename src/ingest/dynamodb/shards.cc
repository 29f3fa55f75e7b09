#include "ingest/dynamodb/shards.h"

#include <cmath>
#include <set>

#include "ingest/integrations/feed.h"
#include "platform/base/parallel.h"

namespace firn::ingest::dynamodb {
namespace {

// Records last a day, and reading a shard from its start does not tell what was trimmed.
constexpr Millis kSurelyKept = std::chrono::hours(23);
constexpr Millis kListEvery = std::chrono::seconds(10);
// An empty page is not the end, so only several of them count as having caught up.
constexpr int kEmptyPagesAtEnd = 5;
constexpr size_t kRequestsAtOnce = 8;

}  // namespace

Shards::Shards(const Client& client, std::string stream_arn, Instant now)
    : client_(client), stream_arn_(std::move(stream_arn)), complete_at_(now) {
  List(true);
}

Shards::Shards(const Client& client, const Json& position)
    : client_(client),
      stream_arn_(position.Get<std::string>("stream")),
      complete_at_(FromEpochMillis(position.Get<int64_t>("complete_ms"))) {
  for (const auto& [id, shard] : position.At("shards").Members()) {
    shards_[std::string(id)] = {.sequence = shard.Get<std::string>("sequence"), .done = shard.Get<bool>("done")};
  }
}

std::string Shards::Position() const {
  JsonWriter out;
  out.BeginObject()
      .Member("stream", stream_arn_)
      .Member("complete_ms", EpochMillis(complete_at_))
      .BeginObject("shards");
  for (const auto& [id, shard] : shards_)
    out.BeginObject(id).Member("sequence", shard.sequence).Member("done", shard.done).EndObject();
  return out.EndObject().EndObject().TakeText();
}

void Shards::List(bool skip_closed) {
  std::set<std::string> listed;
  std::vector<std::string> fresh;
  std::optional<std::string> after;
  do {
    const JsonDocument reply = client_.Stream(
        "DescribeStream",
        JsonWriter().BeginObject().Member("StreamArn", stream_arn_).Member("ExclusiveStartShardId", after));
    const Json stream = reply.root().At("StreamDescription");
    if (stream.GetOr<std::string_view>("StreamStatus").starts_with("DISABL"))
      throw Reload("the stream has been disabled");
    for (const Json& described : stream.ItemsOf("Shards")) {
      const auto [entry, is_new] = shards_.try_emplace(*listed.insert(described.Get<std::string>("ShardId")).first);
      Shard& shard = entry->second;
      shard.parent = described.GetOr<std::string>("ParentShardId");
      shard.is_closed = described.At("SequenceNumberRange").Find("EndingSequenceNumber").has_value();
      if (skip_closed) shard.done = shard.is_closed;
      if (is_new && !skip_closed) fresh.push_back(entry->first);
    }
    after = stream.Optional<std::string>("LastEvaluatedShardId");
  } while (after && !after->empty());

  for (const std::string& id : fresh) {
    const std::string& parent = shards_.at(id).parent;
    if (!parent.empty() && !shards_.contains(parent))
      throw Reload("the shard " + parent + " was trimmed before it was read");
  }
  std::erase_if(shards_, [&](const auto& entry) {
    if (!listed.contains(entry.first) && !entry.second.done)
      throw Reload("the shard " + entry.first + " was trimmed before its end was read");
    return !listed.contains(entry.first);
  });
}

bool Shards::IsDue(const Shard& shard) const {
  const auto parent = shards_.find(shard.parent);
  return !shard.done && (parent == shards_.end() || parent->second.done);
}

std::string Shards::NewIterator(const std::string& id, const Shard& shard) const {
  JsonWriter request;
  request.BeginObject().Member("StreamArn", stream_arn_).Member("ShardId", id);
  request.Member("ShardIteratorType", shard.sequence.empty() ? "TRIM_HORIZON" : "AFTER_SEQUENCE_NUMBER");
  if (!shard.sequence.empty()) request.Member("SequenceNumber", shard.sequence);
  const JsonDocument reply = client_.Stream("GetShardIterator", request);
  return reply.root().Get<std::string>("ShardIterator");
}

JsonDocument Shards::Fetch(const std::string& id, Shard& shard) const {
  for (int attempt = 1;; ++attempt) {
    try {
      if (shard.iterator.empty()) shard.iterator = NewIterator(id, shard);
      return client_.Stream("GetRecords", JsonWriter().BeginObject().Member("ShardIterator", shard.iterator));
    } catch (const Refusal& refusal) {
      if (refusal.type() == "TrimmedDataAccessException" || refusal.type() == "ResourceNotFoundException")
        throw Reload(refusal.what());
      if (refusal.type() != "ExpiredIteratorException" || attempt == 3) throw;
      shard.iterator.clear();
    }
  }
}

bool Shards::Poll(Instant now, const std::function<void(const Json&)>& visit) {
  if (now > complete_at_ + kSurelyKept) throw Reload("the stream may have been trimmed since it was last read");
  complete_at_ = std::min(complete_at_, now);  // The clock may have been set back.
  if (!listed_at_ || std::chrono::abs(now - *listed_at_) > kListEvery) {
    List(false);
    listed_at_ = now;
  }
  std::vector<std::pair<const std::string, Shard>*> due;
  for (auto& entry : shards_) {
    if (IsDue(entry.second)) due.push_back(&entry);
  }
  // Every shard has ended, and its children are yet to be listed.
  if (due.empty()) listed_at_.reset();
  bool any = false;
  for (size_t first = 0; first < due.size(); first += kRequestsAtOnce) {
    std::vector<std::optional<JsonDocument>> pages(std::min(kRequestsAtOnce, due.size() - first));
    ParallelFor(
        pages.size(), [&](size_t i) { pages[i] = Fetch(due[first + i]->first, due[first + i]->second); },
        kRequestsAtOnce);
    for (size_t i = 0; i < pages.size(); ++i) any = Take(pages[i].value().root(), due[first + i]->second, visit) || any;
  }
  if (HasReached(now - kListEvery)) complete_at_ = std::max(complete_at_, now - kListEvery);
  return any;
}

bool Shards::Take(const Json& page, Shard& shard, const std::function<void(const Json&)>& visit) {
  const std::vector<Json> records = page.ItemsOf("Records");
  for (const Json& record : records) {
    visit(record);
    const Json change = record.At("dynamodb");
    shard.sequence = change.Get<std::string>("SequenceNumber");
    const std::optional<Json> time = change.Find("ApproximateCreationDateTime");
    if (time && time->IsNumber()) shard.last_record_at = FromEpochMillis(std::llround(time->As<double>() * 1000));
  }
  shard.empty_pages = records.empty() ? std::min(shard.empty_pages + 1, kEmptyPagesAtEnd) : 0;
  shard.iterator = page.GetOr<std::string>("NextShardIterator");
  shard.done = shard.iterator.empty();
  if (shard.done) listed_at_.reset();
  return !records.empty();
}

void Shards::DoubtEnds() {
  for (auto& [id, shard] : shards_) shard.empty_pages = 0;
}

bool Shards::HasReached(Instant time) const {
  return listed_at_ && std::ranges::all_of(shards_, [&](const auto& entry) {
           const Shard& shard = entry.second;
           return shard.done || shard.last_record_at > time ||
                  (!shard.is_closed && shard.empty_pages == kEmptyPagesAtEnd);
         });
}

}  // namespace firn::ingest::dynamodb
