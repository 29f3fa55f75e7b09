"""CREATE, ALTER, DROP, SHOW and DESCRIBE."""

import base64
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.athena import Athena
from support.writing import rows_of

ORDERS = """CREATE TABLE orders (id int NOT NULL COMMENT 'it''s the key', `from` string COMMENT 'a\\\\b', at timestamp,
    price decimal(5,2), place struct<city:string, zip:int>)
    PARTITIONED BY (month(at), bucket(4, id), truncate(`from`, 2))
    TBLPROPERTIES ('table_type'='ICEBERG', 'write_compression'='SNAPPY', 'vacuum_max_snapshot_age_seconds'='60',
    'write.delete.mode'='copy-on-write')"""


def names_of(athena, refusals):
    return {sql: athena.error(sql).split(":")[0] for sql in refusals}


@pytest.fixture
def glue(server, bucket):
    """A session in a new database of the default catalog."""
    session = Athena(server, database=bucket.replace("-", "_"))
    session.run(f"CREATE DATABASE {session.database} COMMENT 'ours' LOCATION 's3://{bucket}/db'")
    return session


def test_a_definition_becomes_icebergs_and_is_shown_again(athena, catalog):
    athena.run(ORDERS)
    table = catalog.load_table("shop.orders")
    assert [(field.name, str(field.transform)) for field in table.spec().fields] == [
        ("at_month", "month"),
        ("id_bucket", "bucket[4]"),
        ("from_trunc", "truncate[2]"),
    ]
    assert table.properties == {
        "write.parquet.compression-codec": "snappy",
        "history.expire.max-snapshot-age-ms": "60000",
        "write.delete.mode": "copy-on-write",
    }
    assert athena.lines("SHOW TBLPROPERTIES orders ('vacuum_max_snapshot_age_seconds')") == ["60"]
    assert "write_compression\tsnappy" in athena.lines("SHOW TBLPROPERTIES orders")
    assert athena.lines("SHOW COLUMNS FROM orders") == ["id", "from", "at", "price", "place"]
    described = athena.lines("DESCRIBE FORMATTED orders")
    assert {"id\tint\tit's the key", "at_month\tmonth\tat", f"Location:\t{table.location()}\t"} <= set(described)

    shown = "\n".join(athena.lines("SHOW CREATE TABLE orders"))
    athena.run("DROP TABLE orders")
    athena.run(shown)
    again = catalog.load_table("shop.orders")
    assert (again.schema(), again.spec()) == (table.schema(), table.spec())
    assert again.properties == table.properties | {"write.format.default": "parquet"}


def test_columns_keep_their_values_through_every_change(athena, catalog):
    athena.run("CREATE TABLE t AS SELECT 1 id, 'a' name, 2 gone, CAST(ROW(3) AS row(x int)) point")
    for change in [
        "SET TBLPROPERTIES ('write.metadata.metrics.column.name'='full', 'comment'='c', 'format_version'='3')",
        "DROP COLUMN gone",
        "ADD COLUMNS (gone string, tags array<int>)",
        "CHANGE COLUMN id id bigint COMMENT 'key' AFTER point",
        "CHANGE point point struct<y:int, x:bigint> FIRST",
        "RENAME COLUMN name TO label",
        "UNSET TBLPROPERTIES ('comment', 'write_compression')",
        "RENAME TO u",
    ]:
        athena.run(f"ALTER TABLE t {change}")
    table = catalog.load_table("shop.u")
    assert rows_of(table) == [{"point": {"y": None, "x": 3}, "label": "a", "id": 1, "gone": None, "tags": None}]
    assert athena.run("SELECT * FROM u").text == [["{y=null, x=3}", "a", "1", None, None]]
    assert (table.format_version, table.properties) == (3, {"write.metadata.metrics.column.label": "full"})


@pytest.mark.parametrize("version", [1, 2])
def test_partition_fields_come_and_go(athena, catalog, version):
    athena.run(f"CREATE TABLE t (id int, d date) PARTITIONED BY (day(d)) TBLPROPERTIES ('format_version'='{version}')")
    changes = ["ADD PARTITION FIELD bucket(2, id)", "DROP PARTITION FIELD day(d)", "ADD PARTITION FIELD day(d)"]
    for number, change in enumerate([*changes, "DROP PARTITION FIELD id_bucket_2"]):
        athena.run(f"ALTER TABLE t {change}")
        athena.run(f"INSERT INTO t VALUES ({number}, DATE '2025-01-01')")
    assert athena.lines("DESCRIBE t")[-2:] == ["# field_name\tfield_transform\tcolumn_name", "d_day\tday\td"]
    assert [row["id"] for row in rows_of(catalog.load_table("shop.t"), row_filter="d = '2025-01-01'")] == [0, 1, 2, 3]
    assert athena.value('SELECT sum(record_count) FROM "t$partitions"') == 4


