"""INSERT, UPDATE, DELETE and MERGE, as PyIceberg reads their results."""

from datetime import UTC, date, datetime, time
from decimal import Decimal
from uuid import UUID

import pyarrow as pa
import pytest

from support.rest import Rest, column, struct
from support.server import BINARY
from support.writing import live_files, rows_of

COPY_ON_WRITE = ", ".join(f"'write.{kind}.mode'='copy-on-write'" for kind in ["delete", "update", "merge"])
MODES = {
    "v1": "'format_version'='1'",
    "v2": "'format_version'='2'",
    "v3": "'format_version'='3'",
    "v2-copies": COPY_ON_WRITE,
    "v3-copies": f"'format_version'='3', {COPY_ON_WRITE}",
}


def fill(athena, mode="v2"):
    athena.run(f"CREATE TABLE t (id bigint, note string, day int) PARTITIONED BY (day) TBLPROPERTIES ({MODES[mode]})")
    athena.run("INSERT INTO t SELECT n, 'old', n / 3 FROM UNNEST(sequence(0, 8)) AS s(n)")


def read(catalog, name="t"):
    return [tuple(row.values()) for row in rows_of(catalog.load_table(("shop", name)))]


def data_files(server, catalog):
    folder = catalog.load_table("shop.t").location().removeprefix("s3://")
    return set((server.data / "objects").glob(f"**/{folder}/data/**/*.p*"))


@pytest.mark.parametrize("mode", MODES)
def test_each_statement_is_one_commit(athena, catalog, server, lake, mode):
    fill(athena, mode)
    assert athena.run("DELETE FROM t WHERE id IN (0, 4)").update_count == 2
    assert athena.run("UPDATE t SET note = note || '!', day = day + 10 WHERE id % 4 = 1").update_count == 2
    merged = athena.run(
        """MERGE INTO t USING (VALUES (2, 'D'), (3, 'U'), (5, 'U'), (6, '-'), (20, 'I'), (21, 'D')) AS s(k, op)
           ON t.id = s.k
           WHEN MATCHED AND op = 'D' THEN DELETE
           WHEN MATCHED AND op = 'U' THEN UPDATE SET note = 'merged'
           WHEN NOT MATCHED AND op <> 'D' THEN INSERT (note, id) VALUES (op, k)"""
    )
    assert merged.update_count == 4
    assert athena.run("DELETE FROM t WHERE note = 'absent'").update_count == 0

    expected = [(1, "old!", 10), (3, "merged", 1), (5, "merged", 11), (6, "old", 2), (7, "old", 2), (8, "old", 2)]
    assert read(catalog) == athena.rows("SELECT * FROM t ORDER BY id") == [*expected, (20, "I", None)]
    table = catalog.load_table("shop.t")
    assert [one.summary.operation.value for one in table.snapshots()][::2] == ["append", "overwrite"]
    assert len(table.snapshots()) == 4
    assert any(file.content for file in live_files(table)) == (mode in ("v2", "v3"))
    server.run(BINARY, "check", f"{lake.split('/')[1]}.shop.t")


@pytest.mark.parametrize("mode", ["v3", "v3-copies"])
def test_rows_keep_their_lineage(athena, mode):
    fill(athena, mode)
    lineage = 'SELECT id, "$row_id", "$last_updated_sequence_number" FROM t ORDER BY id'
    before = athena.rows(lineage)
    athena.run(
        "MERGE INTO t USING (VALUES 1, 9) s(k) ON id = k"
        " WHEN MATCHED THEN UPDATE SET note = 'new' WHEN NOT MATCHED THEN INSERT VALUES (k, 'new', 0)"
    )
    *after, (_, new_id, new_sequence) = athena.rows(lineage)
    assert after == [(key, row_id, 2 if key == 1 else 1) for key, row_id, _ in before]
    assert (new_id > 8, new_sequence) == (True, 2)


