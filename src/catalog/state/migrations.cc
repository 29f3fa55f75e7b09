#include "catalog/state/migrations.h"

#include <array>

#include "access/iam/schema.h"
#include "access/policy/resource_policy_rows.h"
#include "access/secret_rows.h"
#include "catalog/state/console_schema.h"
#include "catalog/state/glue_schema.h"
#include "catalog/state/grant_schema.h"
#include "catalog/state/ingest_schema.h"
#include "catalog/state/maintenance_schema.h"
#include "catalog/state/node_schema.h"
#include "catalog/state/query_schema.h"
#include "catalog/state/reference_schema.h"
#include "catalog/state/replication_schema.h"
#include "catalog/state/tier_schema.h"
#include "platform/jobs/queue.h"
#include "platform/objects/s3/upload_rows.h"

namespace firn::catalog {
namespace {

// Times are milliseconds since 1970.
constexpr std::string_view kCatalog = R"sql(
-- A deleted bucket keeps its row, because its dropped tables still name it.
CREATE TABLE table_buckets (
  id TEXT PRIMARY KEY,
  account TEXT NOT NULL,
  region TEXT NOT NULL,
  name TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  deleted_at BIGINT
);
CREATE UNIQUE INDEX table_buckets_by_name ON table_buckets (account, region, name) WHERE deleted_at IS NULL;

CREATE TABLE namespaces (
  id TEXT PRIMARY KEY,
  bucket_id TEXT NOT NULL REFERENCES table_buckets,
  name TEXT NOT NULL,
  parent TEXT NOT NULL,
  properties TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  created_by TEXT NOT NULL,
  UNIQUE (bucket_id, name)
);
CREATE INDEX namespaces_by_parent ON namespaces (bucket_id, parent, name);

-- Tables and views, in every state. A row owns its warehouse, so a warehouse has one owner.
CREATE TABLE tables (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  state TEXT NOT NULL,
  bucket_id TEXT NOT NULL REFERENCES table_buckets,
  namespace_id TEXT NOT NULL,
  namespace TEXT NOT NULL,
  name TEXT NOT NULL,
  warehouse TEXT NOT NULL UNIQUE,
  uuid TEXT NOT NULL,
  metadata_location TEXT,
  base_location TEXT,
  revision BIGINT NOT NULL,
  stored_revision BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  created_by TEXT NOT NULL,
  modified_at BIGINT NOT NULL,
  modified_by TEXT NOT NULL,
  dropped_at BIGINT,
  dropped_by TEXT,
  has_erased BIGINT NOT NULL
);
CREATE UNIQUE INDEX tables_by_name ON tables (bucket_id, namespace, name) WHERE state = 'live';
CREATE INDEX dropped_tables_by_name ON tables (namespace, name) WHERE dropped_at IS NOT NULL;
CREATE INDEX tables_ahead_of_store ON tables (id) WHERE stored_revision < revision;

-- The commits since a table's base_location, from which their metadata files are derived.
CREATE TABLE journal (
  table_id TEXT NOT NULL REFERENCES tables,
  revision BIGINT NOT NULL,
  metadata_location TEXT NOT NULL,
  committed_at BIGINT NOT NULL,
  updates TEXT NOT NULL,
  PRIMARY KEY (table_id, revision)
);

-- Warehouse objects that a client deleted, or that are noncurrent. Their bytes stay in the store until erasing is set.
CREATE TABLE hidden_objects (
  bucket TEXT NOT NULL,
  key TEXT NOT NULL,
  hidden_at BIGINT NOT NULL,
  after_drop BIGINT NOT NULL,
  erasing BIGINT NOT NULL,
  PRIMARY KEY (bucket, key)
);
CREATE INDEX condemned_objects ON hidden_objects (bucket, key) WHERE erasing = 1;

CREATE TABLE tags (
  resource_id TEXT NOT NULL,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (resource_id, key)
);

CREATE TABLE settings (
  resource_id TEXT NOT NULL,
  name TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (resource_id, name)
);

CREATE TABLE object_buckets (
  name TEXT PRIMARY KEY,
  account TEXT NOT NULL,
  region TEXT NOT NULL,
  created_at BIGINT NOT NULL
);

-- How each request with an idempotency key ended.
CREATE TABLE receipts (
  caller TEXT NOT NULL,
  key TEXT NOT NULL,
  request_hash TEXT NOT NULL,
  refusal_status BIGINT NOT NULL,
  result TEXT NOT NULL,
  expires_at BIGINT NOT NULL,
  PRIMARY KEY (caller, key)
);
CREATE INDEX receipts_by_expiry ON receipts (expires_at);
)sql";

constexpr std::array kMigrations = {kCatalog,
                                    jobs::kSchema,
                                    kReferenceSchema,
                                    kMaintenanceSchema,
                                    kTierSchema,
                                    kGlueSchema,
                                    kQuerySchema,
                                    kQueryOwnerSchema,
                                    access::iam::kSchema,
                                    kGrantSchema,
                                    access::policy::kResourcePolicySchema,
                                    kNamedQuerySchema,
                                    kReplicationSchema,
                                    access::secret_rows::kSchema,
                                    kIngestSchema,
                                    objects::upload_rows::kSchema,
                                    kNodeSchema,
                                    kConsoleSchema};

}  // namespace

std::span<const std::string_view> Migrations() { return kMigrations; }

}  // namespace firn::catalog
