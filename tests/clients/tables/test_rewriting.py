"""PyArrow, DuckDB and PyIceberg read the files that a rewrite puts together."""

import json
from datetime import date
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.edit import edit
from support.reading import Reader, add_orc, unordered
from support.rest import ok
from support.server import BINARY, REPOSITORY
from support.writing import Workshop, columns_of, live_files, order_of, parquet_of, rows_of

PUBLIC = REPOSITORY.parent / "shared/tables"
# With these, a row group of 100 rows counts as large.
SMALL_GROUPS = {"write.parquet.row-group-limit": "100", "write.parquet.page-row-limit": "10"}
TAGS = {"type": "list", "element-id": 9, "element": "string", "element-required": False}
COLUMNS = columns_of(id="long", name="string", score="double", price="decimal(20, 2)", tags=TAGS)


@pytest.fixture
def shop(server, lake):
    return Workshop(server, lake)


def rewrite(shop, *order):
    """Returns how many row groups were copied."""
    return int(edit(shop.server, shop.prefix + "orders", "rewrite", *order).stdout)


def rows(first, count):
    return [
        {
            "id": n,
            "name": f"name {n}" if n % 7 else None,
            "score": n / 4,
            "price": Decimal(n - 50),
            "tags": ["a"] * (n % 3),
        }
        for n in range(first, first + count)
    ]


def append_with_pyiceberg(shop, values):
    table = shop.load()
    table.append(pa.Table.from_pylist(values, table.schema().as_arrow()))


def download(table, file, folder):
    with table.io.new_input(file.file_path).open() as stream:
        (folder / "file.parquet").write_bytes(stream.read())
    return str(folder / "file.parquet")


def test_copied_and_encoded_row_groups_share_a_file(shop, tmp_path):
    shop.create(COLUMNS, properties=SMALL_GROUPS)
    append_with_pyiceberg(shop, rows(0, 300))
    shop.append(rows(300, 200))
    append_with_pyiceberg(shop, rows(500, 5))
    assert rewrite(shop) == 5

    table = shop.load()
    [file] = live_files(table)
    path = download(table, file, tmp_path)
    assert rows_of(table) == rows(0, 505)
    assert pq.read_table(path).sort_by("id").to_pylist() == rows(0, 505)
    assert duckdb.read_parquet(path).order("id").to_arrow_table().to_pylist() == rows(0, 505)
    assert duckdb.read_parquet(path).filter("id = 301").select("name").fetchall() == [(None,)]
    assert rows_of(table, row_filter="score > 125.9") == rows(504, 1)

    assert (file.value_counts[2], file.null_value_counts[2]) == (505, 73)
    assert (file.lower_bounds[2], file.upper_bounds[2]) == (b"name 1", b"name 99")
    assert int.from_bytes(file.lower_bounds[4], signed=True) == -5000
    starts = duckdb.execute(
        "SELECT min(coalesce(dictionary_page_offset, data_page_offset)) AS start FROM parquet_metadata(?) "
        "GROUP BY row_group_id ORDER BY start",
        [path],
    )
    assert file.split_offsets == [start for (start,) in starts.fetchall()]


def test_bloom_filters_move_with_their_row_groups(shop, tmp_path):
    shop.create(COLUMNS, properties=SMALL_GROUPS | {"write.parquet.bloom-filter-enabled.column.name": "true"})
    shop.append(rows(0, 200))
    shop.append(rows(200, 200))
    append_with_pyiceberg(shop, rows(400, 100))  # It has no filter, so it is encoded again.
    assert rewrite(shop) == 4

    table = shop.load()
    path = download(table, live_files(table)[0], tmp_path)
    for name in ["name 1", "name 150", "name 299", "name 398", "name 450"]:
        probe = "SELECT count(*) FROM parquet_bloom_probe(?, 'name', ?) WHERE NOT bloom_filter_excludes"
        assert duckdb.execute(probe, [path, name]).fetchall() == [(1,)]
        assert duckdb.read_parquet(path).filter(f"name = '{name}'").select("name").fetchall() == [(name,)]


def test_older_schemas_and_other_formats_are_encoded_again(shop):
    shop.create(columns_of(id="int", old="string"), properties=SMALL_GROUPS)
    append_with_pyiceberg(shop, [{"id": n, "old": "a"} for n in range(100)])
    table = shop.load()
    add_orc(table, pa.Table.from_pylist([{"id": 100, "old": "b"}], table.schema().as_arrow()))
    schema = {"type": "struct", "fields": columns_of(id="long", new="string", added="date")}
    ok(shop.rest.commit({"action": "add-schema", "schema": schema}, {"action": "set-current-schema", "schema-id": -1}))
    assert rewrite(shop) == 0

    table = shop.load()
    [file] = live_files(table)
    stored = parquet_of(table, file).read()
    assert stored.schema.types == [pa.int64(), pa.string(), pa.date32()]
    assert stored.sort_by("id").to_pylist() == [
        {"id": n, "new": "a" if n < 100 else "b", "added": None} for n in range(101)
    ]


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("boolean", [None, False, False, True]),
        ("double", [None, float("-inf"), -1e-9, 1e300]),
        ("decimal(38, 0)", [None, Decimal(-(10**30)), Decimal(0), Decimal(1)]),
        ("date", [None, date(1969, 1, 1), date(2024, 1, 1), date(2024, 1, 2)]),
        ("string", [None, "https://example.com/a", "https://example.com/b", "https://example.com/c"]),
    ],
)
def test_a_z_order_clusters_both_columns(shop, kind, values):
    shop.create(columns_of(id="long", other=kind), properties={"write.parquet.row-group-limit": "16"})
    given = [{"id": n, "other": values[n % 4]} for n in range(256)]
    append_with_pyiceberg(shop, given)
    order = order_of((1, "identity", "asc", "nulls-first"), (2, "identity", "asc", "nulls-first"))
    set_default = {"action": "set-default-sort-order", "sort-order-id": -1}
    ok(shop.rest.commit({"action": "add-sort-order", "sort-order": order}, set_default))
    table = shop.edit("rewrite", "z-order")

    assert rows_of(table) == given
    [file] = live_files(table)
    assert file.sort_order_id is None
    stored = parquet_of(table, file).read().to_pylist()
    runs = [stored[first : first + 16] for first in range(0, 256, 16)]
    assert sum(max(row["id"] for row in run) - min(row["id"] for row in run) <= 128 for run in runs) >= 12
    assert sum(len({row["other"] for row in run}) <= 2 for run in runs) >= 12


@pytest.mark.skipif(not PUBLIC.exists(), reason=f"the public tables are not in {PUBLIC}")
@pytest.mark.parametrize("name", ["flink-upserts", "equality-null-keys", "v3-deletion-vectors", "v1-name-mapping"])
def test_a_public_table_keeps_its_rows(shop, server, lake, name):
    [entry] = [entry for entry in json.loads((PUBLIC / "index.json").read_text()) if entry["name"] == name]
    mapping = f"{entry['location_prefix']}={PUBLIC / name}"
    server.run(BINARY, "import", PUBLIC / name / entry["current_metadata"], shop.prefix + "orders", "--map", mapping)
    formats = {"write.format.default": "parquet"}
    ok(shop.rest.commit({"action": "set-properties", "updates": formats}))
    before = unordered(Reader(server, lake).rows())
    rewrite(shop)
    assert len(before) == entry["expected_live_rows"]
    assert unordered(Reader(server, lake).rows()) == before
