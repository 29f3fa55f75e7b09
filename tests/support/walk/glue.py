from support.walk.rows import Protocol

op = Protocol("glue")
CATALOG = {"CatalogId": "$account"}
DATABASE = CATALOG | {"DatabaseName": "$database"}
TABLE = DATABASE | {"TableName": "$glue_table"}
OPTIMIZER = TABLE | {"Type": "compaction"}
FILES = "s3:GetObject s3:PutObject"
OFF = {"TableOptimizerConfiguration": {"enabled": False}}
AS_ROLE = {"TableOptimizerConfiguration": {"enabled": False, "roleArn": "$role_arn"}}
ICEBERG = {"OpenTableFormatInput": {"IcebergInput": {"MetadataOperation": "CREATE"}}}
NEW_TABLE = {"Name": "$new", "StorageDescriptor": {"Columns": [{"Name": "id", "Type": "bigint"}]}}
ENTRY = {"catalogId": "$account", "databaseName": "$database", "tableName": "$glue_table", "type": "compaction"}

# In a table bucket, the action of S3 Tables is needed too.
SHOP = {"CatalogId": "$lake_catalog", "DatabaseName": "$space"}


def pointing(name, file):
    return {"Name": name, "Parameters": {"table_type": "ICEBERG", "metadata_location": file}}


ROWS = [
    op("GetCatalog", **CATALOG),
    op("GetCatalogs", "GetCatalogs s3tables:ListTableBuckets", ParentCatalogId="$account"),
    op("CreateCatalog", Name="s3tablescatalog", CatalogInput={}, local=True, fails="AlreadyExistsException"),
    op("CreateDatabase", **CATALOG, DatabaseInput={"Name": "$new"}),
    op("GetDatabase", **CATALOG, Name="$database"),
    op("GetDatabases", **CATALOG),
    op("UpdateDatabase", **CATALOG, Name="$database", DatabaseInput={"Name": "$database"}),
    op("DeleteDatabase", **CATALOG, Name="$database"),
    op("CreateTable", f"CreateTable {FILES}", **DATABASE, TableInput=NEW_TABLE, **ICEBERG),
    op("CreateTable", f"CreateTable {FILES}", **DATABASE, TableInput=pointing("$new", "$loose_table")),
    op("GetTable", **DATABASE, Name="$glue_table"),
    op("GetTables", **DATABASE, given="glue_table"),
    op("UpdateTable", **DATABASE, TableInput=pointing("$glue_table", "$loose_table")),
    op("DeleteTable", **DATABASE, Name="$glue_table"),
    op("BatchDeleteTable", "BatchDeleteTable DeleteTable", **DATABASE, TablesToDelete=["$glue_table"]),
    op("GetPartitions", **TABLE),
    op("GetTableVersion", **TABLE),
    op("GetTableVersions", **TABLE),
    op("DeleteTableVersion", **TABLE, VersionId="$old_version"),
    op("BatchDeleteTableVersion", **TABLE, VersionIds=["$old_version"]),
    op("CreateTableOptimizer", f"CreateTableOptimizer UpdateTable {FILES}", **OPTIMIZER, **OFF),
    op("CreateTableOptimizer", f"CreateTableOptimizer UpdateTable {FILES} iam:PassRole", **OPTIMIZER, **AS_ROLE),
    op("UpdateTableOptimizer", f"UpdateTableOptimizer UpdateTable {FILES}", **OPTIMIZER, **OFF, given="optimizer"),
    op("GetTableOptimizer", **OPTIMIZER, given="optimizer"),
    op("BatchGetTableOptimizer", Entries=[ENTRY], given="optimizer"),
    op("ListTableOptimizerRuns", **OPTIMIZER, given="optimizer"),
    op("DeleteTableOptimizer", **OPTIMIZER, given="optimizer"),
    op("PutResourcePolicy", PolicyInJson="$catalog_document", local=True),
    op("GetResourcePolicy", given="catalog_policy", local=True),
    op("DeleteResourcePolicy", given="catalog_policy", local=True),
    op("GetDatabase", "GetDatabase s3tables:GetNamespace", CatalogId="$lake_catalog", Name="$space"),
    op("GetTable", "GetTable s3tables:GetTableMetadataLocation", **SHOP, Name="$table"),
    op("DeleteTable", "DeleteTable s3tables:DeleteTable", **SHOP, Name="$table"),
    op(
        "UpdateTable",
        "UpdateTable s3tables:UpdateTableMetadataLocation",
        **SHOP,
        TableInput=pointing("$table", "$metadata_file"),
        VersionId="1",
    ),
]
