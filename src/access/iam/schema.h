#pragma once

#include <string_view>

namespace firn::access::iam {

inline constexpr std::string_view kSchema = R"sql(
-- One row. The fingerprint is that of the master key under which secrets are sealed.
CREATE TABLE access_state (
  revision BIGINT NOT NULL,
  key_fingerprint TEXT
);
INSERT INTO access_state (revision) VALUES (0);

CREATE TABLE accounts (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
);
INSERT INTO accounts VALUES ('123456789012', 'default');

-- Users, groups, roles and managed policies. Tags and pins are JSON objects.
CREATE TABLE iam_entities (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  account TEXT NOT NULL REFERENCES accounts,
  path TEXT NOT NULL,
  name TEXT NOT NULL,
  description TEXT NOT NULL,
  tags TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  trust_policy TEXT NOT NULL,
  trust_pins TEXT NOT NULL,
  max_session_seconds BIGINT NOT NULL,
  versions_made BIGINT NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX iam_entities_by_name ON iam_entities (account, kind, LOWER(name));

CREATE TABLE iam_members (
  user_id TEXT NOT NULL REFERENCES iam_entities,
  group_id TEXT NOT NULL REFERENCES iam_entities,
  PRIMARY KEY (user_id, group_id)
);
CREATE INDEX iam_members_by_group ON iam_members (group_id);

CREATE TABLE iam_inline_policies (
  holder_id TEXT NOT NULL REFERENCES iam_entities,
  name TEXT NOT NULL,
  document TEXT NOT NULL
);
CREATE UNIQUE INDEX iam_inline_policies_by_name ON iam_inline_policies (holder_id, LOWER(name));

-- By ARN, because AWS's own policies have no rows.
CREATE TABLE iam_attachments (
  holder_id TEXT NOT NULL REFERENCES iam_entities,
  policy_arn TEXT NOT NULL,
  PRIMARY KEY (holder_id, policy_arn)
);
CREATE INDEX iam_attachments_by_policy ON iam_attachments (policy_arn);

CREATE TABLE iam_policy_versions (
  policy_id TEXT NOT NULL REFERENCES iam_entities ON DELETE CASCADE,
  number BIGINT NOT NULL,
  document TEXT NOT NULL,
  is_default BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (policy_id, number)
);

-- The owner is a user, or the account for its root.
CREATE TABLE access_keys (
  id TEXT PRIMARY KEY,
  account TEXT NOT NULL REFERENCES accounts,
  owner_id TEXT NOT NULL,
  sealed_secret TEXT NOT NULL,
  active BIGINT NOT NULL,
  created_at BIGINT NOT NULL
);
CREATE INDEX access_keys_by_owner ON access_keys (owner_id);
)sql";

}  // namespace firn::access::iam
