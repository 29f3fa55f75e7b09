"""The engines read what Firn wrote."""

from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import zip_longest

import pyarrow as pa
import pytest

from support.engines.table import EVERY_ENGINE, on, on_each
from support.engines.values import parse_lines
from support.rest import column, struct

IDS = struct(column(1, "id", "long"))


def numbers(*ids):
    return pa.table({"id": pa.array(ids, pa.int64())})


@on(*EVERY_ENGINE)
def test_a_table_made_by_load(engine, table):
    point = pa.struct([("x", pa.int32()), ("tags", pa.list_(pa.string()))])
    rows = pa.table(
        {
            "id": [1, 2, 3],
            "flag": [True, False, None],
            "single": pa.array([float("nan"), -0.0, None], pa.float32()),
            "wide": [float("-inf"), 1e300, None],
            "price": pa.array([Decimal("-1.28"), Decimal("1.27"), None], pa.decimal128(9, 2)),
            "huge": pa.array([Decimal(f"-{'9' * 28}.0123456789"), 0, None], pa.decimal128(38, 10)),
            "city": ["", "Zürich 東京 🧊", None],
            "bytes": [b"", b"\0\xff", None],
            "born": [date(1969, 12, 31), date(9999, 12, 31), None],
            "wall": [datetime(1969, 12, 31, 23, 59, 59, 999999), datetime(2024, 2, 29), None],
            "instant": [datetime(1969, 12, 31, 23, 59, 59, 999999, UTC), datetime(2024, 2, 29, tzinfo=UTC), None],
            "points": pa.array([[{"x": 1, "tags": ["a", None]}, None], [], None], pa.list_(point)),
            "counts": pa.array([{"a": 1, "b": None}, {}, None], pa.map_(pa.string(), pa.int64())),
        }
    )
    table.load(rows, "--create")
    assert table.agreed_rows() == table.in_order(rows.to_pylist(maps_as_pydicts="strict"))


# Each value is given with its literal in SQL.
KEYS = {
    "long": {-1: "-1", 0: "0", 2**40: str(2**40)},
    "decimal(9, 2)": {Decimal(text): text for text in ["-1.28", "0.00", "1.28"]},
    "string": {text: f"'{text}'" for text in ["a/b #1%+", "東京" * 10, "🧊" * 17]},
    "date": {date.fromisoformat(text): f"DATE '{text}'" for text in ["1969-12-31", "1970-01-01", "2024-02-29"]},
    "timestamp": {
        datetime.fromisoformat(text): f"TIMESTAMP '{text}'"
        for text in ["1969-12-31 23:59:59.999999", "1970-01-01 00:00:00.000000", "2024-02-29 12:00:00.000001"]
    },
}
TRANSFORMS = {
    "long": ["bucket[16]", "truncate[10]"],
    "decimal(9, 2)": ["identity", "bucket[16]", "truncate[50]"],
    "string": ["identity", "bucket[16]", "truncate[2]"],
    "date": ["identity", "year", "month"],
    "timestamp": ["bucket[16]", "day", "hour"],
}
# DuckDB gets these transforms of a negative literal wrong, whoever wrote the table.
DUCKDB_MISPRUNES = {"truncate[50]", "day"}


@on(*EVERY_ENGINE)
@pytest.mark.parametrize("kind", KEYS)
def test_pruning_by_partition_values_and_bounds_loses_no_row(engine, rest, table, kind):
    """Every transform has a column of its own, and one more column is pruned by its bounds alone."""
    names = [f"key{number}" for number in range(len(TRANSFORMS[kind]) + 1)]
    schema = struct(column(1, "id", "long"), *(column(2 + i, name, kind) for i, name in enumerate(names)))
    fields = [{"source-id": 2 + i, "name": f"part{i}", "transform": one} for i, one in enumerate(TRANSFORMS[kind])]
    rest.create(table.name, schema=schema, partition_spec={"fields": fields})
    table.load(pa.table({"id": range(4)} | {name: [*KEYS[kind], None] for name in names}))
    assert table.agreed("key0") == [*KEYS[kind], None]
    for row, test in enumerate([*(f"= {literal}" for literal in KEYS[kind].values()), "IS NULL"]):
        unsafe = DUCKDB_MISPRUNES if (engine.name, row) == ("duckdb", 0) else set()
        tested = [name for name, transform in zip_longest(names, TRANSFORMS[kind]) if transform not in unsafe]
        assert table.ids_where(" AND ".join(f"{name} {test}" for name in tested)) == [row], test


