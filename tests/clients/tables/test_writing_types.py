"""Every type is stored as the specification says, and PyIceberg reads it back."""

import struct as binary
from datetime import UTC, date, datetime, time
from decimal import Decimal
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyiceberg.conversions import to_bytes

from support.edit import edit
from support.rest import column, ok, struct
from support.writing import Workshop, columns_of, live_files, order_of, parquet_of, rows_of

# A type, its least and greatest value, and Parquet's physical and logical type.
PRIMITIVES = [
    ("boolean", False, True, "BOOLEAN", "None"),
    ("int", -(2**31), 2**31 - 1, "INT32", "None"),
    ("long", -(2**63), 2**63 - 1, "INT64", "None"),
    ("float", float("-inf"), 1.5, "FLOAT", "None"),
    ("double", -5e-324, float("inf"), "DOUBLE", "None"),
    ("decimal(9, 2)", Decimal("-1.28"), Decimal("1.28"), "INT32", "Decimal(precision=9, scale=2)"),
    ("decimal(18, 0)", Decimal(1 - 10**18), Decimal(10**18 - 1), "INT64", "Decimal(precision=18, scale=0)"),
    ("decimal(19, 0)", Decimal(-129), Decimal(10**19 - 1), "FIXED_LEN_BYTE_ARRAY", "Decimal(precision=19, scale=0)"),
    ("decimal(38, 0)", Decimal(1 - 10**38), Decimal(127), "FIXED_LEN_BYTE_ARRAY", "Decimal(precision=38, scale=0)"),
    ("date", date(1, 1, 1), date(9999, 12, 31), "INT32", "Date"),
    ("time", time(0), time(23, 59, 59, 999999), "INT64", "Time(isAdjustedToUTC=false, timeUnit=microseconds"),
    (
        "timestamp",
        datetime(1969, 12, 31, 23, 59, 59, 999999),
        datetime(2300, 1, 1, 0, 0, 0, 1),
        "INT64",
        "Timestamp(isAdjustedToUTC=false, timeUnit=microseconds",
    ),
    (
        "timestamptz",
        datetime(1500, 1, 1, tzinfo=UTC),
        datetime(2024, 2, 29, 1, 2, 3, 4, tzinfo=UTC),
        "INT64",
        "Timestamp(isAdjustedToUTC=true, timeUnit=microseconds",
    ),
    ("string", "", "東京", "BYTE_ARRAY", "String"),
    ("uuid", UUID(int=2**127 - 1), UUID(int=2**127), "FIXED_LEN_BYTE_ARRAY", "UUID"),
    ("fixed[3]", b"\x7f\0\0", b"\x80\0\0", "FIXED_LEN_BYTE_ARRAY", "None"),
    ("binary", b"\0", b"\xff\0", "BYTE_ARRAY", "None"),
]
POINT = struct(column(10, "x", "int", required=True), column(11, "label", "string"))
STOP = struct(column(13, "name", "string", required=True))
COUNTS = {"type": "list", "element-id": 16, "element": "long", "element-required": True}
NESTED = columns_of(
    id="long",
    point=POINT,
    stops={"type": "list", "element-id": 12, "element": STOP, "element-required": False},
    counts={"type": "map", "key-id": 14, "key": "string", "value-id": 15, "value": COUNTS, "value-required": False},
)
NESTED_ROWS = [
    {"id": 1, "point": {"x": 5, "label": None}, "stops": [{"name": "a"}], "counts": [("a", [1, 2]), ("b", None)]},
    # PyIceberg turns a null list of structs into an empty one, so the null list is among the counts.
    {"id": 2, "point": None, "stops": [], "counts": None},
    {"id": 3, "point": {"x": 7, "label": "b"}, "stops": [], "counts": []},
    {"id": 4, "point": {"x": 6, "label": "c"}, "stops": [None, {"name": "z"}], "counts": [("c", [])]},
]


@pytest.fixture
def shop(server, lake):
    return Workshop(server, lake)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_primitives_keep_their_values_and_get_exact_bounds(shop, version):
    shop.create(columns_of(id="int", **{f"c{i}": case[0] for i, case in enumerate(PRIMITIVES)}), version)
    values = {f"c{i}": [greatest, None, least] for i, (_, least, greatest, *_) in enumerate(PRIMITIVES)}
    plain = {name: [getattr(value, "bytes", value) for value in three] for name, three in values.items()}
    table = shop.append({"id": [1, 2, 3], **plain})

    assert table.scan().to_arrow().to_pydict() == {"id": [1, 2, 3], **values}
    [file] = live_files(table)
    stored = parquet_of(table, file)
    assert not stored.metadata.metadata
    assert file.file_size_in_bytes == len(table.io.new_input(file.file_path))
    assert file.sort_order_id is None
    for index, (_, least, greatest, physical, logical) in enumerate(PRIMITIVES, 1):
        field, leaf = table.schema().fields[index], stored.schema.column(index)
        assert leaf.physical_type == physical
        assert str(leaf.logical_type).startswith(logical)
        assert stored.metadata.row_group(0).column(index).compression == "ZSTD"
        assert file.lower_bounds[field.field_id] == to_bytes(field.field_type, least)
        assert file.upper_bounds[field.field_id] == to_bytes(field.field_type, greatest)
        assert (file.value_counts[field.field_id], file.null_value_counts[field.field_id]) == (3, 1)
    assert stored.schema.column(8).length == 9