def test_what_is_not_honoured_is_refused(athena):
    athena.run(ORDERS)
    refusals = {
        ORDERS: "TABLE_ALREADY_EXISTS",
        "CREATE TABLE nope.t (a int)": "SCHEMA_NOT_FOUND",
        "CREATE TABLE t (a int, A int)": "COLUMN_ALREADY_EXISTS",
        "CREATE TABLE t (a int) LOCATION 's3://elsewhere/t'": "GENERIC_USER_ERROR",
        "CREATE TABLE t (a int) PARTITIONED BY (day(a))": "INVALID_TABLE_PROPERTY",
        "CREATE TABLE t (a int) TBLPROPERTIES ('format'='orc')": "NOT_SUPPORTED",
        "CREATE TABLE t (a int) TBLPROPERTIES ('write_compression'='lzo')": "INVALID_TABLE_PROPERTY",
        "CREATE TABLE t (a int) TBLPROPERTIES ('colour'='red')": "INVALID_TABLE_PROPERTY",
        "CREATE TABLE t WITH (table_type = 'HIVE') AS SELECT 1 a": "NOT_SUPPORTED",
        "CREATE TABLE t WITH (external_location = 's3://a/b') AS SELECT 1 a": "NOT_SUPPORTED",
        "CREATE TABLE t AS SELECT 1": "MISSING_COLUMN_NAME",
        "CREATE TABLE t AS SELECT NULL a": "COLUMN_TYPE_UNKNOWN",
        "CREATE TABLE t AS SELECT 1 / (n - 1) a FROM (VALUES 1) v(n)": "DIVISION_BY_ZERO",
        "ALTER TABLE orders DROP COLUMN at": "NOT_SUPPORTED",
        "ALTER TABLE orders CHANGE price price decimal(6,3)": "TYPE_MISMATCH",
        "ALTER TABLE orders CHANGE place place struct<town:string, zip:int>": "TYPE_MISMATCH",
        "ALTER TABLE orders ADD COLUMNS (at_month int)": "COLUMN_ALREADY_EXISTS",
        "ALTER TABLE orders ADD PARTITION FIELD month(at)": "INVALID_TABLE_PROPERTY",
        "ALTER TABLE orders SET TBLPROPERTIES ('write.merge.mode'='quick')": "INVALID_TABLE_PROPERTY",
        "ALTER TABLE orders SET TBLPROPERTIES ('vacuum_min_snapshots_to_keep'='0')": "INVALID_TABLE_PROPERTY",
        "DROP VIEW orders": "NOT_SUPPORTED",
        "DROP TABLE t": "TABLE_NOT_FOUND",
        "DROP DATABASE shop": "SCHEMA_NOT_EMPTY",
        'SELECT * FROM "s3tablescatalog/nope".shop.orders': "CATALOG_NOT_FOUND",
    }
    assert names_of(athena, refusals) == refusals
    assert athena.lines("SHOW TABLES") == ["orders"]


def test_create_table_as_is_one_commit(athena, catalog):
    query = "SELECT n id, TIMESTAMP '2025-01-01 00:00:00' + n * INTERVAL '1' DAY at FROM (VALUES 1, 2) v(n)"
    created = athena.run(f"CREATE TABLE t WITH (partitioning = ARRAY['day(at)', 'bucket(id, 2)']) AS {query}")
    table = catalog.load_table("shop.t")
    assert (created.update_count, len(rows_of(table)), table.metadata.metadata_log) == (2, 2, [])
    athena.run("CREATE TABLE empty (a, b) AS SELECT * FROM t WITH NO DATA")
    empty = catalog.load_table("shop.empty")
    assert (empty.schema().column_names, empty.snapshots()) == (["a", "b"], [])


