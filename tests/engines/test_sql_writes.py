"""The engines read what Firn's SQL wrote, and go on from it."""

import pytest

from support.athena import Athena
from support.engines.table import on, on_each


@pytest.fixture
def athena(server, rest):
    return Athena.in_bucket(server, rest.arn)


@on_each("version", spark=[2, 3], trino=[2])
@pytest.mark.parametrize("mode", ["merge-on-read", "copy-on-write"])
def test_changes_take_turns_with_an_engines(athena, engine, table, version, mode):
    athena.run(
        f"""CREATE TABLE {table} (id bigint, note string, point struct<x:int>) PARTITIONED BY (bucket(2, id))
            TBLPROPERTIES ('format_version'='{version}', 'write.delete.mode'='merge-on-read',
            'write.merge.mode'='{mode}')"""
    )
    athena.run(f"INSERT INTO {table} SELECT n, 'old', CAST(ROW(n) AS row(x int)) FROM UNNEST(sequence(1, 8)) s(n)")
    engine.sql(f"DELETE FROM {table} WHERE id IN (1, 3)")
    athena.run(f"ALTER TABLE {table} ADD PARTITION FIELD truncate(1, note)")
    athena.run(f"UPDATE {table} SET note = 'updated' WHERE id < 3")
    athena.run(
        f"""MERGE INTO {table} USING (VALUES 3, 4, 5) s(k) ON id = k WHEN MATCHED AND k = 4 THEN DELETE
            WHEN MATCHED THEN UPDATE SET note = 'merged' WHEN NOT MATCHED THEN INSERT (id, note) VALUES (k, 'new')"""
    )
    engine.sql(f"DELETE FROM {table} WHERE id = 7")
    expected = [(2, "updated"), (3, "new"), (5, "merged"), (6, "old"), (8, "old")]
    assert [(row["id"], row["note"]) for row in table.agreed_rows()] == expected
    athena.run(f"OPTIMIZE {table} REWRITE DATA USING BIN_PACK")
    assert [(row["id"], row["note"]) for row in table.agreed_rows()] == expected


@on("spark")
def test_spark_sees_the_same_lineage(athena, engine, table):
    athena.run(f"CREATE TABLE {table} WITH (format_version = 3) AS SELECT * FROM (VALUES (1, 0), (2, 0)) v(id, n)")
    athena.run(f"UPDATE {table} SET n = 1 WHERE id = 2")
    rows = engine.sql(f"SELECT id, _row_id, _last_updated_sequence_number FROM {table} ORDER BY id")
    assert [tuple(row.values()) for row in rows] == [(1, 0, 1), (2, 1, 2)]
