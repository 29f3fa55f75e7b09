from support.rest import SCHEMA, change, identifier, set_properties, view_definition
from support.walk.rows import Protocol

op = Protocol("iceberg", "s3tables").http
ROOT = "/iceberg/v1/$prefix"
SHOP = f"{ROOT}/namespaces/$space"
TABLE, VIEW = f"{SHOP}/tables/$table", f"{SHOP}/views/$view"
CREATE = "CreateTable PutTableData"
LOAD = "GetTableMetadataLocation GetTableData"
COMMIT = "UpdateTableMetadataLocation PutTableData GetTableData"
REGISTER = f"{CREATE} s3:GetObject s3:PutObject"
CHANGE = change(set_properties(a="b"))
SIGNED = {"method": "GET", "uri": "http://127.0.0.1:1/$warehouse/file", "region": "any", "headers": {}}
NEW = identifier("$new", "$space")

# In the default catalog, the actions are Glue's and S3's.
DATABASE = "/iceberg/v1/catalogs/$account/namespaces/$database"
FILES = "s3:GetObject s3:PutObject"

ROWS = [
    op("getConfig", "GetTableBucket", "GET /iceberg/v1/config?warehouse=$prefix"),
    op("listNamespaces", "ListNamespaces", f"GET {ROOT}/namespaces"),
    op("createNamespace", "CreateNamespace", f"POST {ROOT}/namespaces", {"namespace": ["$new"]}),
    op("loadNamespaceMetadata", "GetNamespace", f"GET {SHOP}"),
    op("namespaceExists", "GetNamespace", f"HEAD {SHOP}"),
    op("dropNamespace", "DeleteNamespace", f"DELETE {SHOP}"),
    op("updateProperties", "CreateNamespace", f"POST {SHOP}/properties", {"updates": {"a": "b"}}),
    op("listTables", "ListTables", f"GET {SHOP}/tables"),
    op("tableExists", "GetTable", f"HEAD {TABLE}"),
    op("loadTable", LOAD, f"GET {TABLE}"),
    op("loadCredentials", LOAD, f"GET {TABLE}/credentials"),
    op("signRequest", LOAD, f"POST {TABLE}/sign", SIGNED, changes=False),
    op(
        "loadCredentials",
        "PutTableData",
        f"GET {TABLE}/credentials?staged-warehouse=s3%3A%2F%2F$warehouse",
        changes=True,
    ),
    op("createTable", CREATE, f"POST {SHOP}/tables", {"name": "$new", "schema": SCHEMA}),
    op("createTable", CREATE, f"POST {SHOP}/tables", {"name": "$new", "schema": SCHEMA, "stage-create": True}),
    op("updateTable", COMMIT, f"POST {TABLE}", CHANGE),
    op(
        "commitTransaction",
        COMMIT,
        f"POST {ROOT}/transactions/commit",
        {"table-changes": [CHANGE | {"identifier": identifier("$table", "$space")}]},
    ),
    op(
        "renameTable",
        "RenameTable",
        f"POST {ROOT}/tables/rename",
        {"source": NEW | {"name": "$table"}, "destination": NEW},
    ),
    op("dropTable", "DeleteTable", f"DELETE {TABLE}"),
    op("registerTable", REGISTER, f"POST {SHOP}/register", {"name": "$new", "metadata-location": "$loose_table"}),
    op(
        "registerTable",
        f"{CREATE} GetTableData DeleteTable",
        f"POST {SHOP}/register",
        {"name": "$new", "metadata-location": "$metadata_file"},
        given="metadata_file dropped_id",
    ),
    op("unregisterTable", f"{LOAD} DeleteTable", f"POST {TABLE}/unregister"),
    op("reportMetrics", "GetTable", f"POST {TABLE}/metrics", {"report-type": "scan-report", "metrics": {}}),
    op("listViews", "ListTables", f"GET {SHOP}/views"),
    op("viewExists", "GetTable", f"HEAD {VIEW}"),
    op("loadView", LOAD, f"GET {VIEW}"),
    op("createView", CREATE, f"POST {SHOP}/views", view_definition("$new")),
    op("replaceView", COMMIT, f"POST {VIEW}", CHANGE),
    op(
        "renameView",
        "RenameTable",
        f"POST {ROOT}/views/rename",
        {"source": NEW | {"name": "$view"}, "destination": NEW},
    ),
    op("dropView", "DeleteTable", f"DELETE {VIEW}"),
    op("registerView", REGISTER, f"POST {SHOP}/register-view", {"name": "$new", "metadata-location": "$loose_view"}),
    op("createTable", f"glue:CreateTable {FILES}", f"POST {DATABASE}/tables", {"name": "$new", "schema": SCHEMA}),
    op("loadTable", "glue:GetTable s3:GetObject", f"GET {DATABASE}/tables/$glue_table"),
    op("updateTable", f"glue:UpdateTable {FILES}", f"POST {DATABASE}/tables/$glue_table", CHANGE),
    op("dropTable", "glue:DeleteTable", f"DELETE {DATABASE}/tables/$glue_table"),
]