def test_whole_files_go_without_being_read(athena, catalog):
    fill(athena)
    athena.run("DELETE FROM t WHERE id = 4")
    deleted = athena.run("DELETE FROM t WHERE day >= 1")
    assert (deleted.update_count, deleted.execution["Statistics"]["DataScannedInBytes"]) == (5, 0)
    assert athena.run("DELETE FROM t WHERE day = 0 AND length(note) = id + 2").update_count == 1
    assert athena.run("DELETE FROM t WHERE id * id >= 0").update_count == 2
    assert live_files(catalog.load_table("shop.t")) == []


def test_null_is_not_true_for_a_delete(athena):
    athena.run("CREATE TABLE t AS SELECT * FROM (VALUES (1, 5), (2, NULL)) v(id, n)")
    assert athena.run("DELETE FROM t WHERE n <> 7").update_count == 1
    assert athena.run("DELETE FROM t WHERE id NOT IN (SELECT n FROM t)").update_count == 0
    assert athena.run("DELETE FROM t").update_count == 1


def test_subqueries_see_the_table_as_it_was(athena, catalog):
    fill(athena)
    athena.run("DELETE FROM t WHERE id < (SELECT max(id) FROM t other WHERE other.day = t.day)")
    athena.run("UPDATE t SET id = id + (SELECT sum(id) FROM t)")
    athena.run("MERGE INTO t USING t s ON t.day = s.day + 1 WHEN MATCHED THEN UPDATE SET id = s.id - 10")
    assert read(catalog) == [(7, "old", 1), (10, "old", 2), (17, "old", 0)]


def test_clauses_of_a_merge_do_not_affect_each_other(athena):
    athena.run("CREATE TABLE t AS SELECT * FROM (VALUES (1, 9007199254740993, 0), (2, 0, 0), (3, 0, 0)) v(id, big, n)")
    athena.run(
        """MERGE INTO t USING (VALUES (1, 1), (2, 0), (3, 5000000000)) s(k, x) ON id = k
           WHEN MATCHED AND x = 0 THEN UPDATE SET big = 2.5e0
           WHEN MATCHED AND x > 9 THEN DELETE
           WHEN MATCHED THEN UPDATE SET n = 7 / x"""
    )
    assert athena.rows("SELECT * FROM t ORDER BY id") == [(1, 9007199254740993, 7), (2, 3, 0)]


def test_a_failed_statement_leaves_nothing(athena, catalog, server):
    fill(athena)
    before, files = read(catalog), data_files(server, catalog)
    twice = "MERGE INTO t USING (VALUES (1, 0), (1, 1)) s(k, x) ON id = k WHEN MATCHED AND x = 0 THEN DELETE"
    assert athena.error(f"{twice} WHEN MATCHED THEN UPDATE SET note = 'x'").startswith("MERGE_TARGET_ROW_MULTIPLE_")
    athena.run("ALTER TABLE t SET TBLPROPERTIES ('write_target_data_file_size_bytes'='1000')")
    late = "INSERT INTO t SELECT a / (300 - a), 'x', 1 FROM UNNEST(sequence(1, 300)) s(a), UNNEST(sequence(1, 2000))"
    assert athena.error(late).startswith("DIVISION_BY_ZERO")
    assert (len(files), read(catalog), data_files(server, catalog)) == (3, before, files)
    assert athena.run(twice).update_count == 1


