#include "app/config.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "app/config_file.h"
#include "platform/aws/arn.h"
#include "platform/http/client.h"
#include "platform/objects/s3/keys.h"

namespace firn::app {
namespace {

size_t Number(const std::string& text, size_t lowest, size_t highest) {
  const std::optional<size_t> value = ParseInteger<size_t>(text);
  if (!value || *value < lowest || *value > highest) {
    Fail(Code::kInvalid, "\"{}\" is not a whole number from {} to {}", text, lowest, highest);
  }
  return *value;
}

Millis Seconds(const std::string& text, size_t lowest) { return std::chrono::seconds(Number(text, lowest, 86'400)); }

bool Switch(const std::string& text) {
  if (text != "true" && text != "false") Fail(Code::kInvalid, "\"{}\" is not true or false", text);
  return text == "true";
}

void SetData(Config& config, const std::string& text) {
  if (text.empty()) Fail(Code::kInvalid, "it names no folder");
  config.data = text;
  config.ingest.scratch = text + "/scratch";
}

void SetColdStorage(Config& config, const std::string& text) {
  if (text.find("://") != std::string::npos) Fail(Code::kInvalid, "\"{}\" is not a folder", text);
  config.cold_storage = text;
}

void SetDatabase(Config& config, const std::string& text) {
  // The text may hold a password.
  if (!text.empty() && !text.starts_with("postgresql://") && !text.starts_with("postgres://"))
    Fail(Code::kInvalid, "it must begin with postgresql://");
  config.database = text;
}

void SetStorage(Config& config, const std::string& text) {
  if (text.empty()) return;
  std::optional<objects::ObjectPath> root = objects::ObjectPath::FromUri(text);
  while (root && root->key.ends_with('/')) root->key.pop_back();
  if (!root || !objects::IsPortableKey(text) || (!root->key.empty() && objects::EscapeKey(root->key) != root->key))
    Fail(Code::kInvalid, "\"{}\" is not s3://BUCKET or s3://BUCKET/PREFIX", text);
  if (!config.cold_storage.empty()) Fail(Code::kInvalid, "it has storage classes in place of cold-storage");
  config.storage = {.root = std::move(*root)};
}

// For a setting that a remote store needs, and that is of no use without one.
bool GoesWithStorage(const Config& config, const std::string& text) {
  if (text.empty() == config.storage.has_value()) Fail(Code::kInvalid, "it and storage go together");
  return !text.empty();
}

void SetRoles(Config& config, const std::string& text) {
  config.serves_clients = config.does_jobs = false;
  for (const std::string_view role : Split(text, ',')) {
    if (Trim(role) != "api" && Trim(role) != "worker") Fail(Code::kInvalid, "\"{}\" is not api or worker", role);
    (Trim(role) == "api" ? config.serves_clients : config.does_jobs) = true;
  }
  if (config.serves_clients == config.does_jobs || (config.storage && !config.database.empty())) return;
  Fail(Code::kInvalid, "a node with one role needs others, and so database and storage");
}

void SetTrino(Config& config, const std::string& text) {
  for (const std::string_view one : Split(text, ',')) {
    if (Trim(one).empty()) continue;
    sql::trino::Binding binding = sql::trino::Binding::Parse(Trim(one), config.trino_password);
    if (std::ranges::count(config.trino, binding.workgroup, &sql::trino::Binding::workgroup) > 0)
      Fail(Code::kInvalid, "the workgroup {} is given twice", binding.workgroup);
    config.trino.push_back(std::move(binding));
  }
}

void SetRegion(Config& config, const std::string& text) {
  if (!aws::IsRegionName(text)) Fail(Code::kInvalid, "\"{}\" is not a region's name, such as us-east-1", text);
  config.region = text;
}

void SetDomains(Config& config, const std::string& text) {
  for (const std::string_view domain : Split(text, ',')) {
    if (!Trim(domain).empty()) config.domains.push_back(AsciiLower(Trim(domain)));
  }
}

void SetProviders(Config& config, const std::string& text) {
  for (const std::string_view one : Split(text, ',')) {
    if (Trim(one).empty()) continue;
    access::oidc::Settings provider = access::oidc::Settings::Parse(Trim(one));
    if (std::ranges::count(config.oidc_providers, provider.Name(), &access::oidc::Settings::Name) > 0) {
      Fail(Code::kInvalid, "the provider {} is given twice", provider.Name());
    }
    config.oidc_providers.push_back(std::move(provider));
  }
}

void SetLevel(Config& config, const std::string& text) {
  const std::optional<LogLevel> level = ParseLogLevel(text);
  if (!level) Fail(Code::kInvalid, "\"{}\" is not info, warning or error", text);
  config.log_level = *level;
}

void SetAuditLog(Config& config, const std::string& text) {
  if (text != "off") config.audit_log = text.empty() ? config.data + "/audit.log" : text;
}

void SetPeers(Config& config, const std::string& text) {
  for (const std::string_view peer : Split(text, ',')) {
    if (Trim(peer).empty()) continue;
    const auto [region, url] = SplitOnce(Trim(peer), '=');
    if (!aws::IsRegionName(region) || url.empty()) Fail(Code::kInvalid, "\"{}\" is not REGION=URL", peer);
    if (!config.replication.peers.emplace(region, http::Client(std::string(url), "").url()).second) {
      Fail(Code::kInvalid, "the region {} is given twice", region);
    }
  }
  if (config.replication.peers.empty() || config.replication.peer_key) return;
  Fail(Code::kInvalid, "a peer needs a key: set FIRN_PEER_ACCESS_KEY_ID and FIRN_PEER_SECRET_ACCESS_KEY");
}

std::string Endpoint(const std::string& text) {
  std::string sample = text;
  std::erase_if(sample, [](char c) { return c == '{' || c == '}'; });
  if (!text.empty()) const http::Client checked(sample, "");
  return text;
}

void SetPostgresHosts(Config& config, const std::string& text) {
  for (const std::string_view one : Split(text, ',')) {
    const std::string host = AsciiLower(Trim(one));
    const bool has_port = host.find(':') != std::string::npos && !host.ends_with(']');
    if (!host.empty()) config.ingest.postgres_hosts.push_back(has_port ? host : host + ":5432");
  }
}

void SetKeyId(std::optional<aws::Credentials>& key, const std::string& text) {
  if (text.empty()) return;
  if (text.size() > 128 || !HasOnly(AsciiLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_-")) {
    Fail(Code::kInvalid, "an access key id has up to 128 letters, digits, _ and -");
  }
  key = aws::Credentials{text};
}

void SetSecret(std::optional<aws::Credentials>& key, const std::string& text) {
  if (text.empty() == key.has_value()) Fail(Code::kInvalid, "a key's id and secret go together");
  if (key) key->secret = text;
}

constexpr auto kSettings = std::to_array<Setting>({
    {"data", "DIR", "firn-data", "Folder for the database and the objects", SetData},
    {"cold-storage", "DIR", "", "Folder for the idle files of tables with Intelligent-Tiering", SetColdStorage},
    {"database", "URL", "", "Keep the state in this PostgreSQL database, which nodes can share", SetDatabase},
    {"database-connections", "N", "16", "How many connections read it, beside the one that writes",
     [](Config& config, const std::string& text) { config.database_connections = Number(text, 1, 1024); }},
    {"lease-seconds", "N", "20", "How long a node that falls silent keeps its jobs and locks",
     [](Config& config, const std::string& text) { config.lease = Seconds(text, 2); }},
    {"storage", "URL", "", "Keep the objects under this s3://BUCKET/PREFIX", SetStorage},
    {"storage-endpoint", "URL", "", "Where that store is",
     [](Config& config, const std::string& text) {
       if (GoesWithStorage(config, text)) config.storage.value().endpoint = http::Client(text, "").url();
     }},
    {"storage-access-key-id", "", "", "",
     [](Config& config, const std::string& text) {
       if (GoesWithStorage(config, text)) config.storage.value().signer.credentials.access_key_id = text;
     }},
    {"storage-secret-access-key", "", "", "",
     [](Config& config, const std::string& text) {
       if (GoesWithStorage(config, text)) config.storage.value().signer.credentials.secret = text;
     }},
    {"storage-region", "NAME", "us-east-1", "The store's region",
     [](Config& config, const std::string& text) {
       if (config.storage) config.storage->signer.region = text;
     }},
    {"storage-ca-bundle", "FILE", "", "PEM authorities for the store's certificate, in place of the system's",
     [](Config& config, const std::string& text) {
       if (config.storage) config.storage->ca_bundle = text;
     }},
    {"storage-tiered-class", "NAME", "INTELLIGENT_TIERING", "The store's class for tables with Intelligent-Tiering",
     [](Config& config, const std::string& text) {
       if (config.storage) config.storage->tiered_class = text;
     }},
    {"storage-cache-mib", "N", "8192", "Disk for what has been read from the store",
     [](Config& config, const std::string& text) { config.storage_cache_bytes = Number(text, 0, 1 << 30) << 20; }},
    {"storage-direct", "BOOL", "true", "Whether remote signing sends clients to the store itself",
     [](Config& config, const std::string& text) { config.storage_direct = Switch(text); }},
    {"roles", "LIST", "api,worker", "Whether this node answers clients, does jobs, or both", SetRoles},
    {"listen", "HOST:PORT", "127.0.0.1:8181", "Address to serve on; port 0 takes a free one",
     [](Config& config, const std::string& text) { config.listen = http::Address::Parse(text); }},
    {"region", "NAME", "us-east-1", "Region for `firn env`, and for clients that name none", SetRegion},
    {"domains", "LIST", "localhost", "Host names, with commas between, under which BUCKET.NAME is an S3 address",
     SetDomains},
    {"console", "BOOL", "true", "Whether to serve the web console at /console/",
     [](Config& config, const std::string& text) { config.console = Switch(text); }},
    {"console-link", "BOOL", "true", "Whether to print a link that signs in to it once, as root",
     [](Config& config, const std::string& text) { config.console_link = Switch(text); }},
    {"console-seconds", "N", "43200", "How long a session of the console lasts",
     [](Config& config, const std::string& text) {
       config.console_lifetime = std::chrono::seconds(Number(text, 1, 43'200));
     }},
    {"vended-credentials", "BOOL", "true", "Whether Iceberg clients that ask get a key to each table's files",
     [](Config& config, const std::string& text) { config.vended_credentials = Switch(text); }},
    {"vended-seconds", "N", "43200", "How long such a key lasts",
     [](Config& config, const std::string& text) {
       config.vended_lifetime = std::chrono::seconds(Number(text, 1, 604'800));
     }},
    {"oidc-providers", "LIST", "", "Whose tokens STS takes: \"issuer=URL audience=NAME\", with commas between",
     SetProviders},
    {"tls-certificate", "FILE", "", "Serve HTTPS with this PEM certificate chain",
     [](Config& config, const std::string& text) { config.tls_certificate = text; }},
    {"tls-key", "FILE", "", "The certificate's PEM key",
     [](Config& config, const std::string& text) {
       if (text.empty() != config.tls_certificate.empty())
         Fail(Code::kInvalid, "tls-key and tls-certificate go together");
       config.tls_key = text;
     }},
    {"log-level", "LEVEL", "info", "info logs every request; warning and error only trouble", SetLevel},
    {"audit-log", "FILE", "", "Where changes and denials are logged, if not in the data folder; or off", SetAuditLog},
    {"audit-log-mib", "N", "1024", "Disk for the audit log, whose oldest lines make room; 0 keeps all in one file",
     [](Config& config, const std::string& text) { config.audit_log_bytes = Number(text, 0, 1 << 30) << 20; }},
    {"max-connections", "N", "4096", "Clients past this are told to try again",
     [](Config& config, const std::string& text) { config.max_connections = Number(text, 1, 100'000); }},
    {"stall-seconds", "N", "10", "How long a client may stall within a request",
     [](Config& config, const std::string& text) { config.stall_timeout = Seconds(text, 1); }},
    {"drain-seconds", "N", "30", "How long requests may go on after SIGTERM",
     [](Config& config, const std::string& text) { config.drain_timeout = Seconds(text, 0); }},
    {"cache-mib", "N", "256", "Memory for table metadata",
     [](Config& config, const std::string& text) { config.cache_bytes = Number(text, 0, 1 << 20) << 20; }},
    {"automatic-maintenance", "BOOL", "true", "With false, only `firn maintain` compacts and cleans",
     [](Config& config, const std::string& text) { config.automatic_maintenance = Switch(text); }},
    {"maintenance-workers", "N", "4", "How many tables are maintained at once",
     [](Config& config, const std::string& text) { config.maintenance_workers = Number(text, 1, 256); }},
    {"compaction-memory-mib", "N", "512", "Memory for compacting one table; sorting spills the rest to $TMPDIR",
     [](Config& config, const std::string& text) { config.compaction_memory_bytes = Number(text, 16, 1 << 20) << 20; }},
    {"compaction-share-mib", "N", "1024", "The least part of a compaction that goes to another node's worker",
     [](Config& config, const std::string& text) {
       config.compaction_share_bytes = static_cast<int64_t>(Number(text, 0, 1 << 30) << 20);
     }},
    {"undrop-days", "N", "7", "How long a deleted table can be restored",
     [](Config& config, const std::string& text) { config.undrop_period = std::chrono::days(Number(text, 0, 3650)); }},
    {"peer-access-key-id", "", "", "",
     [](Config& config, const std::string& text) { SetKeyId(config.replication.peer_key, text); }},
    {"peer-secret-access-key", "", "", "",
     [](Config& config, const std::string& text) { SetSecret(config.replication.peer_key, text); }},
    {"peer", "REGION=URL", "", "Replicas in that region go to another Firn server; may be repeated", SetPeers},
    {"peer-ca-bundle", "FILE", "", "PEM authorities for peers' certificates, in place of the system's",
     [](Config& config, const std::string& text) { config.replication.peer_ca_bundle = text; }},
    {"replication-kib-per-second", "N", "0", "A limit on all files sent to replicas; 0 is none",
     [](Config& config, const std::string& text) {
       config.replication.bytes_per_second = Number(text, 0, 1 << 30) << 10;
     }},
    {"replication-workers", "N", "8", "How many tables are copied to each server at once",
     [](Config& config, const std::string& text) { config.replication.workers = Number(text, 1, 256); }},
    {"max-integrations", "N", "32", "How many integrations the server takes",
     [](Config& config, const std::string& text) { config.ingest.max_integrations = Number(text, 1, 1024); }},
    {"dynamodb-endpoint", "URL", "", "Where integrations find DynamoDB; it may hold {region}",
     [](Config& config, const std::string& text) { config.ingest.dynamodb_endpoint = Endpoint(text); },
     "AWS_ENDPOINT_URL_DYNAMODB"},
    {"dynamodb-streams-endpoint", "URL", "", "The same for its Streams, if they are elsewhere",
     [](Config& config, const std::string& text) { config.ingest.streams_endpoint = Endpoint(text); },
     "AWS_ENDPOINT_URL_DYNAMODB_STREAMS"},
    {"dynamodb-access-key-id", "", "", "",
     [](Config& config, const std::string& text) { config.ingest.dynamodb_key.access_key_id = text; },
     "AWS_ACCESS_KEY_ID"},
    {"dynamodb-secret-access-key", "", "", "",
     [](Config& config, const std::string& text) { config.ingest.dynamodb_key.secret = text; },
     "AWS_SECRET_ACCESS_KEY"},
    {"dynamodb-session-token", "", "", "",
     [](Config& config, const std::string& text) { config.ingest.dynamodb_session_token = text; }, "AWS_SESSION_TOKEN"},
    {"postgres-hosts", "LIST", "", "HOST[:PORT]s, with commas between, that Glue connections may name",
     SetPostgresHosts},
    {"source-ca-bundle", "FILE", "",
     "PEM authorities for DynamoDB's and PostgreSQL's certificates, in place of the system's",
     [](Config& config, const std::string& text) { config.ingest.ca_bundle = text; }},
    {"firehose-buffer-mib", "N", "1024", "Disk for one stream's undelivered records; past it, Firehose pushes back",
     [](Config& config, const std::string& text) {
       config.ingest.firehose_buffer_bytes = static_cast<int64_t>(Number(text, 1, 1 << 20) << 20);
     }},
    {"query-concurrency", "N", "4", "How many SQL statements run at once",
     [](Config& config, const std::string& text) { config.query_concurrency = Number(text, 1, 256); }},
    {"query-queue", "N", "256", "How many more may wait; the rest are told to try again",
     [](Config& config, const std::string& text) { config.query_queue = Number(text, 0, 10'000); }},
    {"query-seconds", "N", "1800", "How long a statement may take, its wait included",
     [](Config& config, const std::string& text) { config.query_time_limit = Seconds(text, 1); }},
    {"query-memory-mib", "N", "2048", "Memory for one statement; the rest spills to the data folder",
     [](Config& config, const std::string& text) { config.query_memory_bytes = Number(text, 64, 1 << 24) << 20; }},
    {"query-spill-mib", "N", "65536", "How much one statement may spill",
     [](Config& config, const std::string& text) { config.query_spill_bytes = Number(text, 0, 1 << 30) << 20; }},
    {"query-results-mib", "N", "16384", "Disk for stored results, of which one may take half; the oldest make room",
     [](Config& config, const std::string& text) { config.query_results_bytes = Number(text, 1, 1 << 30) << 20; }},
    {"query-results-hours", "N", "24", "How long a result is stored",
     [](Config& config,
        const std::string& text) { config.query_results_period = std::chrono::hours(Number(text, 1, 1080)); }},
    {"trino-password", "", "", "", [](Config& config, const std::string& text) { config.trino_password = text; }},
    {"trino", "LIST", "", "Workgroups that run on Trino: \"workgroup=NAME url=URL catalog=NAME:ARN\", with commas between",
     SetTrino},
    {"root-access-key-id", "", "", "",
     [](Config& config, const std::string& text) { SetKeyId(config.root_key, text); }},
    {"root-secret-access-key", "", "", "",
     [](Config& config, const std::string& text) { SetSecret(config.root_key, text); }},
    {"master-key", "", "", "", [](Config& config, const std::string& text) { config.master_key = text; }},
    {"previous-master-key", "", "", "",
     [](Config& config, const std::string& text) { config.previous_master_key = text; }},
    {"lost-master-key", "FINGERPRINT", "", "Give up this master key, and delete the access keys stored under it",
     [](Config& config, const std::string& text) { config.lost_master_key = text; }},
});

std::optional<std::string> Lookup(const StringMap& values, std::string_view name) {
  const auto found = values.find(name);
  return found == values.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

std::string Setting::Variable() const {
  std::string variable = "FIRN_" + AsciiUpper(name);
  std::ranges::replace(variable, '-', '_');
  return variable;
}

std::span<const Setting> Settings() { return kSettings; }

Config LoadConfig(const StringMap& flags, const StringMap& environment) {
  const std::string path = Lookup(flags, "config").value_or(Lookup(environment, "FIRN_CONFIG").value_or(""));
  const StringMap file = path.empty() ? StringMap() : ReadConfigFile(path);
  for (const auto& [name, value] : file) {
    if (std::ranges::count(kSettings, name, &Setting::name) == 0)
      Fail(Code::kInvalid, "{}: {} is not a setting", path, name);
  }

  Config config;
  for (const Setting& setting : kSettings) {
    std::string origin(setting.name);
    std::string value(setting.fallback);
    const auto prefer = [&](const std::optional<std::string>& given, const std::string& where) {
      if (!given) return;
      value = *given;
      origin = where;
    };
    prefer(Lookup(environment, setting.aws_variable), std::string(setting.aws_variable));
    prefer(Lookup(file, setting.name), fmt::format("{} in {}", setting.name, path));
    prefer(Lookup(environment, setting.Variable()), setting.Variable());
    prefer(Lookup(flags, setting.name), fmt::format("--{}", setting.name));
    try {
      setting.apply(config, value);
    } catch (const Error& error) {
      throw error.Within(origin);
    }
  }
  return config;
}

StringMap ProcessEnvironment() {
  StringMap variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const auto [name, value] = SplitOnce(*entry, '=');
    if (!value.empty()) variables.emplace(name, value);
  }
  return variables;
}

}  // namespace firn::app
