import pytest

from support.checks import refused
from support.server import ACCOUNT


@pytest.fixture
def shop(athena):
    return {"CatalogName": athena.catalog, "DatabaseName": "shop"}


def test_catalogs_lead_to_glues(athena, client):
    assert [one["CatalogName"] for one in client.list_data_catalogs()["DataCatalogsSummary"]] == ["AwsDataCatalog"]
    for name, catalog_id in {"awsdatacatalog": ACCOUNT, athena.catalog: f"{ACCOUNT}:{athena.catalog}"}.items():
        found = client.get_data_catalog(Name=name)["DataCatalog"]
        assert (found["Type"], found["Parameters"]) == ("GLUE", {"catalog-id": catalog_id})
    for name in ("other", "s3tablescatalog/absent"):
        with refused("InvalidRequestException"):
            client.get_data_catalog(Name=name)


def test_databases_are_listed_in_pages(athena, client):
    athena.run("CREATE DATABASE archive COMMENT 'Old things' WITH DBPROPERTIES ('owner' = 'ada')")
    pages = client.get_paginator("list_databases").paginate(
        CatalogName=athena.catalog, PaginationConfig={"PageSize": 1}
    )
    archive = {"Name": "archive", "Description": "Old things", "Parameters": {"owner": "ada"}}
    assert [page["DatabaseList"] for page in pages] == [[archive], [{"Name": "shop", "Parameters": {}}]]
    assert client.get_database(CatalogName=athena.catalog, DatabaseName="Archive")["Database"] == archive
    with refused("MetadataException"):
        client.get_database(CatalogName=athena.catalog, DatabaseName="absent")


def test_a_table_shows_its_columns_in_hives_words(athena, client, catalog, shop):
    athena.run("CREATE TABLE t (id bigint COMMENT 'Key', tags array<string>, day date) PARTITIONED BY (month(day))")
    table = client.get_table_metadata(**shop, TableName="t")["TableMetadata"]
    assert table["Columns"] == [
        {"Name": "id", "Type": "bigint", "Comment": "Key"},
        {"Name": "tags", "Type": "array<string>"},
        {"Name": "day", "Type": "date"},
    ]
    assert table["Parameters"]["table_type"].upper() == "ICEBERG"
    assert table["Parameters"]["metadata_location"] == catalog.load_table("shop.t").metadata_location
    assert client.list_table_metadata(**shop)["TableMetadataList"] == [table]
    assert client.list_table_metadata(**shop, AttributesToGet=["NAME"])["TableMetadataList"] == [{"Name": "t"}]
    with refused("MetadataException"):
        client.get_table_metadata(**shop, TableName="absent")


def test_tables_are_filtered_by_an_expression(athena, client, shop):
    for name in ("orders", "orders_2025", "people", "a" * 40):
        athena.run(f"CREATE TABLE {name} (id int)")

    def names(expression):
        return [one["Name"] for one in client.list_table_metadata(**shop, Expression=expression)["TableMetadataList"]]

    assert names("ORDERS") == ["orders"]
    assert names("ord*") == names("ord.*") == names(r"orders_?\d*") == ["orders", "orders_2025"]
    assert names("*5|people") == ["orders_2025", "people"]
    for expression, complaint in {"(": "not a regular expression", "(a+)+b": "too long"}.items():
        with refused("InvalidRequestException", complaint):
            names(expression)