def test_every_type_is_stored_and_survives_an_update(athena, catalog):
    athena.run(
        """CREATE TABLE t (id int, a boolean, b float, c double, d decimal(9,2), e date, f time, g timestamp,
           h timestamp with time zone, i uuid, j binary, k array<struct<x:int>>, l map<string,array<bigint>>)"""
    )
    athena.run(
        """INSERT INTO t VALUES (1, true, 1.5, 2, 3.456, DATE '1969-12-31', TIME '01:02:03.5',
           TIMESTAMP '2025-01-02 03:04:05.678901', TIMESTAMP '2025-01-02 09:00:00 Asia/Tokyo',
           UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59', X'00ff', ARRAY[ROW(1), NULL],
           MAP(ARRAY['a'], ARRAY[ARRAY[1]]))"""
    )
    athena.run("INSERT INTO t (id) VALUES 2")
    athena.run("UPDATE t SET id = id + 10")
    athena.run("MERGE INTO t USING t s ON t.id = s.id WHEN MATCHED THEN UPDATE SET k = s.k, l = s.l, h = s.h, i = s.i")
    times = (date(1969, 12, 31), time(1, 2, 3, 500000), datetime(2025, 1, 2, 3, 4, 5, 678901))
    rest = (datetime(2025, 1, 2, tzinfo=UTC), UUID("12151fd2-7586-11e9-8f9e-2a86e4085a59"), b"\0\xff")
    assert read(catalog)[0] == (11, True, 1.5, 2.0, Decimal("3.46"), *times, *rest, [{"x": 1}, None], [("a", [1])])
    # PyIceberg reads a null list of structs as an empty one.
    assert athena.rows("SELECT * FROM t WHERE id = 12") == [(12, *[None] * 12)]


def test_defaults_required_columns_and_variants(athena, server, lake):
    columns = [
        column(1, "id", "long") | {"required": True},
        column(2, "State", "string") | {"required": True, "write-default": "new"},
        column(3, "extra", "variant"),
    ]
    Rest(server, lake).create("t", schema=struct(*columns), properties={"format-version": "3"})
    athena.run("INSERT INTO t (id) VALUES 1, 2")
    athena.run("MERGE INTO t USING (VALUES 3) s(k) ON id = k WHEN NOT MATCHED THEN INSERT (id) VALUES (k)")
    athena.run("DELETE FROM t WHERE id = 2")
    assert athena.rows("SELECT id, state FROM t ORDER BY id") == [(1, "new"), (3, "new")]
    assert "NULL value not allowed for NOT NULL column: id" in athena.error("INSERT INTO t (state) VALUES 'x'")
    for statement in ["SELECT * FROM t", "UPDATE t SET id = 5"]:
        assert "'extra' holds a variant" in athena.error(statement)


def test_rows_of_an_older_schema_and_spec_can_change(athena, catalog):
    fill(athena)
    catalog.load_table("shop.t").append(pa.table({"id": [9], "note": ["py"], "day": pa.array([3], pa.int32())}))
    athena.run("ALTER TABLE t DROP PARTITION FIELD day")
    athena.run("ALTER TABLE t CHANGE day week bigint")
    athena.run("DELETE FROM t WHERE id < 7")
    athena.run("UPDATE t SET week = week * 10000000000 WHERE id <> 8")
    assert read(catalog) == [(7, "old", 20000000000), (8, "old", 2), (9, "py", 30000000000)]


def test_one_statement_writes_many_partitions(athena):
    athena.run("CREATE TABLE t WITH (partitioning = ARRAY['n']) AS SELECT n FROM UNNEST(sequence(1, 150)) s(n)")
    assert athena.value('SELECT count(*) FROM "t$partitions"') == 150


def test_bad_statements_are_refused_by_name(athena):
    fill(athena)
    refusals = {
        "INSERT INTO t VALUES (1, 'a')": "TYPE_MISMATCH",
        "INSERT INTO t (id) VALUES ('1')": "TYPE_MISMATCH",
        "INSERT INTO t (id, ID) VALUES (1, 1)": "DUPLICATE_COLUMN_NAME: line 1:20",
        "INSERT INTO t (day) VALUES 5000000000": "NUMERIC_VALUE_OUT_OF_RANGE",
        "UPDATE t SET nope = 1": "COLUMN_NOT_FOUND: line 1:14",
        "UPDATE t SET id = row_number() OVER ()": "EXPRESSION_NOT_SCALAR",
        "DELETE FROM nope": "TABLE_NOT_FOUND: line 1:13",
        'DELETE FROM "t$files"': "TABLE_NOT_FOUND",
        "MERGE INTO t USING t s ON false WHEN NOT MATCHED THEN INSERT VALUES (1)": "TYPE_MISMATCH",
    }
    assert {sql: athena.error(sql)[: len(start)] for sql, start in refusals.items()} == refusals
