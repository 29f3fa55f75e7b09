"""Iceberg's Java client of Glue, in Spark."""

import uuid

from support.engines.table import on
from support.table_commands import append_ids, scan_ids


@on("spark")
def test_spark_keeps_tables_in_the_default_catalog(server, engine, bucket):
    settings = {"type": "glue", "warehouse": f"s3://{bucket}", "cache-enabled": "false"}
    settings |= {"glue.endpoint": server.url, "s3.endpoint": server.url, "s3.path-style-access": "true"}
    engine.session.conf.set("spark.sql.catalog.glue", "org.apache.iceberg.spark.SparkCatalog")
    for name, value in settings.items():
        engine.session.conf.set(f"spark.sql.catalog.glue.{name}", value)
    space, catalog = f"db_{uuid.uuid4().hex}", server.glue_catalog()

    engine.sql(f"CREATE NAMESPACE glue.{space}")
    engine.sql(f"CREATE TABLE glue.{space}.a USING iceberg AS SELECT 1L AS id")
    append_ids(catalog.load_table(f"{space}.a"), 2)
    engine.sql(f"ALTER TABLE glue.{space}.a RENAME TO {space}.b")
    engine.sql(f"UPDATE glue.{space}.b SET id = 3 WHERE id = 1")
    assert scan_ids(catalog.load_table(f"{space}.b")) == [2, 3]

    engine.sql(f"DROP TABLE glue.{space}.b PURGE")
    engine.sql(f"CREATE TABLE glue.{space}.a USING iceberg AS SELECT 4L AS id")
    engine.sql(f"REPLACE TABLE glue.{space}.a USING iceberg AS SELECT 5L AS id")
    assert scan_ids(catalog.load_table(f"{space}.a")) == [5]
    assert [row["tableName"] for row in engine.sql(f"SHOW TABLES IN glue.{space}")] == ["a"]