def test_databases(athena):
    athena.run("CREATE DATABASE sales_eu WITH DBPROPERTIES ('owner'='ann')")
    athena.run("CREATE SCHEMA IF NOT EXISTS sales_eu")
    athena.run("ALTER DATABASE sales_eu SET DBPROPERTIES ('owner'='bo')")
    athena.run("CREATE TABLE sales_eu.t (id int)")
    athena.run("CREATE VIEW sales_eu.v AS SELECT 1 a")
    assert athena.lines("SHOW DATABASES LIKE '.*_EU|x'") == ["sales_eu"]
    assert athena.lines("SHOW TABLES IN sales_eu") == ["t", "v"]
    assert athena.lines("SHOW VIEWS IN sales_eu") == athena.lines("SHOW TABLES IN sales_eu 'v*'") == ["v"]
    for _ in range(2):
        athena.run("DROP DATABASE IF EXISTS sales_eu CASCADE")
    assert athena.lines("SHOW DATABASES") == ["shop"]


@pytest.mark.parametrize("drops", ["DROP TABLE IF EXISTS sales.{}", "DROP DATABASE IF EXISTS sales CASCADE"])
def test_a_drop_succeeds_when_another_client_was_first(athena, drops):
    names = [f"t{number:02}" for number in range(30)]
    athena.run("CREATE DATABASE sales")
    for name in names:
        athena.run(f"CREATE TABLE sales.{name} (id int)")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(athena.run, [drops.format(name) for name in names for _ in range(4)]))
    assert athena.rows("SELECT table_name FROM information_schema.tables WHERE table_schema = 'sales'") == []


def test_glue_shows_a_view_with_trinos_types(athena, server):
    athena.run("CREATE VIEW v AS SELECT 1 a, 'tea' b, ARRAY[TINYINT '1'] c")
    view = server.client("glue").get_table(CatalogId=athena.catalog, DatabaseName="shop", Name="v")["Table"]
    shown = json.loads(base64.b64decode(view["ViewOriginalText"].split()[3]))
    assert [column["type"] for column in shown["columns"]] == ["integer", "varchar(3)", "array(tinyint)"]


def test_views(athena):
    athena.run("CREATE TABLE t AS SELECT 1 id, 'a' name")
    athena.run("CREATE VIEW v AS SELECT id, TIMESTAMP '2025-01-01 09:00:00.123 Asia/Tokyo' at FROM t")
    athena.run("CREATE VIEW w AS SELECT * FROM v")
    athena.run("CREATE DATABASE other")
    athena.database = "other"
    assert athena.run("SELECT * FROM shop.w").text == [["1", "2025-01-01 09:00:00.123 Asia/Tokyo"]]
    athena.database = "shop"
    assert athena.lines("SHOW CREATE VIEW w") == ['CREATE VIEW "shop"."w" AS', "SELECT * FROM v"]
    assert athena.lines("DESCRIBE w")[0] == "id\tinteger\t"

    athena.run("CREATE OR REPLACE VIEW v AS SELECT name FROM t")
    refusals = {
        "SELECT * FROM w": "VIEW_IS_STALE",
        "CREATE OR REPLACE VIEW v AS SELECT * FROM v": "VIEW_IS_RECURSIVE",
        "CREATE OR REPLACE VIEW t AS SELECT 1 a": "ALREADY_EXISTS",
        "INSERT INTO v VALUES 'b'": "NOT_SUPPORTED",
    }
    assert names_of(athena, refusals) == refusals
    athena.run("DROP VIEW w")
    assert athena.lines("SHOW VIEWS") == ["v"]


def test_the_default_catalog(athena, glue, bucket, s3):
    athena.run("CREATE TABLE t AS SELECT * FROM (VALUES (1, 'a'), (2, 'b')) v(id, name)")
    source = f'"{athena.catalog}".shop.t'
    place = f"WITH (table_type = 'ICEBERG', is_external = false, location = 's3://{bucket}/copy/')"
    glue.error(f"CREATE TABLE copy {place} AS SELECT 1 / (id - 2) id FROM {source}")
    assert s3.list_objects_v2(Bucket=bucket)["KeyCount"] == 0
    glue.run(f"CREATE TABLE copy {place} AS SELECT id FROM {source}")
    glue.run("CREATE TABLE plain (id int)")
    assert f"LOCATION 's3://{bucket}/db/plain'" in glue.lines("SHOW CREATE TABLE plain")
    glue.run("DELETE FROM copy WHERE id = 1")
    glue.run("OPTIMIZE copy REWRITE DATA USING BIN_PACK")
    glue.run(f"CREATE VIEW v AS SELECT name FROM copy JOIN {source} USING (id)")
    assert athena.rows(f"SELECT * FROM awsdatacatalog.{glue.database}.v") == [("b",)]
