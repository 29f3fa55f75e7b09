"""Table buckets as Glue's catalogs, and Glue's prefix of Iceberg REST."""

import base64
import json

import pyarrow as pa
import pytest
import requests

from support.checks import eventually, refused
from support.rest import SCHEMA, ok, request_token
from support.server import ACCOUNT, REGION, Server
from support.table_commands import append_ids, scan_ids

IDS = pa.schema([("id", pa.int64())])
PARENT = f"{ACCOUNT}:s3tablescatalog"


@pytest.fixture
def catalog_id(lake):
    return f"{PARENT}/{lake.split('/')[1]}"


def test_the_tree_of_catalogs(server):
    glue = server.client("glue", "sa-east-1")
    for name in ("one", "two"):
        server.client("s3tables", "sa-east-1").create_table_bucket(name=name)

    def ids(**options):
        return [one["CatalogId"] for one in glue.get_catalogs(**options)["CatalogList"]]

    assert ids() == [PARENT]
    assert ids(IncludeRoot=True, Recursive=True) == [ACCOUNT, PARENT, f"{PARENT}/one", f"{PARENT}/two"]
    token = glue.get_catalogs(ParentCatalogId="s3tablescatalog", MaxResults=1)["NextToken"]
    assert ids(ParentCatalogId=PARENT, NextToken=token) == [f"{PARENT}/two"]
    assert ids(ParentCatalogId=f"{PARENT}/one") == []
    assert glue.get_catalog(CatalogId=PARENT)["Catalog"]["Name"] == "s3tablescatalog"
    one = glue.get_catalog(CatalogId=f"{PARENT}/one")["Catalog"]
    assert one["ResourceArn"] == f"arn:aws:glue:sa-east-1:{ACCOUNT}:catalog/s3tablescatalog/one"
    for wrong in (f"{PARENT}/none", "other"):
        with refused("EntityNotFoundException"):
            glue.get_catalog(CatalogId=wrong)
    with refused("AlreadyExistsException"):
        glue.create_catalog(Name="s3tablescatalog", CatalogInput={})


def test_pyiceberg_works_in_a_table_bucket(server, glue, s3tables, lake, catalog_id):
    catalog = server.glue_catalog(**{"glue.id": catalog_id})
    assert catalog.list_namespaces() == [("shop",)]
    table = catalog.create_table("shop.a", IDS)
    append_ids(table, 1)
    append_ids(server.catalog(lake).load_table("shop.a"), 2)
    append_ids(table.refresh(), 3)
    arn = s3tables.get_table(tableBucketARN=lake, namespace="shop", name="a")["tableARN"]
    catalog.rename_table("shop.a", "shop.b")
    assert s3tables.get_table(tableArn=arn)["name"] == "b"
    assert scan_ids(server.catalog(lake).load_table("shop.b")) == [1, 2, 3]

    [found] = glue.get_tables(CatalogId=catalog_id, DatabaseName="shop")["TableList"]
    assert (found["TableType"], found["CatalogId"]) == ("customer", catalog_id)
    assert found["Parameters"]["metadata_location"] == table.metadata_location
    with refused("InvalidInputException", "not empty"):
        glue.delete_database(CatalogId=catalog_id, Name="shop")
    with refused("InvalidInputException", "maintains its tables itself"):
        glue.get_table_optimizer(CatalogId=catalog_id, DatabaseName="shop", TableName="b", Type="compaction")


def test_delete_table_removes_the_data(tmp_path):
    with Server(tmp_path, "--automatic-maintenance", "true", "--undrop-days", "0") as server:
        server.client("s3tables").create_table_bucket(name="lake")
        catalog = server.glue_catalog(**{"glue.id": f"{PARENT}/lake"})
        catalog.create_namespace("shop")
        append_ids(catalog.create_table("shop.t", IDS), 1)
        assert ".parquet" in str(server.stored())
        catalog.drop_table("shop.t")
        eventually(lambda: ".parquet" not in str(server.stored()))


def test_pyiceberg_through_the_rest_endpoint_of_glue(server, lake, catalog_id, database, bucket):
    for warehouse, space in ((catalog_id, "shop"), (ACCOUNT, database)):
        catalog = server.catalog(lake, warehouse=warehouse, **{"rest.signing-name": "glue"})
        with catalog.create_table_transaction(f"{space}.t", IDS) as creation:
            creation.append(pa.table({"id": [1]}))
        assert scan_ids(server.glue_catalog(**{"glue.id": warehouse}).load_table(f"{space}.t")) == [1]
    assert catalog.load_table(f"{database}.t").location() == f"s3://{bucket}/db/t"
    assert catalog.create_table(f"{database}.u", IDS, f"s3://{bucket}/u").location() == f"s3://{bucket}/u"


def test_the_prefix_of_glue_and_views(own_server):
    own_server.stop()
    own_server.flags = ["--region", REGION]
    own_server.start()
    own_server.client("s3tables").create_table_bucket(name="lake")
    glue = own_server.client("glue")
    headers = {"Authorization": f"Bearer {ok(request_token(own_server))['access_token']}"}
    version = {"version-id": 1, "timestamp-ms": 1, "schema-id": 0, "summary": {}, "default-namespace": ["shop"]}
    version["representations"] = [{"type": "sql", "dialect": "trino", "sql": "SELECT 1"}]
    for in_path, catalog_id in ((":", ACCOUNT), (f"{PARENT}:lake", f"{PARENT}/lake")):
        where = {"CatalogId": catalog_id, "DatabaseName": "shop"}
        glue.create_database(CatalogId=catalog_id, DatabaseInput={"Name": "shop"})
        url = f"{own_server.url}/iceberg/v1/catalogs/{in_path}/namespaces/shop/views"
        ok(
            requests.post(
                url, json={"name": "v", "schema": SCHEMA, "view-version": version}, headers=headers, timeout=60
            )
        )

        [view] = glue.get_tables(**where)["TableList"]
        assert (view["TableType"], view["Parameters"]) == ("VIRTUAL_VIEW", {"presto_view": "true"})
        assert json.loads(base64.b64decode(view["ViewOriginalText"].split()[3]))["originalSql"] == "SELECT 1"
        glue.update_table(
            **where, TableInput={"Name": "v", "Description": "A", "ViewOriginalText": view["ViewOriginalText"]}
        )
        assert glue.get_table(**where, Name="v")["Table"]["Description"] == "A"
        with refused("InvalidInputException", "CREATE OR REPLACE VIEW"):
            glue.update_table(**where, TableInput={"Name": "v", "ViewOriginalText": "SELECT 2"})
        glue.delete_table(**where, Name="v")
        assert ok(requests.get(url, headers=headers, timeout=60))["identifiers"] == []
