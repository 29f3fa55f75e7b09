#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/db/database.h"

namespace firn::ingest::firehose {

struct Stream {
  std::string arn;
  std::string id;           // A namesake has another.
  std::string destination;  // As JSON.
  int64_t version = 1;
  Instant created_at;
  std::optional<Instant> updated_at;
  int64_t last_number = 0;
  int64_t buffered_bytes = 0;
  std::optional<Instant> failing_since;
  std::optional<std::string> failure;
  int64_t flush_through = 0;  // The batches up to this one wait for no hint.

  std::string Name() const { return arn.substr(arn.find('/') + 1); }
};

// The records of one request.
struct RecordBatch {
  int64_t number = 0;
  Instant arrived_at;
  int64_t bytes = 0;
  std::string records;  // A line of base64 for each.
};

// An object for the error bucket.
struct Reject {
  std::string key;
  std::string content;
};

// The statements on `streams` and their buffers, which also count what waits for the error bucket.
namespace stream_rows {

std::optional<Stream> Find(db::Transaction& txn, const std::string& arn);
std::optional<Stream> FindById(db::Transaction& txn, const std::string& id);
// Those whose ARNs begin so, in their order.
std::vector<Stream> List(db::Transaction& txn, const std::string& scope);
// Inserts it, or replaces its destination, version and failure.
void Store(db::Transaction& txn, const Stream& stream);
void Delete(db::Transaction& txn, const Stream& stream);

// Gives the batch its number, and brings the stream up to date.
void AddBatch(db::Transaction& txn, Stream& stream, RecordBatch& batch);
std::optional<RecordBatch> BatchAfter(db::Transaction& txn, const std::string& id, int64_t number);
// Without its records.
std::optional<RecordBatch> OldestBatch(db::Transaction& txn, const std::string& id);
void Flush(db::Transaction& txn, const std::string& id);
// They had that many bytes.
void DeleteBatches(db::Transaction& txn, const std::string& id, int64_t through, int64_t bytes);

void AddReject(db::Transaction& txn, const std::string& id, const Reject& reject);
std::optional<Reject> FirstReject(db::Transaction& txn, const std::string& id);
void DeleteReject(db::Transaction& txn, const std::string& id, const Reject& reject);

}  // namespace stream_rows
}  // namespace firn::ingest::firehose
