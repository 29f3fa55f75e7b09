"""Databases and Iceberg tables in ordinary buckets."""

from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest
from pyiceberg.exceptions import CommitFailedException, NoSuchTableError, TableAlreadyExistsError
from pyiceberg.types import StringType

from support.access import unique
from support.checks import eventually, refused
from support.server import ACCOUNT, BINARY, REGION
from support.table_commands import append_ids, scan_ids

IDS = pa.schema([("id", pa.int64())])
INPUT_MEMBERS = ("Name", "Description", "StorageDescriptor", "PartitionKeys", "TableType", "Parameters")
ICEBERG = {"IcebergInput": {"MetadataOperation": "CREATE"}}


def as_input(table):
    return {key: table[key] for key in INPUT_MEMBERS if key in table}


def keys_in(s3, bucket):
    return [entry["Key"] for entry in s3.list_objects_v2(Bucket=bucket).get("Contents", [])]


def create(glue, database, name, location=None, columns=(("id", "bigint"),)):
    storage = {"Columns": [{"Name": column, "Type": kind} for column, kind in columns]}
    storage |= {"Location": location} if location else {}
    glue.create_table(
        DatabaseName=database, TableInput={"Name": name, "StorageDescriptor": storage}, OpenTableFormatInput=ICEBERG
    )
    return glue.get_table(DatabaseName=database, Name=name)["Table"]


def test_databases(server):
    glue = server.client("glue", "ap-south-1")
    assert glue.get_databases()["DatabaseList"] == []
    given = {"Description": "Sales", "LocationUri": "s3://any/where", "Parameters": {"team": "a"}}
    glue.create_database(DatabaseInput={"Name": "My-Shop", **given})
    glue.create_database(CatalogId=ACCOUNT, DatabaseInput={"Name": "other"})
    found = glue.get_database(Name="my-shop")["Database"]
    assert found.items() >= {"Name": "my-shop", "CatalogId": ACCOUNT, **given}.items()
    pages = glue.get_paginator("get_databases").paginate(PaginationConfig={"PageSize": 1})
    assert [[one["Name"] for one in page["DatabaseList"]] for page in pages] == [["my-shop"], ["other"]]
    assert server.client("s3tables", "ap-south-1").list_table_buckets()["tableBuckets"] == []

    glue.update_database(Name="my-shop", DatabaseInput={"Name": "my-shop", "Parameters": {"b": "c"}})
    found = glue.get_database(Name="my-shop")["Database"]
    assert (found["Parameters"], found.get("LocationUri")) == ({"b": "c"}, None)
    with refused("AlreadyExistsException"):
        glue.create_database(DatabaseInput={"Name": "other"})
    with refused("InvalidInputException", "needs a location"):
        create(glue, "other", "t")
    for name in ("other", "my-shop"):
        glue.delete_database(Name=name)
    with refused("EntityNotFoundException"):
        glue.get_tables(DatabaseName="other")


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"Name": "a.b"}, "not valid"),
        ({"Name": "a", "LocationUri": "file:///etc"}, "s3://"),
        ({"Name": "a", "LocationUri": "s3://b--table-s3/x"}, "ordinary"),
        ({"Name": "a", "LocationUri": "s3://b/x/../y"}, "folder"),
        ({"Name": "a", "TargetDatabase": {"DatabaseName": "b"}}, "TargetDatabase"),
    ],
)
def test_bad_databases_are_refused(glue, given, words):
    with refused("InvalidInputException", words):
        glue.create_database(DatabaseInput=given)


def test_another_account_is_refused(glue):
    with refused("AccessDeniedException", "glue:GetDatabases"):
        glue.get_databases(CatalogId="210987654321")


def test_pyiceberg_and_firn_share_a_table(server, glue, catalog, database, bucket):
    table = catalog.create_table(f"{database}.orders", IDS, properties={"team": "a"})
    assert table.location() == f"s3://{bucket}/db/orders"
    append_ids(table, 1)
    through_rest = server.catalog(f"arn:aws:s3tables:{REGION}:{ACCOUNT}:bucket/AwsDataCatalog")
    append_ids(through_rest.load_table(f"{database}.orders"), 2)
    append_ids(table.refresh(), 3)
    server.run(BINARY, "maintain", f"AwsDataCatalog.{database}.orders")
    assert len(list(table.refresh().scan().plan_files())) == 1
    assert scan_ids(table) == [1, 2, 3]
    with table.update_schema() as change:
        change.add_column("city", StringType(), doc="Where")

    found = glue.get_table(DatabaseName=database, Name="ORDERS")["Table"]
    assert found["TableType"] == "EXTERNAL_TABLE"
    assert found["Parameters"] == {
        "table_type": "ICEBERG",
        "metadata_location": table.metadata_location,
        "previous_metadata_location": table.metadata.metadata_log[-1].metadata_file,
        **table.properties,
    }
    columns = [(one["Name"], one["Type"], one.get("Comment")) for one in found["StorageDescriptor"]["Columns"]]
    assert columns == [("id", "bigint", None), ("city", "string", "Where")]
    assert catalog.list_tables(database) == [(database, "orders")]
    assert glue.get_partitions(DatabaseName=database, TableName="orders")["Partitions"] == []
    with pytest.raises(TableAlreadyExistsError):
        catalog.create_table(f"{database}.orders", IDS)