@on_each("version", duckdb=[2, 3], spark=[2, 3], trino=[2])
def test_both_sides_delete_from_the_same_files_in_turn(engine, rest, table, version):
    properties = {"format-version": str(version), "write.delete.mode": "merge-on-read"}
    rest.create(table.name, schema=IDS, properties=properties)
    table.load(numbers(*range(5)))
    table.load(numbers(*range(5, 10)))
    table.edit("delete", "id", 0, 9)
    assert table.summary()["total-position-deletes"] == "2"
    assert table.agreed() == [1, 2, 3, 4, 5, 6, 7, 8]
    engine.sql(f"DELETE FROM {table} WHERE id IN (1, 8)")
    table.edit("delete", "id", 2, 7)
    assert table.agreed() == [3, 4, 5, 6]
    assert engine.sql(f"SELECT count(*) AS n FROM {table}") == [{"n": 4}]
    table.edit("rewrite")
    engine.sql(f"DELETE FROM {table} WHERE id = 3")
    assert table.agreed() == [4, 5, 6]


@on_each("version", duckdb=[1, 2, 3], spark=[1, 2, 3], trino=[1, 2])
def test_an_overwrite_leaves_history_and_tags_readable(engine, rest, table, version):
    rest.create(table.name, version, schema=IDS)
    table.load(numbers(1, 2, 3))
    table.edit("tag", "full")
    first = table.metadata()["current-snapshot-id"]
    table.edit("overwrite", "id", 2)
    table.load(numbers(4))
    assert table.agreed() == [1, 3, 4]
    past = f"AT (VERSION => {first})" if engine.name == "duckdb" else "FOR VERSION AS OF 'full'"
    assert engine.sql(f"SELECT id FROM {table} {past} ORDER BY id") == [{"id": 1}, {"id": 2}, {"id": 3}]


@on("spark")
def test_a_branch_made_by_firn_is_written_to_and_published(engine, table):
    table.load(numbers(1), "--create")
    table.edit("branch", "audit")
    engine.sql(f"INSERT INTO {table}.branch_audit VALUES 2")
    assert table.agreed() == [1]
    assert sorted(row["id"] for row in parse_lines(table.firn("cat", "--snapshot", "audit"))) == [1, 2]
    engine.sql(f"CALL system.fast_forward('{table}', 'main', 'audit')")
    assert table.agreed() == [1, 2]


MAINTENANCE = {
    "spark": [
        "CALL system.rewrite_data_files('{}', options => map('rewrite-all', 'true'))",
        "CALL system.rewrite_manifests('{}')",
        "CALL system.expire_snapshots('{}', TIMESTAMP '2999-01-01')",
    ],
    "trino": [
        "ALTER TABLE {} EXECUTE optimize",
        "ANALYZE {}",
        "SET SESSION lake.expire_snapshots_min_retention = '0s'",
        "ALTER TABLE {} EXECUTE expire_snapshots(retention_threshold => '0s')",
    ],
}


@on_each("version", spark=[2, 3], trino=[2])
def test_an_engine_compacts_and_expires(engine, rest, table, version):
    rest.create(table.name, version, schema=IDS)
    table.load(numbers(1, 2))
    table.load(numbers(3, 4))
    table.edit("delete", "id", 3)
    for statement in MAINTENANCE[engine.name]:
        engine.sql(statement.format(table))
    assert (len(table.metadata()["snapshots"]), table.summary()["total-data-files"]) == (1, "1")
    table.load(numbers(5))
    assert table.agreed() == [1, 2, 4, 5]
