#pragma once

#include <string_view>

namespace firn::catalog {

// The console's sessions, and the figures that every node must be able to show.
inline constexpr std::string_view kConsoleSchema = R"sql(
-- `id` is the hash of the cookie, and `token` a sealed bearer token.
CREATE TABLE console_sessions (
  id TEXT PRIMARY KEY,
  key_id TEXT NOT NULL,
  token TEXT NOT NULL,
  expires_at BIGINT NOT NULL
);
CREATE INDEX console_sessions_by_key ON console_sessions (key_id, expires_at);
CREATE INDEX console_sessions_by_expiry ON console_sessions (expires_at);

-- The longest that a commit had waited, of those that a replica got in one span of time.
CREATE TABLE link_lags (
  link TEXT NOT NULL REFERENCES links ON DELETE CASCADE,
  span BIGINT NOT NULL,
  lag_ms BIGINT NOT NULL,
  PRIMARY KEY (link, span)
);

-- For each integration and stream, since its creation.
CREATE TABLE ingest_totals (
  arn TEXT PRIMARY KEY,
  written BIGINT NOT NULL,
  set_aside BIGINT NOT NULL,
  failures BIGINT NOT NULL,
  failing_since BIGINT,
  written_at BIGINT
);
)sql";

}  // namespace firn::catalog
