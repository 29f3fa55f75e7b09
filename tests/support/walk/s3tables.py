from support.walk.rows import Protocol

op = Protocol("s3tables")
LAKE = {"tableBucketARN": "$lake"}
SHOP = LAKE | {"namespace": "$space"}
TABLE = SHOP | {"name": "$table"}
SCHEMA = {"iceberg": {"schema": {"fields": [{"name": "id", "type": "long"}]}}}
OFF = {"status": "disabled"}
STANDARD = {"storageClassConfiguration": {"storageClass": "STANDARD"}}
ENCRYPTED = {"encryptionConfiguration": {"sseAlgorithm": "AES256"}}
RULE = {
    "configuration": {"role": "$replicator", "rules": [{"destinations": [{"destinationTableBucketARN": "$standby"}]}]}
}
REPLICA = "/firn/tables/$standby_name/$space/$table"
OF_REPLICA = {"given": "replica", "local": True}
COMMIT = "UpdateTableMetadataLocation PutTableData GetTableData"
FIRN = "/firn/tables/$lake_name/$space"

ROWS = [
    op("CreateTableBucket", name="$new", local=True),
    op("CreateTableBucket", "CreateTableBucket TagResource", name="$new", tags={"a": "b"}, local=True),
    op("CreateTableBucket", "CreateTableBucket PutTableBucketStorageClass", name="$new", **STANDARD, local=True),
    op("GetTableBucket", **LAKE),
    op("ListTableBuckets", given="lake", local=True),
    op("DeleteTableBucket", **LAKE),
    op("CreateNamespace", **LAKE, namespace=["$new"]),
    op("GetNamespace", **SHOP),
    op("ListNamespaces", **LAKE),
    op("DeleteNamespace", **SHOP),
    op("CreateTable", **SHOP, name="$new", format="ICEBERG"),
    op("CreateTable", "CreateTable PutTableData", **SHOP, name="$new", format="ICEBERG", metadata=SCHEMA),
    op("CreateTable", "CreateTable TagResource", **SHOP, name="$new", format="ICEBERG", tags={"a": "b"}),
    op("CreateTable", "CreateTable PutTableStorageClass", **SHOP, name="$new", format="ICEBERG", **STANDARD),
    op("GetTable", **TABLE),
    op("GetTable", tableArn="$table_arn"),
    op("ListTables", **LAKE),
    op("RenameTable", **TABLE, newName="$new"),
    op("DeleteTable", **TABLE),
    op("GetTableMetadataLocation", **TABLE),
    op("UpdateTableMetadataLocation", **TABLE, versionToken="$token", metadataLocation="$metadata_file"),
    op("ListTagsForResource", resourceArn="$table_arn"),
    op("TagResource", resourceArn="$lake", tags={"a": "b"}),
    op("UntagResource", resourceArn="$table_arn", tagKeys=["a"]),
    op("PutTableBucketPolicy", **LAKE, resourcePolicy="$lake_document"),
    op("GetTableBucketPolicy", **LAKE, given="lake_policy"),
    op("DeleteTableBucketPolicy", **LAKE, given="lake_policy"),
    op("PutTablePolicy", **TABLE, resourcePolicy="$table_document"),
    op("GetTablePolicy", **TABLE, given="table_policy"),
    op("DeleteTablePolicy", **TABLE, given="table_policy"),
    op("GetTableBucketMaintenanceConfiguration", **LAKE),
    op("PutTableBucketMaintenanceConfiguration", **LAKE, type="icebergUnreferencedFileRemoval", value=OFF),
    op("GetTableMaintenanceConfiguration", **TABLE),
    op("PutTableMaintenanceConfiguration", **TABLE, type="icebergCompaction", value=OFF),
    op("GetTableMaintenanceJobStatus", **TABLE),
    op("GetTableRecordExpirationConfiguration", tableArn="$table_arn"),
    op("PutTableRecordExpirationConfiguration", tableArn="$table_arn", value=OFF),
    op("GetTableRecordExpirationJobStatus", tableArn="$table_arn"),
    op("GetTableBucketStorageClass", **LAKE),
    op("PutTableBucketStorageClass", **LAKE, **STANDARD),
    op("GetTableStorageClass", **TABLE),
    op("GetTableBucketEncryption", **LAKE),
    op("PutTableBucketEncryption", **LAKE, **ENCRYPTED),
    op("DeleteTableBucketEncryption", **LAKE, given="lake_encryption"),
    op("GetTableEncryption", **TABLE),
    op("GetTableBucketMetricsConfiguration", **LAKE, given="lake_metrics"),
    op("PutTableBucketMetricsConfiguration", **LAKE),
    op("DeleteTableBucketMetricsConfiguration", **LAKE, given="lake_metrics"),
    op("PutTableBucketReplication", "PutTableBucketReplication iam:PassRole", **LAKE, **RULE),
    op("GetTableBucketReplication", **LAKE, given="lake_rule"),
    op("DeleteTableBucketReplication", **LAKE, versionToken="$lake_rule"),
    op("PutTableReplication", "PutTableReplication iam:PassRole", tableArn="$table_arn", **RULE),
    op("GetTableReplication", tableArn="$table_arn", given="table_rule"),
    op("DeleteTableReplication", tableArn="$table_arn", versionToken="$table_rule"),
    op("GetTableReplicationStatus", tableArn="$table_arn", given="table_rule"),
    op.http("PromoteTable", "firn:PromoteReplica", f"POST {REPLICA}/promote", {}, **OF_REPLICA),
    op.http("PromoteTableBucket", "firn:PromoteReplica", "POST /firn/buckets/$standby_name/promote", {}, **OF_REPLICA),
    op.http("DemoteTable", "firn:DemoteTable", f"POST {FIRN}/$table/demote", {}, local=True),
    op.http("DemoteTableBucket", "firn:DemoteTable", "POST /firn/buckets/$lake_name/demote", {}, local=True),
    op.http("MaintainTable", f"GetTable {COMMIT}", f"POST {FIRN}/$table/maintenance", {}, local=True),
    op.http(
        "ListMaintenanceRuns", "GetTableMaintenanceJobStatus GetTable", f"GET {FIRN}/$table/maintenance", local=True
    ),
    op.http("GetTableStorage", "GetTableStorageClass", f"GET {FIRN}/$table/storage", local=True),
    op.http("ListDroppedTables", "ListTables", f"GET {FIRN}/$table/dropped", given="dropped_id", local=True),
    op.http(
        "ListBucketDroppedTables", "ListTables", "GET /firn/buckets/$lake_name/dropped", given="dropped_id", local=True
    ),
    op.http("ListRegions", "ListTableBuckets", "GET /firn/regions", local=True),
    op.http("GetTableUsage", "GetTableMetadataLocation GetTableData", f"GET {FIRN}/$table/usage", local=True),
    op.http(
        "GetReplicationLag",
        "GetTableReplicationStatus",
        "GET /firn/replication-lag?tableArn=$table_arn",
        given="table_rule",
    ),
    op.http(
        "ListIntegrationFigures", "glue:DescribeIntegrations", "GET /firn/integrations", given="integration", local=True
    ),
    op.http("ListStreamFigures", "firehose:ListDeliveryStreams", "GET /firn/streams", given="stream", local=True),
    op.http("CreateTableFromFile", "CreateTable PutTableData", f"POST {FIRN}/$new/from-file", "id\n1\n", local=True),
    op.http("UndropTable", f"{COMMIT} CreateTable", f"POST {FIRN}/$table/undrop", {"id": "$dropped_id"}),
    op.http(
        "MaintainDroppedTable", "DeleteTable", "POST /firn/dropped-tables/$dropped_id/maintenance", {"purge": True}
    ),
    op.http("GetMaintenanceRequest", "GetTableMaintenanceJobStatus", "GET /firn/maintenance-requests/$maintenance"),
]
