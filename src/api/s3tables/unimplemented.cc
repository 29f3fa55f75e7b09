#include <array>

#include "api/s3tables/operations.h"

namespace firn::api::s3tables {
namespace {

// The rest of AWS's model, so that each is refused by its name.
constexpr auto kRoutes = std::to_array<Route>({
    {"GetTableBucketLogging", "GET", "/buckets/{bucket}/logging"},
    {"PutTableBucketLogging", "PUT", "/buckets/{bucket}/logging"},
    {"CompleteTableMigration", "POST", "/complete-table-migration"},
    {"GetTableMigration", "GET", "/get-table-migration"},
    {"ListTableMigrations", "GET", "/list-table-migrations"},
    {"StartTableMigration", "POST", "/start-table-migration"},
    {"ListStorageLensConfigurations", "GET", "/storagelens"},
    {"DeleteStorageLensConfiguration", "DELETE", "/storagelens/{id}"},
    {"GetStorageLensConfiguration", "GET", "/storagelens/{id}"},
    {"PutStorageLensConfiguration", "PUT", "/storagelens/{id}"},
    {"SyncTableMigration", "POST", "/sync-table-migration"},
    {"DisassociateTableReplication", "PUT", "/table-replication/disassociate"},
    {"GetChannel", "GET", "/tables/channel"},
    {"PutRows", "POST", "/tables/rows"},
    {"UpdateTableMigration", "POST", "/update-table-migration"},
});

}  // namespace

std::span<const Route> UnimplementedRoutes() { return kRoutes; }

}  // namespace firn::api::s3tables
