from support.walk.rows import Protocol

# Beside the action, these need an administrator of the data lake.
op = Protocol("lakeformation", given="administrator")
CATALOG = {"CatalogId": "$account"}
TABLE = CATALOG | {"DatabaseName": "$database", "Name": "$glue_table"}
GRANT = {
    "Principal": {"DataLakePrincipalIdentifier": "$role_arn"},
    "Resource": {"Table": TABLE},
    "Permissions": ["SELECT"],
}
FILTERED = {"TableCatalogId": "$account", "DatabaseName": "$database", "TableName": "$glue_table"}
CELLS = FILTERED | {"RowFilter": {"FilterExpression": "id > 1"}, "ColumnWildcard": {}}

ROWS = [
    op("GetDataLakeSettings", **CATALOG),
    op("PutDataLakeSettings", **CATALOG, DataLakeSettings={}),
    op("GrantPermissions", **CATALOG, **GRANT),
    op("RevokePermissions", **CATALOG, **GRANT, given="administrator grant"),
    op("BatchGrantPermissions", **CATALOG, Entries=[GRANT | {"Id": "1"}]),
    op("BatchRevokePermissions", **CATALOG, Entries=[GRANT | {"Id": "1"}], given="administrator grant"),
    op("ListPermissions", **CATALOG),
    op("CreateDataCellsFilter", TableData=CELLS | {"Name": "$new"}),
    op("UpdateDataCellsFilter", TableData=CELLS | {"Name": "$filter"}),
    op("GetDataCellsFilter", **FILTERED, Name="$filter"),
    op("ListDataCellsFilter", Table=TABLE),
    op("DeleteDataCellsFilter", **FILTERED, Name="$filter"),
]
