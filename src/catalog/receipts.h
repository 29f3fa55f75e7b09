#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "catalog/context.h"

namespace firn::catalog {

// What clients are told. Receipts are kept twice as long, for slow clocks and requests.
inline constexpr std::chrono::minutes kRetryKeyLifetime{30};

// How a request with a retry key ended.
struct Receipt {
  int refusal_status = 0;  // 0 if it took effect.
  std::string result;      // What a repeated reply is built from; each operation says what it leaves here.
};

// Called inside the transaction of every change, so that the change and its receipt land together.
// Does nothing for a caller without a retry key.
void LeaveReceipt(db::Transaction& txn, const access::Caller& caller, Instant now, const Receipt& receipt = {});

class Receipts {
 public:
  explicit Receipts(const Context& context) : context_(context) {}

  // Fails with kContradictory if the key was used for another request.
  std::optional<Receipt> Find(const access::Caller& caller) const;
  void Leave(const access::Caller& caller, const Receipt& receipt) const;

 private:
  Context context_;
};

}  // namespace firn::catalog