def test_racing_writers_lose_no_row(server, catalog, database):
    catalog.create_table(f"{database}.t", IDS)

    def write(writer):
        for row in range(writer * 3, writer * 3 + 3):
            while True:
                try:
                    append_ids(catalogs[writer].load_table(f"{database}.t"), row)
                    break
                except CommitFailedException:
                    continue

    catalogs = [server.glue_catalog() for _ in range(3)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(write, range(3)))
    assert scan_ids(catalog.load_table(f"{database}.t")) == list(range(9))


def test_a_stale_update_never_rolls_a_table_back(glue, catalog, database):
    table = catalog.create_table(f"{database}.t", IDS)
    append_ids(table, 1)
    stale = glue.get_table(DatabaseName=database, Name="t")["Table"]
    append_ids(table, 2)
    for version in ({}, {"VersionId": stale["VersionId"]}):
        with refused("ConcurrentModificationException"):
            glue.update_table(DatabaseName=database, TableInput=as_input(stale), **version)
    assert scan_ids(table.refresh()) == [1, 2]

    # With the current version it is meant.
    current = glue.get_table(DatabaseName=database, Name="t")["Table"]["VersionId"]
    glue.update_table(DatabaseName=database, TableInput=as_input(stale), VersionId=current)
    assert scan_ids(table.refresh()) == [1]


def test_a_repeated_update_succeeds_and_changes_nothing(glue, catalog, database):
    table = catalog.create_table(f"{database}.t", IDS)
    sent = []
    catalog.glue.meta.events.register("provide-client-params.glue.UpdateTable", lambda params, **_: sent.append(params))
    append_ids(table, 1)
    glue.update_table(**sent[0])
    append_ids(table, 2)
    glue.update_table(**sent[0])
    assert scan_ids(table.refresh()) == [1, 2]


def test_an_update_cannot_point_at_another_table(glue, catalog, database):
    old = catalog.create_table(f"{database}.t", IDS)
    catalog.drop_table(f"{database}.t")
    catalog.create_table(f"{database}.t", IDS)
    other = catalog.create_table(f"{database}.other", IDS)
    for file, words in (
        (old.metadata_location, "another table"),
        (other.metadata_location, "outside"),
        (old.location() + "/none.metadata.json", "does not exist"),
    ):
        with refused("InvalidInputException", words):
            given = {"Name": "t", "Parameters": {"metadata_location": file}}
            glue.update_table(DatabaseName=database, TableInput=given, VersionId="1")


def test_comments_and_versions(glue, catalog, database):
    first = create(glue, database, "t")
    where = {"DatabaseName": database, "TableName": "t"}
    described = as_input(first) | {"Description": "Orders"}
    described["StorageDescriptor"]["Columns"][0]["Comment"] = "The key"
    glue.update_table(DatabaseName=database, TableInput=described)
    with refused("ConcurrentModificationException"):
        glue.update_table(DatabaseName=database, TableInput=described | {"Description": "Late"}, VersionId="1")
    found = glue.get_table_version(**where)["TableVersion"]["Table"]
    assert (found["Description"], found["StorageDescriptor"]["Columns"][0]["Comment"]) == ("Orders", "The key")
    described["StorageDescriptor"]["Columns"][0]["Type"] = "string"
    with refused("InvalidInputException", "Columns differ"):
        glue.update_table(DatabaseName=database, TableInput=described)

    def versions():
        pages = glue.get_paginator("get_table_versions").paginate(**where, PaginationConfig={"PageSize": 1})
        return [one["VersionId"] for page in pages for one in page["TableVersions"]]

    append_ids(catalog.load_table(f"{database}.t"), 1)  # With SkipArchive.
    assert versions() == ["3", "1"]
    oldest = glue.get_table_version(**where, VersionId="1")["TableVersion"]["Table"]
    assert (oldest["Parameters"], oldest.get("Description")) == (first["Parameters"], None)
    errors = glue.batch_delete_table_version(**where, VersionIds=["1", "2", "3"])["Errors"]
    codes = {one["VersionId"]: one["ErrorDetail"]["ErrorCode"] for one in errors}
    assert codes == {"2": "EntityNotFoundException", "3": "InvalidInputException"}
    assert versions() == ["3"]


