#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "access/sessions/oidc/settings.h"
#include "ingest/options.h"
#include "platform/aws/sigv4.h"
#include "platform/base/log.h"
#include "platform/base/text.h"
#include "platform/http/listener.h"
#include "platform/objects/s3/remote.h"
#include "replication/options.h"
#include "sql/trino/binding.h"

namespace firn::app {

struct Config {
  std::string data;
  std::string cold_storage;
  std::string database;  // PostgreSQL's URL. Empty for SQLite.
  size_t database_connections = 0;
  Millis lease{};
  std::optional<objects::RemoteOptions> storage;
  uint64_t storage_cache_bytes = 0;
  bool storage_direct = true;
  bool serves_clients = true;
  bool does_jobs = true;
  http::Address listen;
  std::string region;
  std::vector<std::string> domains;
  bool console = true;
  bool console_link = true;
  std::chrono::seconds console_lifetime{};
  bool vended_credentials = true;
  std::chrono::seconds vended_lifetime{};
  std::vector<access::oidc::Settings> oidc_providers;
  std::string tls_certificate;
  std::string tls_key;
  LogLevel log_level = LogLevel::kInfo;
  std::string audit_log;  // Empty if it is off.
  size_t audit_log_bytes = 0;
  size_t max_connections = 0;
  Millis stall_timeout{};
  Millis drain_timeout{};
  size_t cache_bytes = 0;
  bool automatic_maintenance = true;
  size_t maintenance_workers = 0;
  size_t compaction_memory_bytes = 0;
  int64_t compaction_share_bytes = 0;
  Millis undrop_period{};
  replication::Options replication;
  ingest::Options ingest;
  size_t query_concurrency = 0;
  size_t query_queue = 0;
  Millis query_time_limit{};
  size_t query_memory_bytes = 0;
  size_t query_spill_bytes = 0;
  size_t query_results_bytes = 0;
  Millis query_results_period{};
  std::string trino_password;
  std::vector<sql::trino::Binding> trino;
  std::optional<aws::Credentials> root_key;
  std::string master_key;
  std::string previous_master_key;
  std::string lost_master_key;  // Its fingerprint.
};

// The setting "tls-key" is the flag --tls-key, the variable FIRN_TLS_KEY, and tls-key in the TOML file.
struct Setting {
  std::string_view name;
  std::string_view value_name;  // Empty for a secret, which has no flag: command lines are visible to all.
  std::string_view fallback;
  std::string_view help;
  void (*apply)(Config&, const std::string&);

  std::string_view aws_variable;  // One of AWS's own, which counts least.

  std::string Variable() const;
};

std::span<const Setting> Settings();

// A flag wins over a variable, and that over the file, which "config" among the flags or FIRN_CONFIG names.
// Fails with kInvalid, naming the setting and where it came from.
Config LoadConfig(const StringMap& flags, const StringMap& environment);

StringMap ProcessEnvironment();

}  // namespace firn::app