@pytest.mark.parametrize("layout", [{}, {"write_order": order_of((1, "identity", "desc", "nulls-last"))}])
def test_nested_values_have_ids_at_every_depth(shop, layout):
    shop.create(NESTED, **layout)
    table = shop.append(NESTED_ROWS)

    assert rows_of(table) == NESTED_ROWS
    [file] = live_files(table)
    stored = parquet_of(table, file).schema
    assert [leaf.path for leaf in stored][3:] == [
        "stops.list.element.name",
        "counts.key_value.key",
        "counts.key_value.value.list.element",
    ]
    for field_id in range(1, table.schema().highest_field_id + 1):
        assert f"field_id={field_id} {table.schema().find_field(field_id).name}" in str(stored)


def test_a_null_struct_counts_as_null_in_its_fields_and_lists_have_no_bounds(shop):
    shop.create(NESTED)
    table = shop.append(NESTED_ROWS)

    [file] = live_files(table)
    x, label = (table.schema().find_field(name).field_id for name in ("point.x", "point.label"))
    assert dict(file.null_value_counts) == {1: 0, x: 1, label: 2}
    assert dict(file.value_counts) == {1: 4, x: 4, label: 4}
    assert dict(file.lower_bounds) == {1: binary.pack("<q", 1), x: binary.pack("<i", 5), label: b"b"}
    assert len(file.column_sizes) == 6


def test_a_null_in_a_required_column_is_refused_by_name(shop):
    shop.create([column(1, "id", "long", required=True)])
    source = shop.source({"id": [1, None]}, columns_of(id="long"))
    assert "the column id is required" in shop.refusal("copy-from", shop.prefix + source)
    assert shop.load().current_snapshot() is None


def add_columns_in_version_3(shop, name, *added):
    metadata = shop.rest.load(name)["metadata"]
    schema = struct(*metadata["schemas"][0]["fields"], *added, **{"schema-id": 1})
    updates = [
        {"action": "upgrade-format-version", "format-version": 3},
        {"action": "add-schema", "schema": schema},
        {"action": "set-current-schema", "schema-id": -1},
    ]
    ok(shop.rest.commit(*updates, name=name))


def test_nanoseconds_are_kept_and_unknown_is_not_stored(shop):
    # PyIceberg writes neither, so they come from defaults.
    added = [
        column(2, "nothing", "unknown"),
        column(3, "local", "timestamp_ns", **{"initial-default": "1969-12-31T23:59:59.999999999"}),
        column(4, "instant", "timestamptz_ns", **{"initial-default": "1970-01-01T00:00:00.000000001+00:00"}),
    ]
    source = shop.source({"id": [1]}, columns_of(id="long"))
    add_columns_in_version_3(shop, source, *added)
    shop.create(columns_of(id="long", nothing="unknown", local="timestamp_ns", instant="timestamptz_ns"), 3)
    table = shop.edit("copy-from", shop.prefix + source)

    rows = table.scan(selected_fields=("local", "instant")).to_arrow()
    assert [values.cast(pa.int64()).to_pylist() for values in rows] == [[-1], [1]]
    [file] = live_files(table)
    stored = parquet_of(table, file).schema_arrow
    assert stored.names == ["id", "local", "instant"]
    assert stored.types[1:] == [pa.timestamp("ns"), pa.timestamp("ns", "UTC")]
    assert (file.upper_bounds[3], file.upper_bounds[4]) == (binary.pack("<q", -1), binary.pack("<q", 1))


def test_variants_and_shapes_are_annotated_and_survive_a_rewrite(shop, s3):
    parts = struct(column(5, "metadata", "binary", required=True), column(6, "value", "binary", required=True))
    shape = binary.pack("<BIdd", 1, 1, 30.0, 10.0)
    rows = [
        {"id": 1, "any": {"metadata": b"\x01\0\0", "value": b"\x0c\x2a"}, "flat": shape, "round": shape},
        {"id": 2, "any": None, "flat": None, "round": None},
    ]
    source = shop.source(rows, columns_of(id="long", any=parts, flat="binary", round="binary"))
    shop.create(columns_of(id="long", any="variant", flat="geometry", round="geography(EPSG:4269, karney)"), 3)
    # PyIceberg cannot load a table that has a variant.
    edit(shop.server, shop.prefix + "orders", "copy-from", shop.prefix + source)
    edit(shop.server, shop.prefix + "orders", "rewrite")

    warehouse = shop.rest.load()["metadata"]["location"].removeprefix("s3://")
    files = s3.list_objects_v2(Bucket=warehouse, Prefix="data/")["Contents"]
    assert len(files) == 2
    for file in files:
        content = pa.BufferReader(s3.get_object(Bucket=warehouse, Key=file["Key"])["Body"].read())
        stored = pq.ParquetFile(content, arrow_extensions_enabled=False)
        assert stored.read(["id", "any", "flat", "round"]).to_pylist() == rows
        for expected in ("field_id=2 any (Variant(1))", "field_id=-1 metadata", "(Geometry(crs=))"):
            assert expected in str(stored.schema)
        assert "Geography(crs=EPSG:4269, algorithm=karney)" in str(stored.schema)
