"""PyAthena, awswrangler and dbt-athena, as their users run them."""

import datetime
import decimal
import json
import os
import subprocess
import sys
import uuid

import awswrangler
import boto3
import pandas
import pyathena
import pytest
from pyathena.pandas.cursor import PandasCursor

from support.athena import Athena
from support.server import REGION

MOMENT = datetime.datetime(2025, 12, 1, 8, 30, 0, 123456)


@pytest.fixture(autouse=True)
def variables(server, monkeypatch):
    for name, value in server.client_variables().items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def orders(athena):
    athena.run("CREATE TABLE orders (id bigint, item string, price decimal(9,2), placed timestamp, tags array<int>)")
    athena.run(
        f"INSERT INTO orders VALUES (1, '雪, \"dry\"', 9.50, TIMESTAMP '{MOMENT}', ARRAY[1, 2]),"
        " (2, NULL, NULL, NULL, NULL)"
    )


@pytest.fixture
def connect(athena, orders):
    return lambda **options: pyathena.connect(catalog_name=athena.catalog, schema_name="shop", **options)


def test_pyathena_needs_no_output_location(connect):
    cursor = connect(work_group="primary").cursor()
    assert cursor.execute("SELECT * FROM orders ORDER BY id").fetchall() == [
        (1, '雪, "dry"', decimal.Decimal("9.50"), MOMENT, [1, 2]),
        (2, None, None, None, None),
    ]
    assert (
        cursor.execute("UPDATE orders SET item = %(item)s WHERE id = %(id)d", {"item": "it's", "id": 2}).rowcount == 1
    )
    cursor.execute("SELECT item FROM orders WHERE id = ?", ["2"], paramstyle="qmark")
    assert cursor.fetchall() == [("it's",)]
    assert len(cursor.execute("SELECT * FROM UNNEST(sequence(1, 2500))").fetchall()) == 2500
    with pytest.raises(pyathena.OperationalError, match="TABLE_NOT_FOUND"):
        cursor.execute("SELECT * FROM absent")


def test_pyathena_reads_metadata_and_its_own_cache(connect, bucket):
    cursor = connect(s3_staging_dir=f"s3://{bucket}/").cursor()
    assert [database.name for database in cursor.list_databases(None)] == ["shop"]
    assert [table.name for table in cursor.list_table_metadata()] == ["orders"]
    assert [column.type for column in cursor.get_table_metadata("orders").columns][:2] == ["bigint", "string"]
    first = cursor.execute("SELECT random() FROM orders").fetchall()
    assert cursor.execute("SELECT random() FROM orders", cache_size=10).fetchall() == first


def check_frame(frame):
    assert frame["id"].tolist() == [1, 2]
    assert frame.loc[0, ["item", "price", "placed"]].tolist() == ['雪, "dry"', decimal.Decimal("9.50"), MOMENT]
    assert all(map(pandas.isna, frame.loc[1, ["item", "price", "placed"]]))


def test_pyathenas_pandas_cursor_reads_the_result_file(connect, bucket):
    cursor = connect(s3_staging_dir=f"s3://{bucket}/staging/").cursor(PandasCursor)
    check_frame(cursor.execute("SELECT * FROM orders ORDER BY id").as_pandas())
    assert cursor.execute("SHOW TABLES").fetchall() == [("orders",)]
    assert cursor.execute("INSERT INTO orders (id) VALUES 3").rowcount == 1


@pytest.mark.usefixtures("orders")
def test_awswrangler_reads_a_query(athena, bucket):
    session = boto3.Session(region_name=REGION)
    place = {"database": "shop", "data_source": athena.catalog, "boto3_session": session, "ctas_approach": False}

    def read(sql, **options):
        return awswrangler.athena.read_sql_query(sql, **place, **options)

    check_frame(read("SELECT * FROM orders ORDER BY id", s3_output=f"s3://{bucket}/", keep_files=False))
    athena.client.create_work_group(Name=bucket, Configuration={"ManagedQueryResultsConfiguration": {"Enabled": True}})
    check_frame(read("SELECT * FROM orders ORDER BY id", workgroup=bucket))
    with pytest.warns(UserWarning, match="default bucket"):
        assert read("SELECT id FROM orders WHERE id > ?", params=["1"], paramstyle="qmark")["id"].tolist() == [2]


MODELS = {
    "customers": """
        {{ config(materialized='incremental', incremental_strategy='merge', unique_key='id', table_type='iceberg',
                  partitioned_by=['bucket(id, 2)']) }}
        SELECT id, email, version FROM {{ target.schema }}_raw.changes
        {% if is_incremental() %} WHERE version > (SELECT max(version) FROM {{ this }}) {% endif %}""",
    "totals": """
        {{ config(materialized='table', table_type='iceberg') }}
        SELECT count(*) AS customers FROM {{ ref('customers') }}""",
    "emails": "SELECT email FROM {{ ref('customers') }}",
}


@pytest.fixture
def schema():
    return f"dbt_{uuid.uuid4().hex}"


@pytest.fixture
def dbt(server, bucket, schema, tmp_path):
    target = {
        "type": "athena",
        "region_name": REGION,
        "endpoint_url": server.url,
        "database": "awsdatacatalog",
        "schema": schema,
        "work_group": "primary",
        "s3_staging_dir": f"s3://{bucket}/staging/",
        "s3_data_dir": f"s3://{bucket}/tables/",
        "num_retries": 0,
    }
    tests = [{"name": "customers", "columns": [{"name": "id", "data_tests": ["unique", "not_null"]}]}]
    files = {
        "profiles.yml": json.dumps({"firn": {"target": "test", "outputs": {"test": target}}}),
        "dbt_project.yml": json.dumps({"name": "shop", "profile": "firn"}),
        "models/schema.yml": json.dumps({"models": tests}),
        **{f"models/{name}.sql": text for name, text in MODELS.items()},
    }
    (tmp_path / "models").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)

    def run(*arguments):
        command = [sys.executable, "-m", "dbt.cli.main", *arguments, "--profiles-dir", "."]
        silent = {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | silent, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    return run


def test_dbt_builds_merges_and_refreshes_models(server, bucket, schema, dbt):
    athena = Athena(server, database=schema)
    changes = f"{schema}_raw.changes"
    athena.run(f"CREATE DATABASE {schema}_raw LOCATION 's3://{bucket}/raw'")
    athena.run(f"CREATE TABLE {changes} (id int, email string, version int) TBLPROPERTIES ('table_type' = 'ICEBERG')")

    def check(*emails):
        assert athena.lines("SELECT email FROM emails ORDER BY email") == list(emails)
        assert athena.value("SELECT customers FROM totals") == len(emails)
        assert athena.lines("SHOW TABLES") == ["customers", "emails", "totals"]

    athena.run(f"INSERT INTO {changes} VALUES (1, 'a', 1), (2, 'b', 1)")
    dbt("run")
    check("a", "b")
    athena.run(f"DELETE FROM {changes}")
    athena.run(f"INSERT INTO {changes} VALUES (2, 'b2', 2), (3, 'c', 2)")
    dbt("build")
    check("a", "b2", "c")
    dbt("run", "--full-refresh")
    check("b2", "c")