def test_renaming_by_create_and_delete(glue, catalog, database):
    table = catalog.create_table(f"{database}.a", IDS)
    append_ids(table, 1)
    renamed = catalog.rename_table(f"{database}.a", f"{database}.b")
    append_ids(renamed, 2)
    assert scan_ids(renamed) == [1, 2]
    assert catalog.list_tables(database) == [(database, "b")]

    # Half-way both names read, and only the first writes. A rollback deletes the second.
    second = catalog.register_table(f"{database}.c", renamed.metadata_location)
    assert scan_ids(second) == [1, 2]
    with refused("InvalidInputException", "shares the files"):
        append_ids(second, 3)
    with pytest.raises(TableAlreadyExistsError):
        catalog.register_table(f"{database}.d", renamed.metadata_location)
    with refused("AlreadyExistsException", "second name"):
        create(glue, database, "c")
    catalog.drop_table(f"{database}.c")
    with pytest.raises(NoSuchTableError):
        catalog.load_table(f"{database}.c")
    assert scan_ids(catalog.load_table(f"{database}.b")) == [1, 2]
    assert create(glue, database, "a")["StorageDescriptor"]["Location"].startswith(table.location() + "-")


def test_a_deleted_table_leaves_its_files_and_its_location(server, glue, s3, catalog, database, bucket):
    table = catalog.create_table(f"{database}.t", IDS)
    append_ids(table, 1)
    files = keys_in(s3, bucket)
    catalog.drop_table(f"{database}.t")
    server.run(BINARY, "undrop", f"AwsDataCatalog.{database}.t")
    catalog.drop_table(f"{database}.t")
    assert scan_ids(catalog.register_table(f"{database}.t", table.metadata_location)) == [1]
    glue.delete_database(Name=database)
    assert keys_in(s3, bucket) == files

    glue.create_database(DatabaseInput={"Name": database})
    for location in (table.location(), table.location() + "/inside", f"s3://{bucket}"):
        again = catalog.create_table(f"{database}.t", IDS, location)
        append_ids(again, 2)
        assert scan_ids(again) == [2]
        catalog.drop_table(f"{database}.t")


def test_a_database_is_deleted_while_another_client_deletes_its_tables(glue, bucket):
    names = [f"t{number:02}" for number in range(30)]

    def each_deletes_some():
        database = unique("db")
        glue.create_database(DatabaseInput={"Name": database, "LocationUri": f"s3://{bucket}/{database}/"})
        for name in names:
            create(glue, database, name)
        with ThreadPoolExecutor() as pool:
            rival = pool.submit(glue.batch_delete_table, DatabaseName=database, TablesToDelete=names[::-1])
            glue.delete_database(Name=database)
        errors = [error["ErrorDetail"]["ErrorCode"] for error in rival.result()["Errors"]]
        assert set(errors) <= {"EntityNotFoundException"}
        with refused("EntityNotFoundException"):
            glue.get_database(Name=database)
        return 0 < len(errors) < len(names)

    eventually(each_deletes_some)


def test_files_get_a_new_name_while_another_client_deletes_their_table(glue, database):
    with ThreadPoolExecutor() as pool:
        for number in range(60):
            table = create(glue, database, f"old{number}")
            rival = pool.submit(glue.delete_table, DatabaseName=database, Name=table["Name"])
            glue.create_table(DatabaseName=database, TableInput=as_input(table) | {"Name": f"new{number}"})
            rival.result()
    assert {table["Name"] for table in glue.get_tables(DatabaseName=database)["TableList"]} == {
        f"new{number}" for number in range(60)
    }


def test_both_names_of_a_table_are_deleted_at_once(glue, database):
    with ThreadPoolExecutor() as pool:
        for number in range(60):
            names = f"old{number}", f"new{number}"
            table = create(glue, database, names[0])
            glue.create_table(DatabaseName=database, TableInput=as_input(table) | {"Name": names[1]})
            list(pool.map(lambda name: glue.delete_table(DatabaseName=database, Name=name), names))
    assert glue.get_tables(DatabaseName=database)["TableList"] == []


def test_live_tables_never_overlap(glue, catalog, database, bucket):
    create(glue, database, "t", f"s3://{bucket}/a/b")
    for folder in ("a/b/", "a", "a/b/c"):
        with refused("AlreadyExistsException", "overlaps"):
            create(glue, database, "u", f"s3://{bucket}/{folder}")
        with pytest.raises(TableAlreadyExistsError):
            catalog.create_table(f"{database}.u", IDS, f"s3://{bucket}/{folder}")
    with refused("InvalidInputException", "does not exist"):
        create(glue, database, "u", "s3://no-such-bucket/u")
    create(glue, database, "u", f"s3://{bucket}/a/bc")


