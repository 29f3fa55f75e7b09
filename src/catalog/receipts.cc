#include "catalog/receipts.h"

namespace firn::catalog {

void LeaveReceipt(db::Transaction& txn, const access::Caller& caller, Instant now, const Receipt& receipt) {
  if (!caller.retry_key) return;
  txn.Execute("DELETE FROM receipts WHERE expires_at <= $1", {now});
  const int64_t added = txn.Execute("INSERT INTO receipts VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
                                    {caller.arn, caller.retry_key->key, caller.retry_key->request_hash,
                                     receipt.refusal_status, receipt.result, now + 2 * kRetryKeyLifetime});
  if (added == 0) Fail(Code::kBusy, "another request with this idempotency key has just ended; try again");
}

std::optional<Receipt> Receipts::Find(const access::Caller& caller) const {
  if (!caller.retry_key) return std::nullopt;
  const access::RetryKey& retry = *caller.retry_key;
  std::optional<db::Row> row = context_.database.Read([&](db::Transaction& txn) {
    return txn.QueryOne(
        "SELECT request_hash, refusal_status, result FROM receipts WHERE caller = $1 AND key = $2 AND expires_at > $3",
        {caller.arn, retry.key, context_.clock.Now()});
  });
  if (!row) return std::nullopt;
  if (row->Text() != retry.request_hash) {
    Fail(Code::kContradictory, "the idempotency key {} was used for another request", retry.key);
  }
  return Receipt{static_cast<int>(row->Integer()), row->Text()};
}

void Receipts::Leave(const access::Caller& caller, const Receipt& receipt) const {
  if (!caller.retry_key) return;
  context_.database.Write([&](db::Transaction& txn) { LeaveReceipt(txn, caller, context_.clock.Now(), receipt); });
}

}  // namespace firn::catalog
