#include "app/serve.h"

#include <sys/resource.h>

#include <csignal>

#include "access/iam/directory.h"
#include "access/policy/policy_authorizer.h"
#include "access/sessions/keyring.h"
#include "api/gateway.h"
#include "app/data_folder.h"
#include "app/deployment.h"
#include "app/master_key.h"
#include "app/presence.h"
#include "app/stores.h"
#include "catalog/resources.h"
#include "ingest/ingestion.h"
#include "maintenance/maintenance.h"
#include "maintenance/storage/storage.h"
#include "platform/base/heap.h"
#include "platform/base/local_paths.h"
#include "platform/http/server.h"
#include "platform/jobs/chore.h"
#include "platform/objects/local/encryption.h"
#include "platform/objects/s3/direct_access.h"
#include "replication/replication.h"
#include "sql/engine/engine.h"
#include "sql/executions/executions.h"
#include "sql/statements/statements.h"

namespace firn::app {
namespace {

// Threads inherit the mask, so only the one that waits for these signals gets them.
sigset_t PrepareProcess() {
  PrepareHeap();
  // Both are better seen as errors from the call that caused them.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGTERM);
  sigaddset(&stop_signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
  return stop_signals;
}

void AwaitStop(const sigset_t& stop_signals) {
  int signal = 0;
  sigwait(&stop_signals, &signal);
  // A second Ctrl-C ends the process at once, which is as safe as any crash.
  sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  pthread_sigmask(SIG_UNBLOCK, &interrupt, nullptr);
}

std::unique_ptr<access::AuditLog> OpenAuditLog(const Config& config, const Clock& clock, Metrics& metrics) {
  if (config.audit_log.empty()) return nullptr;
  auto log = std::make_unique<access::AuditLog>(config.audit_log, config.audit_log_bytes, clock);
  metrics.Gauge("firn_audit_failures", "Writes to the audit log that have failed since the start.",
                [opened = log.get()] { return static_cast<double>(opened->failures()); });
  return log;
}

// This process alone has the data folder, so any lease of this node's is that of one which died.
void ResumeJobs(db::Database& database, const Clock& clock) {
  try {
    if (!database.Read(jobs::AnyAttempt)) return;
    database.Write([&](db::Transaction& txn) { jobs::EndAllAttempts(txn, clock.Now(), database.membership().node); });
  } catch (const Error& error) {
    Log(LogLevel::kWarning, "unfinished jobs will resume when their leases end").With("error", error.what());
  }
}

std::string UrlOf(http::Address address, bool secure) {
  if (address.host == "0.0.0.0") address.host = "127.0.0.1";
  if (address.host == "::") address.host = "::1";
  return fmt::format("{}://{}", secure ? "https" : "http", address.ToString());
}

std::vector<Metrics::Family> CountJobs(db::Database& database, Instant now) {
  db::Row row = database.Read([&](db::Transaction& txn) {
    return txn
        .Query(
            "SELECT COUNT(CASE WHEN attempt IS NULL AND ready_at <= $1 THEN 1 END), COUNT(attempt), "
            "COUNT(CASE WHEN failures > 0 THEN 1 END) FROM jobs",
            {now})
        .at(0);
  });
  std::vector<Metrics::Family> families = {{"firn_jobs_ready", "Jobs that are due and wait for a worker."},
                                           {"firn_jobs_running", "Jobs under way."},
                                           {"firn_jobs_failing", "Jobs whose last attempt failed."}};
  for (Metrics::Family& family : families) {
    family.samples.emplace_back(Metrics::Labels(), static_cast<double>(row.Integer()));
  }
  return families;
}

void AddGauges(Metrics& metrics, const http::Server& server, const catalog::Catalog& catalog) {
  metrics.Gauge("firn_connections", "Open client connections.",
                [&] { return static_cast<double>(server.connections()); });
  metrics.Gauge("firn_metadata_cache_bytes", "Estimated memory held by cached table metadata.",
                [&] { return static_cast<double>(catalog.cache.bytes()); });
  metrics.Gauge("firn_tables_awaiting_files", "Tables with commits whose metadata files are yet to be written.",
                [&] { return static_cast<double>(catalog.write_behind.tables_waiting()); });
}

sql::ExecutionOptions QueryOptions(const Config& config) {
  return {.folder = config.data + "/query-results",
          .concurrency = config.query_concurrency,
          .queue_length = config.query_queue,
          .time_limit = config.query_time_limit,
          .retention = {.results = config.query_results_period,
                        .result_bytes = static_cast<int64_t>(config.query_results_bytes)},
          .trino = config.trino};
}

void CheckReady(db::Database& database, const objects::S3Store* store) {
  try {
    database.Read([](db::Transaction& txn) { txn.Query("SELECT 1"); });
    if (store != nullptr) store->CheckReachable();
  } catch (const Error& error) {
    // Anybody may ask, so the addresses in the cause stay in the log.
    Log(LogLevel::kWarning, "not ready").With("error", error.what());
    Fail(Code::kBusy, "the database or the store cannot be reached");
  }
}

objects::EncryptionCheck EncryptionCheckOf(const objects::S3Store* store) {
  if (store == nullptr) return objects::CheckLocalEncryption;
  return [store](const objects::Encryption& encryption) { store->CheckEncryption(encryption); };
}

// A node without the role of a worker still queues jobs.
Config WithWorkers(Config config) {
  config.ingest.does_jobs = config.does_jobs;
  if (!config.does_jobs) config.maintenance_workers = config.replication.workers = 0;
  return config;
}

// Statements come first, while their clients can still ask how they ended.
void Drain(sql::Executions& executions, http::Server& server, Millis patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  executions.Drain(patience);
  server.Drain(std::max(std::chrono::ceil<Millis>(deadline - std::chrono::steady_clock::now()), Millis(0)));
}

}  // namespace

void Serve(const Config& settings, const std::function<void(const Addresses&)>& on_ready) {
  const Config config = WithWorkers(settings);
  const sigset_t stop_signals = PrepareProcess();
  SetLogLevel(config.log_level);
  const http::TlsContext tls =
      config.tls_key.empty() ? nullptr : http::LoadTlsContext(config.tls_certificate, config.tls_key);

  const DataFolder folder(config.data);
  http::Listener listener(config.listen);
  const std::unique_ptr<db::Database> database = OpenDatabase(config, folder);
  CheckStoreFits(config, *database);
  const access::Vault vault = OpenVault(config, folder, *database);
  const SystemClock clock;
  Stores stores(config, *database, clock);
  RecordStore(config, *database);
  std::optional<objects::DirectAccess> direct;
  if (stores.remote() != nullptr && config.storage_direct) direct.emplace(*stores.remote());
  const aws::Credentials root_key = config.root_key ? *config.root_key : folder.EnsureRootKey();
  const access::Keyring keyring(root_key, *database, vault, clock, access::oidc::NamesOf(config.oidc_providers));
  const access::Authenticator authenticator(keyring, clock);
  const access::PolicyAuthorizer authorizer(*database, clock, catalog::ReadResourceTags);
  catalog::Catalog catalog({*database, stores.all(), authorizer, clock, stores.remote() != nullptr},
                           {.cache_bytes = config.cache_bytes});
  Presence::Announce(catalog);
  ResumeJobs(*database, clock);
  replication::Replication replication(catalog, config.replication);
  maintenance::Storage storage(catalog, {.tiers = stores.tiered(),
                                         .check_encryption = EncryptionCheckOf(stores.remote()),
                                         .automatic = config.automatic_maintenance});
  maintenance::Maintenance maintenance(catalog, {.automatic = config.automatic_maintenance,
                                                 .workers = config.maintenance_workers,
                                                 .memory_bytes = config.compaction_memory_bytes,
                                                 .undrop_period = config.undrop_period,
                                                 .tiering = &storage.tiering(),
                                                 .share_bytes = config.compaction_share_bytes});
  replication.Start();
  ingest::Ingestion ingestion(catalog, vault, config.ingest);
  Metrics metrics;
  metrics.Collector([&] { return ingestion.meters.Scrape(clock.Now()); });
  metrics.Collector([&] { return replication.Scrape(); });
  metrics.Collector([&] { return CountJobs(*database, clock.Now()); });
  metrics.Collector([&] { return storage.Scrape(); });
  if (const objects::S3Store* remote = stores.remote()) {
    metrics.Gauge("firn_store_requests_total", "Requests sent to the object store.",
                  [remote] { return static_cast<double>(remote->remote().requests()); });
  }
  const std::unique_ptr<access::AuditLog> audit_log = OpenAuditLog(config, clock, metrics);
  sql::Engine engine(catalog, {.scratch = config.data + "/scratch",
                               .memory_bytes = config.query_memory_bytes,
                               .spill_bytes = config.query_spill_bytes});
  const sql::Services services{catalog, maintenance, engine};
  sql::Executions executions(services, QueryOptions(config), metrics);
  const Presence presence(catalog, executions);
  const jobs::Chore trimming("cannot return free memory", std::chrono::seconds(20),
                             [](const std::stop_token&) { ReturnFreeMemory(); });
  const access::iam::Directory directory{*database, authorizer, vault, clock};
  access::ConsoleSessions console(*database, authenticator, vault, clock, config.console_lifetime);
  const bool has_console = config.console && config.serves_clients;
  api::Gateway gateway(
      catalog, maintenance, storage, replication, ingestion, executions, authenticator, directory, metrics,
      {config.region, config.domains, audit_log.get(),
       config.vended_credentials ? std::optional(config.vended_lifetime) : std::nullopt, config.oidc_providers,
       direct ? &*direct : nullptr, [&] { CheckReady(*database, stores.remote()); }, config.serves_clients,
       has_console ? &console : nullptr});

  const std::string url = UrlOf(listener.address(), tls != nullptr);
  folder.Announce(url, config.region, root_key.access_key_id);
  ConcealLocalPaths();
  http::Server server(std::move(listener), gateway,
                      {.tls = tls, .stall_timeout = config.stall_timeout, .max_connections = config.max_connections});
  AddGauges(metrics, server, catalog);
  Log(LogLevel::kInfo, "ready").With("url", url).With("data", config.data);
  const std::string link =
      config.console_link ? "#link=" + console.MakeLink(keyring.Get(root_key.access_key_id, "")->holder) : "";
  on_ready({url, has_console ? url + "/console/" + link : ""});

  AwaitStop(stop_signals);
  Log(LogLevel::kInfo, "draining").With("connections", server.connections());
  Drain(executions, server, config.drain_timeout);
  ingestion.Stop();
  replication.Stop();
  maintenance.runner().Stop();
  if (!catalog.write_behind.Flush()) {
    Fail(Code::kInternal,
         "some metadata files could not be written; their commits are safe, and the next start tries again");
  }
  Log(LogLevel::kInfo, "stopped");
}

}  // namespace firn::app