def test_a_table_whose_files_are_gone_is_listed_and_deleted(own_server):
    glue, s3 = own_server.client("glue"), own_server.client("s3")
    s3.create_bucket(Bucket="files")
    glue.create_database(DatabaseInput={"Name": "shop", "LocationUri": "s3://files"})
    create(glue, "shop", "t")
    s3.delete_objects(Bucket="files", Delete={"Objects": [{"Key": key} for key in keys_in(s3, "files")]})
    own_server.kill()
    own_server.start()
    [table] = glue.get_tables(DatabaseName="shop")["TableList"]
    assert table["StorageDescriptor"] == {"Location": "s3://files/t", "Columns": []}
    errors = glue.batch_delete_table(DatabaseName="shop", TablesToDelete=["t", "none"])["Errors"]
    assert [(one["TableName"], one["ErrorDetail"]["ErrorCode"]) for one in errors] == [
        ("none", "EntityNotFoundException")
    ]
    assert keys_in(s3, "files") == []
    create(glue, "shop", "t", "s3://files/t")


def test_creating_from_hive_columns(glue, catalog, database):
    kinds = ["boolean", "int", "float", "double", "decimal(9,2)", "date", "timestamp", "binary"]
    kinds.append("map<string,array<struct<a:bigint,b:string>>>")
    found = create(glue, database, "t", columns=[(f"c{i}", kind) for i, kind in enumerate(kinds)])
    assert [column["Type"] for column in found["StorageDescriptor"]["Columns"]] == kinds
    assert str(catalog.load_table(f"{database}.t").schema().find_type("c8.value.element.a")) == "long"
    for kind in ("", "varchar(3)", "array<int", "struct<>", "decimal(99,1)", "int>", "array<" * 1000):
        with refused("InvalidInputException"):
            create(glue, database, "u", columns=[("c", kind)])


def test_creating_from_an_iceberg_definition(glue, catalog, database, bucket):
    tags = {"type": "list", "element-id": 3, "element": "string", "element-required": False}
    fields = [{"Id": 1, "Name": "id", "Type": "long", "Required": True, "Doc": "Key"}]
    fields.append({"Id": 2, "Name": "tags", "Type": tags, "Required": False})
    order = {"SourceId": 1, "Transform": "identity", "Direction": "desc", "NullOrder": "nulls-last"}
    definition = {
        "Location": f"s3://{bucket}/own/",
        "Schema": {"Type": "struct", "Fields": fields, "IdentifierFieldIds": [1]},
        "PartitionSpec": {"Fields": [{"SourceId": 1, "Transform": "bucket[4]", "Name": "part"}]},
        "WriteOrder": {"OrderId": 1, "Fields": [order]},
        "Properties": {"team": "a"},
    }
    request = {"MetadataOperation": "CREATE", "Version": "1", "CreateIcebergTableInput": definition}
    glue.create_table(DatabaseName=database, Name="t", OpenTableFormatInput={"IcebergInput": request})
    table = catalog.load_table(f"{database}.t")
    assert (table.location(), table.format_version, table.properties["team"]) == (f"s3://{bucket}/own", 1, "a")
    assert (table.schema().identifier_field_names(), table.schema().fields[0].doc) == ({"id"}, "Key")
    assert (str(table.spec().fields[0].transform), table.sort_order().fields[0].direction.value) == (
        "bucket[4]",
        "desc",
    )


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"TableType": "EXTERNAL_TABLE", "Parameters": {"classification": "parquet"}}, "Hive tables"),
        ({"Parameters": {"table_type": "DELTA", "metadata_location": "s3://a/b"}}, "only Iceberg"),
        ({"PartitionKeys": [{"Name": "day", "Type": "date"}]}, "PartitionKeys"),
        ({"TargetTable": {"Name": "other"}}, "TargetTable"),
        ({"TableType": "VIRTUAL_VIEW"}, "CREATE VIEW"),
    ],
)
def test_other_kinds_of_table_are_refused_by_name(glue, database, given, words):
    with refused("InvalidInputException", words):
        glue.create_table(DatabaseName=database, TableInput={"Name": "t", **given})


def test_listing_by_expression(glue, database):
    for name in ("orders", "orders_old", "users"):
        create(glue, database, name)
    for expression, names in {"orders": ["orders"], "*old|u.*": ["orders_old", "users"]}.items():
        pages = glue.get_paginator("get_tables").paginate(
            DatabaseName=database, Expression=expression, PaginationConfig={"PageSize": 2}
        )
        assert [table["Name"] for page in pages for table in page["TableList"]] == names


def test_other_operations_are_refused_by_name(glue):
    with refused("InvalidInputException", "GetCrawlers is not implemented"):
        glue.get_crawlers()
