from support.walk.rows import Protocol

op = Protocol("athena", local=True)
GROUP = {"WorkGroup": "$workgroup"}
QUERY = {"QueryExecutionId": "$execution"}
STATEMENT = GROUP | {"StatementName": "$statement"}
CATALOG = {"CatalogName": "AwsDataCatalog"}
DATABASE = CATALOG | {"DatabaseName": "$database"}
TAGS = [{"Key": "a", "Value": "b"}]

ROWS = [
    op("StartQueryExecution", QueryString="SELECT 1", **GROUP),
    op(
        "StartQueryExecution",
        "StartQueryExecution s3:PutObject",
        QueryString="SELECT 1",
        ResultConfiguration={"OutputLocation": "s3://$bucket/results/"},
        local=False,
    ),
    op("GetQueryExecution", **QUERY),
    op("GetQueryResults", **QUERY),
    op("GetQueryRuntimeStatistics", **QUERY),
    op("StopQueryExecution", **QUERY),
    op("BatchGetQueryExecution", QueryExecutionIds=["$execution"]),
    op("ListQueryExecutions", given="execution"),
    op("CreateWorkGroup", Name="$new"),
    op("CreateWorkGroup", "CreateWorkGroup TagResource", Name="$new", Tags=TAGS),
    op("GetWorkGroup", **GROUP),
    op("UpdateWorkGroup", **GROUP, Description="new"),
    op("DeleteWorkGroup", **GROUP),
    op("ListWorkGroups", given="workgroup"),
    op("ListEngineVersions"),
    op("TagResource", ResourceARN="$workgroup_arn", Tags=TAGS),
    op("UntagResource", ResourceARN="$workgroup_arn", TagKeys=["a"]),
    op("ListTagsForResource", ResourceARN="$workgroup_arn"),
    op("CreatePreparedStatement", **GROUP, StatementName="$new", QueryStatement="SELECT 1"),
    op("UpdatePreparedStatement", **STATEMENT, QueryStatement="SELECT 2"),
    op("GetPreparedStatement", **STATEMENT),
    op("BatchGetPreparedStatement", **GROUP, PreparedStatementNames=["$statement"]),
    op("DeletePreparedStatement", **STATEMENT),
    op("ListPreparedStatements", **GROUP, given="statement"),
    op("CreateNamedQuery", **GROUP, Name="$new", Database="any", QueryString="SELECT 1"),
    op("GetNamedQuery", NamedQueryId="$named_query"),
    op("BatchGetNamedQuery", NamedQueryIds=["$named_query"]),
    op("UpdateNamedQuery", NamedQueryId="$named_query", Name="$new", QueryString="SELECT 2"),
    op("DeleteNamedQuery", NamedQueryId="$named_query"),
    op("ListNamedQueries", **GROUP, given="named_query"),
    op("ListDataCatalogs"),
    op("GetDataCatalog", Name="AwsDataCatalog"),
    op("ListDatabases", "ListDatabases glue:GetDatabases", **CATALOG, given="database"),
    op("GetDatabase", "GetDatabase glue:GetDatabase", **DATABASE),
    op("ListTableMetadata", "ListTableMetadata glue:GetTables", **DATABASE, given="glue_table"),
    op("GetTableMetadata", "GetTableMetadata glue:GetTable", **DATABASE, TableName="$glue_table"),
]
