#include "ingest/postgres/source.h"

#include "ingest/postgres/first_copy.h"
#include "ingest/postgres/follower.h"
#include "ingest/postgres/slot.h"

namespace firn::ingest::postgres {
namespace {

constexpr int kOldestVersion = 13;
constexpr Millis kPatience = std::chrono::seconds(20);

bool Repeats(const Integration& integration) { return integration.continuous.value_or(true); }

Layout Describe(Session& session, const Integration& integration) {
  return Layout::Describe(session, DataFilter(integration.data_filter), Repeats(integration));
}

void CopyAll(Session& session, Targets& targets) {
  for (const Table& table : targets.layout().tables) CopyRows(session, table, *targets.Find(table.oid));
  session.Run("COMMIT");
}

void CheckServer(Session& session, const Integration& integration) {
  if (session.version() < kOldestVersion)
    Fail(Code::kInvalid, "the source must be PostgreSQL {} or later", kOldestVersion);
  if (Repeats(integration) && session.Run("SHOW wal_level").at(0).at(0) != "logical") {
    Fail(Code::kInvalid, "the source needs wal_level = logical");
  }
}

class Postgres final : public SourceKind {
 public:
  explicit Postgres(const Context& context) : context_(context) {}

  std::vector<std::string> Survey(const Integration& integration) const override {
    Session session = ConnectBriefly(integration);
    CheckServer(session, integration);
    const Layout layout = Describe(session, integration);
    if (layout.refusal) Fail(Code::kInvalid, "{}", *layout.refusal);
    if (layout.tables.empty()) Fail(Code::kInvalid, "the DataFilter includes no table of the source");
    for (const Table& table : layout.tables) {
      const auto find = [&](db::Transaction& txn) {
        return ownership::Find(txn, integration.target_arn, table.SourceName());
      };
      TargetTable::PartitioningOf(
          table, context_.database().Read(find).value_or(TablePair()).settings.value_or(TableSettings()));
    }
    return layout.SourceNames();
  }

  void Run(Feed& feed) const override {
    Session session = Connect(feed.integration(), Session::Mode::kQueries, [&feed] { feed.CheckGoesOn(); });
    Repeats(feed.integration()) ? Replicate(feed, session) : CopyOnce(feed, session);
  }

  void Leave(const Integration& integration) const override {
    if (!Repeats(integration)) return;
    Session session = ConnectBriefly(integration);
    Slot(session, integration.Id()).Drop();
  }

 private:
  Session Connect(const Integration& integration, Session::Mode mode, std::function<void()> goes_on) const {
    return {Connections(context_).LoginOf(integration.source_arn), context_.options.ca_bundle, mode,
            std::move(goes_on)};
  }

  Session ConnectBriefly(const Integration& integration) const {
    return Connect(integration, Session::Mode::kQueries, [deadline = std::chrono::steady_clock::now() + kPatience] {
      if (std::chrono::steady_clock::now() > deadline) Fail(Code::kInvalid, "PostgreSQL does not answer");
    });
  }

  static void CopyOnce(Feed& feed, Session& session) {
    const Integration& integration = feed.integration();
    session.Run("BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ");
    const Layout layout = Describe(session, integration);
    if (integration.position) {
      if (Layout::Parse(integration.layout.value()).SourceNames() != layout.SourceNames())
        throw Reload("other tables are wanted");
      return feed.CommitOnlyPosition(std::string(*integration.position));
    }
    feed.Claim(layout.SourceNames());
    Targets targets(feed, layout);
    CopyAll(session, targets);
    targets.Commit(0);
  }

  void Replicate(Feed& feed, Session& session) const {
    const Integration& integration = feed.integration();
    const Slot slot(session, integration.Id());
    const Layout layout = Describe(session, integration);
    Session replication = Connect(integration, Session::Mode::kReplication, [&feed] { feed.CheckGoesOn(); });
    const bool is_first = !integration.position;
    Lsn position = ParseLsn(integration.position.value_or(""));
    std::optional<Targets> targets;
    if (is_first) {
      feed.Claim(layout.SourceNames());
      position = slot.Create(replication, layout);
      Layout seen = Describe(replication, integration);
      if (const auto reason = layout.BreakIn(seen)) throw Reload(*reason);
      CopyAll(replication, targets.emplace(feed, std::move(seen)));
      targets->Commit(position);
      if (!feed.Follows()) return;
    } else {
      slot.Free();
      if (const auto reason = Layout::Parse(integration.layout.value()).BreakIn(layout)) throw Reload(*reason);
      if (const auto reason = slot.GapAfter(position, layout)) throw Reload(*reason);
      targets.emplace(feed, layout);
    }

    std::optional<Lsn> until;
    if (!feed.Follows()) until = ParseLsn(session.Run("SELECT pg_current_wal_flush_lsn()").at(0).at(0));
    slot.Start(replication, position);
    WalStream stream(replication, position);
    Follow(feed, *targets, stream, position, until, [&] {
      Layout present = Describe(session, integration);
      if (const auto reason = slot.GapAfter(ParseLsn(integration.position.value()), targets->layout()))
        throw Reload(*reason);
      return present;
    });
  }

  const Context context_;
};

}  // namespace

std::unique_ptr<SourceKind> NewSource(const Context& context) { return std::make_unique<Postgres>(context); }

}  // namespace firn::ingest::postgres
