#include "ingest/firehose/stream_rows.h"

namespace firn::ingest::firehose::stream_rows {
namespace {

std::vector<Stream> Select(db::Transaction& txn, std::string_view condition, db::Parameters parameters) {
  constexpr std::string_view kSelect =
      "SELECT arn, id, destination, version, created_at, updated_at, last_number, buffered_bytes, failing_since, "
      "failure, "
      "flush_through FROM streams WHERE ";
  std::vector<Stream> streams;
  for (db::Row& row : txn.Query(std::string(kSelect).append(condition), parameters)) {
    streams.push_back({row.Text(), row.Text(), row.Text(), row.Integer(), row.Time(), row.OptionalTime(), row.Integer(),
                       row.Integer(), row.OptionalTime(), row.OptionalText(), row.Integer()});
  }
  return streams;
}

std::optional<Stream> First(std::vector<Stream> streams) {
  return streams.empty() ? std::nullopt : std::optional(std::move(streams.front()));
}

void Weigh(db::Transaction& txn, const std::string& id, int64_t added_bytes) {
  txn.Execute("UPDATE streams SET buffered_bytes = buffered_bytes + $2 WHERE id = $1", {id, added_bytes});
}

}  // namespace

std::optional<Stream> Find(db::Transaction& txn, const std::string& arn) {
  return First(Select(txn, "arn = $1", {arn}));
}
std::optional<Stream> FindById(db::Transaction& txn, const std::string& id) {
  return First(Select(txn, "id = $1", {id}));
}

std::vector<Stream> List(db::Transaction& txn, const std::string& scope) {
  return Select(txn, "arn >= $1 AND arn < $2 ORDER BY arn", {scope, scope + "~"});
}

void Store(db::Transaction& txn, const Stream& stream) {
  txn.Execute(
      "INSERT INTO streams VALUES ($1, $2, $3, $4, $5, $6, 0, 0, $7, $8, 0) ON CONFLICT (arn) DO UPDATE SET "
      "destination = $3, version = $4, updated_at = $6, failing_since = $7, failure = $8",
      {stream.arn, stream.id, stream.destination, stream.version, stream.created_at, stream.updated_at,
       stream.failing_since, stream.failure});
}

void Delete(db::Transaction& txn, const Stream& stream) {
  txn.Execute("DELETE FROM streams WHERE id = $1", {stream.id});
  txn.Execute("DELETE FROM tags WHERE resource_id = $1", {stream.arn});
}

void AddBatch(db::Transaction& txn, Stream& stream, RecordBatch& batch) {
  batch.number = ++stream.last_number;
  stream.buffered_bytes += batch.bytes;
  txn.Execute("INSERT INTO stream_batches VALUES ($1, $2, $3, $4, $5)",
              {stream.id, batch.number, batch.arrived_at, batch.bytes, batch.records});
  txn.Execute("UPDATE streams SET last_number = $2, buffered_bytes = $3 WHERE id = $1",
              {stream.id, stream.last_number, stream.buffered_bytes});
}

std::optional<RecordBatch> BatchAfter(db::Transaction& txn, const std::string& id, int64_t number) {
  auto row = txn.QueryOne(
      "SELECT number, arrived_at, bytes, records FROM stream_batches WHERE stream = $1 AND number > $2 ORDER BY number "
      "LIMIT 1",
      {id, number});
  if (!row) return std::nullopt;
  return RecordBatch{row->Integer(), row->Time(), row->Integer(), row->Text()};
}

std::optional<RecordBatch> OldestBatch(db::Transaction& txn, const std::string& id) {
  auto row =
      txn.QueryOne("SELECT number, arrived_at FROM stream_batches WHERE stream = $1 ORDER BY number LIMIT 1", {id});
  return row ? std::optional(RecordBatch{row->Integer(), row->Time()}) : std::nullopt;
}

void Flush(db::Transaction& txn, const std::string& id) {
  txn.Execute("UPDATE streams SET flush_through = last_number, failure = NULL WHERE id = $1", {id});
}

void DeleteBatches(db::Transaction& txn, const std::string& id, int64_t through, int64_t bytes) {
  txn.Execute("DELETE FROM stream_batches WHERE stream = $1 AND number <= $2", {id, through});
  Weigh(txn, id, -bytes);
}

void AddReject(db::Transaction& txn, const std::string& id, const Reject& reject) {
  txn.Execute("INSERT INTO stream_rejects VALUES ($1, $2, $3)", {id, reject.key, reject.content});
  Weigh(txn, id, std::ssize(reject.content));
}

std::optional<Reject> FirstReject(db::Transaction& txn, const std::string& id) {
  auto row = txn.QueryOne("SELECT key, content FROM stream_rejects WHERE stream = $1 ORDER BY key LIMIT 1", {id});
  if (!row) return std::nullopt;
  return Reject{row->Text(), row->Text()};
}

void DeleteReject(db::Transaction& txn, const std::string& id, const Reject& reject) {
  if (txn.Execute("DELETE FROM stream_rejects WHERE stream = $1 AND key = $2", {id, reject.key}) == 0) return;
  Weigh(txn, id, -std::ssize(reject.content));
}

}  // namespace firn::ingest::firehose::stream_rows
