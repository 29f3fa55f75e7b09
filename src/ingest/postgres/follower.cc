#include "ingest/postgres/follower.h"

#include "ingest/postgres/wal_messages.h"

namespace firn::ingest::postgres {
namespace {

using namespace std::chrono_literals;
using Time = std::chrono::steady_clock;

constexpr Millis kCommitEvery = 500ms;
// The slot holds the whole server's log, so it must move even while its own tables rest.
constexpr Millis kAdvanceEvery = 2s;
// PostgreSQL tells of a new table or column only with its next row, and of a dropped one never.
constexpr Millis kDescribeEvery = 5s;

class Follower {
 public:
  Follower(Feed& feed, Targets& targets, WalStream& stream, Lsn from, const std::function<Layout()>& describe)
      : feed_(feed), targets_(targets), stream_(stream), describe_(describe), applied_(from), stored_(from) {}

  void Run(std::optional<Lsn> until) {
    Commit();
    while (!until || stored_ < *until) {
      feed_.CheckGoesOn();
      const std::string chunk = stream_.Next(50ms);
      is_due_ = Time::now() >= committed_at_ + kCommitEvery;
      for (std::string_view rest = chunk; !rest.empty();) Take(MessageReader(WalStream::TakeMessage(rest)));
      if (in_transaction_) continue;
      if (Time::now() >= described_at_ + kDescribeEvery) Reconcile();
      const bool moved = applied_ > stored_ && Time::now() >= committed_at_ + kAdvanceEvery;
      if (moved || (is_due_ && feed_.HasChanges()) || (until && applied_ >= *until)) Commit();
    }
  }

 private:
  void Commit() {
    if (may_be_altered_) targets_.Reconcile(describe_());
    may_be_altered_ = false;
    targets_.Commit(applied_);
    stream_.Confirm(stored_ = applied_);
    committed_at_ = Time::now();
    is_due_ = false;
  }

  void Reconcile() {
    const std::optional<std::string> refusal = targets_.layout().refusal;
    targets_.Reconcile(describe_());
    described_at_ = Time::now();
    if (!in_transaction_ && refusal != targets_.layout().refusal) Commit();
  }

  void Take(MessageReader message) {
    const char kind = message.Byte();
    if (kind == 'k') {
      const auto read_to = message.Number<Lsn>();
      if (!in_transaction_) applied_ = std::max(applied_, read_to);
    } else if (kind == 'w') {
      message.Bytes(3 * sizeof(Lsn));
      TakeLogical(message);
    }
  }

  void TakeLogical(MessageReader& message) {
    switch (const char kind = message.Byte()) {
      case 'B':
        message.Number<Lsn>();
        feed_.NoteWaiting(message.Time());
        in_transaction_ = true;
        break;
      case 'C':
        message.Bytes(1 + sizeof(Lsn));
        applied_ = message.Number<Lsn>();
        in_transaction_ = false;
        if (is_due_) Commit();
        break;
      case 'R':
        return TakeRelation(message);
      case 'T':
        return TakeTruncation(message);
      case 'I':
      case 'U':
      case 'D':
        return TakeRow(kind, message);
      default:  // Origins and the names of types.
        break;
    }
  }

  void TakeRelation(MessageReader& message) {
    const auto oid = message.Number<uint32_t>();
    message.Text();
    message.Text();
    message.Byte();
    std::vector<Column> columns(message.Number<uint16_t>());
    for (Column& column : columns) {
      column.is_key = (message.Byte() & 1) != 0;
      column.name = message.Text();
      column.type_oid = message.Number<uint32_t>();
      column.modifier = static_cast<int32_t>(message.Number<uint32_t>());
    }
    may_be_altered_ = true;
    if (!targets_.Knows(oid, columns)) Reconcile();
    targets_.Expect(oid, std::move(columns));
  }

  void TakeTruncation(MessageReader& message) {
    const auto count = message.Number<uint32_t>();
    message.Byte();
    for (uint32_t i = 0; i < count; ++i) {
      if (TargetTable* table = targets_.Find(message.Number<uint32_t>())) table->Truncate();
    }
  }

  void TakeRow(char kind, MessageReader& message) {
    TargetTable* table = targets_.Find(message.Number<uint32_t>());
    if (table == nullptr) return;
    old_.clear();
    if (message.Byte() != 'N') {
      message.Read(old_);
      if (kind == 'D') return table->Delete(old_);
      message.Byte();
    }
    message.Read(new_);
    kind == 'I' ? table->Insert(new_) : table->Update(old_, new_);
  }

  Feed& feed_;
  Targets& targets_;
  WalStream& stream_;
  const std::function<Layout()>& describe_;
  Lsn applied_;
  Lsn stored_;
  bool in_transaction_ = false;
  bool is_due_ = false;
  bool may_be_altered_ = false;  // PostgreSQL has described a table since the last commit.
  Time::time_point committed_at_;
  Time::time_point described_at_ = Time::now();
  Tuple old_;
  Tuple new_;
};

}  // namespace

void Follow(Feed& feed, Targets& targets, WalStream& stream, Lsn from, std::optional<Lsn> until,
            const std::function<Layout()>& describe) {
  Follower(feed, targets, stream, from, describe).Run(until);
}

}  // namespace firn::ingest::postgres
