"""PyIceberg reads what `firn maintain` has compacted."""

from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyiceberg.exceptions import ValidationException

from support.table_commands import Commands
from support.writing import Workshop, columns_of, live_files, order_of, parquet_of, rows_of, spec_of

COLUMNS = columns_of(id="long", x="int", y="int", city="string")
BY_CITY = spec_of((4, "identity"))
BY_X_AND_Y = order_of((2, "identity", "asc", "nulls-first"), (3, "identity", "asc", "nulls-first"))
# Each city has each point of an 8 by 8 grid, in no order.
ROWS = [{"id": i, "x": i * 37 % 64 // 8, "y": i * 37 % 8, "city": ["a/b", None][i // 64]} for i in range(128)]


@pytest.fixture
def shop(server, lake):
    return Workshop(server, lake)


@pytest.fixture
def maintain(server, lake, shop):
    commands = Commands(server, lake)

    def run(*flags):
        commands.run("maintain", commands.name("orders"), *flags)
        commands.check("orders")
        return shop.load()

    return run


def fill(shop, files=3):
    for number in range(files):
        shop.append(ROWS[number::files])


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("strategy", ["auto", "binpack", "sort", "z-order"])
def test_each_strategy_keeps_the_rows_and_applies_deletes(s3tables, lake, shop, maintain, strategy, version):
    shop.create(COLUMNS, version, partition_spec=BY_CITY, write_order=BY_X_AND_Y)
    s3tables.put_table_maintenance_configuration(
        tableBucketARN=lake,
        namespace="shop",
        name="orders",
        type="icebergCompaction",
        value={"status": "enabled", "settings": {"icebergCompaction": {"strategy": strategy}}},
    )
    fill(shop)
    shop.edit("delete", "id", 1, 2, 70)

    table = maintain()
    kept = [row for row in ROWS if row["id"] not in (1, 2, 70)]
    assert rows_of(table) == kept
    assert rows_of(table, row_filter="city IS NULL AND x = 7") == [r for r in kept if (r["city"], r["x"]) == (None, 7)]
    assert table.current_snapshot().summary["firn.maintenance"] == "compaction"
    files = live_files(table)
    assert len(files) == 2
    for file in files:
        points = [(row["x"], row["y"]) for row in parquet_of(table, file).read().to_pylist()]
        assert (points == sorted(points)) == (strategy in ("auto", "sort"))
        if strategy == "z-order":
            assert all(x < 4 and y < 4 for x, y in points[:14])
    assert maintain().current_snapshot() == table.current_snapshot()


def test_a_dry_run_changes_nothing(shop, maintain):
    shop.create(COLUMNS)
    fill(shop)
    assert maintain("--dry-run").metadata_location == shop.load().metadata_location
    assert len(live_files(shop.load())) == 3


def test_files_from_before_a_change_of_schema_and_spec_are_merged_with_later_ones(shop, maintain):
    table = shop.catalog.create_table("shop.orders", pa.schema([("id", pa.int32()), ("old", pa.string())]))
    for number in range(2):
        table.append(pa.table({"id": pa.array([number], pa.int32()), "old": ["a"]}))
    table.update_schema().rename_column("old", "city").commit()
    table.update_spec().add_identity("city").commit()
    table.append(pa.table({"id": pa.array([2], pa.int32()), "city": ["a"]}))

    table = maintain()
    assert rows_of(table) == [{"id": number, "city": "a"} for number in range(3)]
    assert [file.partition[0] for file in live_files(table)] == ["a"]


@pytest.mark.parametrize("transform", ["identity", "day"])
def test_an_overwrite_that_was_overtaken_goes_on_unless_its_own_partition_was_compacted(shop, maintain, transform):
    shop.create(columns_of(id="long", at="timestamp"), partition_spec=spec_of((2, transform)))
    table = shop.load()
    days = [datetime.fromisoformat(f"2026-01-0{day}") for day in (1, 1, 2)]
    for number, day in enumerate(days):
        table.append(pa.table({"id": [number], "at": [day]}))
    stale = shop.load()
    maintain()

    table.overwrite(pa.table({"id": [3], "at": days[2:]}), "at >= '2026-01-02T00:00:00'")
    with pytest.raises(ValidationException):
        stale.delete("at < '2026-01-02T00:00:00'")
    assert [row["id"] for row in rows_of(shop.load())] == [0, 1, 3]


def test_added_files_without_field_ids_are_compacted(shop, maintain):
    table = shop.catalog.create_table("shop.orders", pa.schema([("id", pa.int64())]))
    paths = [f"{table.location()}/data/{number}.parquet" for number in range(2)]
    for number, path in enumerate(paths):
        with table.io.new_output(path).create() as output:
            pq.write_table(pa.table({"id": [number]}), output)
    table.add_files(paths)

    table = maintain()
    assert rows_of(table) == [{"id": 0}, {"id": 1}]
    assert len(live_files(table)) == 1
