"""Time travel, metadata tables, information_schema, EXPLAIN and prepared statements."""

from datetime import UTC, datetime

import pytest


@pytest.fixture
def table(athena, catalog):
    athena.run("CREATE TABLE t (id int COMMENT 'key', d date) PARTITIONED BY (month(d))")
    athena.run("INSERT INTO t VALUES (1, DATE '2025-01-05'), (2, DATE '2025-02-05'), (3, DATE '2025-02-06')")
    athena.run("ALTER TABLE t ADD COLUMNS (note string)")
    athena.run("INSERT INTO t VALUES (4, DATE '2025-03-05', 'x')")
    return catalog.load_table("shop.t")


def test_time_travel(athena, table):
    first = table.snapshots()[0]
    table.manage_snapshots().create_tag(first.snapshot_id, "Old").create_branch(first.snapshot_id, "side").commit()
    then = datetime.fromtimestamp(first.timestamp_ms / 1000, UTC).strftime("TIMESTAMP '%F %T.%f UTC'")
    widths = {f"VERSION AS OF {first.snapshot_id}": 2, "VERSION AS OF 'Old'": 2, f"TIMESTAMP AS OF {then}": 2}
    for clause, width in (widths | {"VERSION AS OF 'side'": 3}).items():
        assert [len(row) for row in athena.rows(f"SELECT * FROM t FOR {clause}")] == [width] * 3
    assert athena.rows("SELECT id FROM t EXCEPT SELECT id FROM t FOR VERSION AS OF 'Old'") == [(4,)]
    for clause in ["VERSION AS OF 5", "VERSION AS OF 'nope'", f"TIMESTAMP AS OF {then} - INTERVAL '0.001' SECOND"]:
        assert "the table has no" in athena.error(f"SELECT * FROM t FOR {clause}")


def test_metadata_tables_agree_with_pyiceberg(athena, table):
    def compare(kind, theirs, *columns):
        expected = [tuple(row[name] for name in columns) for row in theirs.to_pylist()]
        assert sorted(athena.rows(f'SELECT {", ".join(columns)} FROM "t${kind}"')) == sorted(expected)
        assert len(athena.rows(f'SELECT * FROM "t${kind}"')) == athena.value(f'SELECT count(*) FROM "t${kind}"')

    inspect = table.inspect
    compare("snapshots", inspect.snapshots(), "snapshot_id", "parent_id", "operation", "manifest_list")
    compare("history", inspect.history(), "snapshot_id", "parent_id", "is_current_ancestor")
    compare("refs", inspect.refs(), "name", "type", "snapshot_id", "max_reference_age_in_ms")
    compare("manifests", inspect.manifests(), "path", "length", "added_snapshot_id", "added_data_files_count")
    compare("files", inspect.files(), "file_path", "content", "file_format", "record_count", "file_size_in_bytes")
    compare("partitions", inspect.partitions(), "record_count", "file_count")
    committed = athena.value('SELECT to_unixtime(max(committed_at)) FROM "t$snapshots"')
    assert round(committed * 1000) == table.current_snapshot().timestamp_ms
    assert athena.rows('SELECT partition.d_month, data.id.min, data.id.max FROM "t$partitions" ORDER BY 1')[1] == (
        661,
        2,
        3,
    )
    assert athena.value('SELECT upper_bounds[2] FROM "t$files" WHERE record_count = 2') == "2025-02-06"
    assert athena.rows('SELECT * FROM "t$properties"') == list(table.properties.items())
    assert athena.value('SELECT count(DISTINCT "$path") FROM t JOIN "t$files" ON "$path" = file_path') == 3
    assert athena.lines('SHOW COLUMNS FROM "t$properties"') == ["key", "value"]
    assert athena.error('SELECT * FROM "t$nope"').startswith("TABLE_NOT_FOUND")


@pytest.mark.usefixtures("table")
def test_information_schema(athena, s3tables, lake):
    s3tables.create_table(tableBucketARN=lake, namespace="shop", name="without_schema", format="ICEBERG")
    athena.run("CREATE VIEW v AS SELECT 'ab' AS a")
    assert athena.rows("SELECT schema_name FROM information_schema.schemata ORDER BY 1") == [
        ("information_schema",),
        ("shop",),
    ]
    assert athena.rows("SELECT * FROM information_schema.tables WHERE table_name < 'w' ORDER BY 3") == [
        (athena.catalog, "shop", "t", "BASE TABLE"),
        (athena.catalog, "shop", "v", "VIEW"),
    ]
    columns = "SELECT table_name, ordinal_position, column_name, data_type, comment FROM information_schema.columns"
    assert athena.rows(f"{columns} WHERE table_schema = 'shop' ORDER BY 1, 2") == [
        ("t", 1, "id", "integer", "key"),
        ("t", 2, "d", "date", None),
        ("t", 3, "note", "varchar", None),
        ("v", 1, "a", "varchar(2)", None),
    ]
    assert athena.rows(f"{columns} WHERE table_schema = 'nope'") == []
    assert athena.value("SELECT view_definition FROM information_schema.views") == "SELECT 'ab' AS a"


def test_explain_counts_files_and_changes_nothing(athena, table):
    plan = athena.lines("EXPLAIN SELECT id FROM t WHERE d >= DATE '2025-02-01' AND id < 4")
    assert {"  Columns: id, d", "  Filter: d >= 2025-02-01 AND id <= 3", "  Files: 1 kept, 2 pruned"} <= set(plan)
    assert "Rows: 3" in athena.lines("EXPLAIN ANALYZE SELECT * FROM t WHERE id > 1")
    for statement in [
        "DELETE FROM t",
        "INSERT INTO t SELECT * FROM t",
        "CREATE TABLE u AS SELECT * FROM t",
        "MERGE INTO t USING (VALUES 1) s(k) ON id = k"
        " WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id) VALUES (k)",
    ]:
        assert athena.lines(f"EXPLAIN {statement}").count("  Files: 3 kept, 0 pruned") == 1
    assert (len(table.refresh().snapshots()), athena.lines("SHOW TABLES")) == (2, ["t"])
    assert athena.error("EXPLAIN DROP TABLE t").startswith("NOT_SUPPORTED")


@pytest.mark.usefixtures("table")
def test_parameters_reach_every_statement(athena, lake):
    name = f"change_{lake[-8:]}"
    athena.run(f"PREPARE {name} FROM UPDATE t SET note = ? WHERE id = ?")
    assert athena.run(f"EXECUTE {name} USING 'it''s', 1").update_count == 1
    assert athena.run(f"EXECUTE {name}", ExecutionParameters=["'two'", "1 + 1"]).update_count == 1
    assert athena.error(f"EXECUTE {name} USING 1").startswith("INVALID_PARAMETER_USAGE")
    athena.run(f"DEALLOCATE PREPARE {name}")
    assert athena.rows("SELECT note FROM t WHERE id < ? ORDER BY id", ExecutionParameters=["3"]) == [
        ("it's",),
        ("two",),
    ]
