"""Every type, in each format and in each form that some engine stores it in."""

import uuid
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pyarrow as pa
import pytest
from pyiceberg.avro.file import AvroOutputFile
from pyiceberg.io.pyarrow import PyArrowFileIO, schema_to_pyarrow
from pyiceberg.schema import Schema
from pyiceberg.typedef import Record

from support.reading import SqlReader, add_bytes, add_orc, add_parquet, printed
from support.rest import Rest, column, struct

pytestmark = pytest.mark.filterwarnings("ignore:No preferred file implementation for scheme")

KEY = uuid.UUID("f79c3e09-677c-4bbd-a479-3f349cb785e7")
SAMPLES = {
    "boolean": [True, False],
    "int": [-(2**31), 2**31 - 1],
    "long": [-(2**63), 2**63 - 1],
    "float": [1.5, float("-inf")],
    "double": [0.1, float("nan")],
    "decimal(9,2)": [Decimal("-1.28"), Decimal("9999999.99")],
    "decimal(18,0)": [Decimal(1 - 10**18), Decimal(0)],
    "decimal(38,10)": [Decimal(f"-{'9' * 28}.{'9' * 10}"), Decimal("0.0000000001")],
    "date": [date(1, 1, 1), date(9999, 12, 31)],
    "time": [time(0), time(23, 59, 59, 999999)],
    "timestamp": [datetime(1900, 1, 1, 0, 0, 0, 1), datetime(9999, 12, 31, 23, 59, 59, 999999)],
    "timestamptz": [datetime(1, 1, 1, tzinfo=UTC), datetime(2024, 2, 29, 12, 0, 0, 5000, tzinfo=UTC)],
    "string": ["", "りんご\n"],
    "uuid": [KEY, uuid.UUID(int=0)],
    "fixed[2]": [b"\0\xff", b"ab"],
    "binary": [b"", b"\xff\0"],
}
COLUMNS = [column(number, f"c{number}", kind) for number, kind in enumerate(SAMPLES, 1)]
VALUES = {field["name"]: [*SAMPLES[field["type"]], None] for field in COLUMNS}
ROWS = [dict(zip(VALUES, row, strict=True)) for row in zip(*VALUES.values(), strict=True)]


@pytest.fixture
def reader(server, lake):
    return SqlReader(server, lake)


@pytest.fixture
def create(server, lake, catalog):
    def table_of(*columns):
        Rest(server, lake).create(schema=struct(*columns))
        return catalog.load_table("shop.orders")

    return table_of


def samples(table):
    return pa.table(VALUES, schema=schema_to_pyarrow(table.schema()))


def one_column(values):
    return pa.table([values], schema=pa.schema([pa.field("c", values.type, metadata={"PARQUET:field_id": "1"})]))


def test_every_type_from_pyiceberg(create, reader):
    table = create(*COLUMNS)
    table.append(samples(table))
    assert reader.rows() == printed(ROWS)


@pytest.mark.parametrize(
    "options",
    [
        {"store_decimal_as_integer": True, "compression": "gzip"},
        {"use_deprecated_int96_timestamps": True, "store_schema": False, "compression": "lz4"},
        {"data_page_version": "2.0", "use_dictionary": False, "row_group_size": 1, "write_page_checksum": True},
    ],
    ids=["integer decimals", "int96", "version 2 pages"],
)
def test_every_type_from_parquet(create, reader, options):
    table = create(*COLUMNS)
    add_parquet(table, samples(table), **options)
    assert reader.rows() == printed(ROWS)


@pytest.mark.parametrize("compression", ["uncompressed", "zlib", "snappy", "zstd"])
def test_every_type_from_orc(create, reader, compression):
    table = create(*COLUMNS)
    rows = samples(table)
    times = list(SAMPLES).index("time")
    rows = rows.set_column(times, rows.field(times).with_type(pa.int64()), rows[times].cast(pa.int64()))
    add_orc(table, rows, compression=compression)
    assert reader.rows() == printed(ROWS)


def test_types_from_avro_follow_a_rename_and_a_promotion(create, reader, tmp_path):
    table = create(column(1, "id", "long"), column(2, "tag", "uuid"), column(3, "at", "timestamp"))
    written = struct(column(3, "day", "date"), column(9, "gone", "string"), column(1, "tag", "int"))
    file = tmp_path / "rows.avro"
    with AvroOutputFile(PyArrowFileIO().new_output(str(file)), Schema.model_validate(written), "row") as output:
        output.write_block([Record(-1, "x", 7)])
        output.write_block([Record(None, None, None)])
    add_bytes(table, file.read_bytes(), "AVRO", 2)
    assert reader.rows() == [{"id": 7, "tag": None, "at": "1969-12-31T00:00:00"}, dict.fromkeys(["id", "tag", "at"])]

    path = add_bytes(table, file.read_bytes(), "AVRO", 3)
    assert f"{path}: it has 2 rows, but its manifest says 3" in reader.refusal()


FORMS = [
    ("int", pa.array([-128], pa.int8()), -128),
    ("int", pa.array([65535], pa.uint16()), 65535),
    ("long", pa.array([2**32 - 1], pa.uint32()), 2**32 - 1),
    ("double", pa.array([1.1], pa.float32()), 1.100000023841858),
    ("decimal(20,2)", pa.array([Decimal("-1.50")], pa.decimal32(3, 2)), "-1.50"),
    ("decimal(20,2)", pa.array([Decimal("-1.50")], pa.decimal256(20, 2)), "-1.50"),
    ("time", pa.array([1001], pa.time32("ms")), "00:00:01.001000"),
    ("timestamp", pa.array([-1], pa.timestamp("ms")), "1969-12-31T23:59:59.999000"),
    ("timestamp", pa.array([-1], pa.timestamp("ns")), "1969-12-31T23:59:59.999999"),
    ("timestamptz", pa.array([0], pa.timestamp("s", "Asia/Tokyo")), "1970-01-01T00:00:00+00:00"),
    ("string", pa.array(["a"], pa.large_string()), "a"),
    ("string", pa.array(["a"], pa.string_view()), "a"),
    ("string", pa.array(["a"]).dictionary_encode(), "a"),
    ("string", pa.array(["{}"], pa.json_()), "{}"),
    ("string", pa.array([b"a"]), "a"),
    ("uuid", pa.array([KEY.bytes], pa.binary(16)), str(KEY)),
    ("long", pa.nulls(1), None),
]


@pytest.mark.parametrize(("kind", "stored", "expected"), FORMS, ids=[f"{form[1].type} as {form[0]}" for form in FORMS])
def test_another_engines_form_of_a_type(create, reader, kind, stored, expected):
    add_parquet(create(column(1, "c", kind)), one_column(stored))
    assert reader.rows() == [{"c": expected}]


@pytest.mark.parametrize("form", [pa.list_(pa.int32()), pa.large_list(pa.int32()), pa.list_(pa.int32(), 2)], ids=str)
def test_a_list_whose_element_has_an_old_name_and_no_id(create, reader, form):
    table = create(column(1, "c", {"type": "list", "element-id": 2, "element": "long", "element-required": False}))
    add_parquet(table, one_column(pa.array([[1, None]], form)), use_compliant_nested_type=False)
    assert reader.rows() == [{"c": [1, None]}]


@pytest.mark.parametrize(
    ("kind", "stored"),
    [
        ("long", pa.array([2**63], pa.uint64())),
        ("float", pa.array([0.1])),
        ("decimal(3,1)", pa.array([Decimal("1.25")])),
        ("timestamp", pa.array([2**62], pa.timestamp("ms"))),
        ("uuid", pa.array([b"short"])),
        ("string", pa.array([[1]])),
    ],
)
def test_a_value_that_its_column_cannot_hold_is_refused(create, reader, kind, stored):
    path = add_parquet(create(column(1, "c", kind)), one_column(stored))
    assert f"{path}: column c: " in reader.refusal()


@pytest.mark.parametrize(
    ("add", "options"),
    [(add_parquet, {"row_group_size": 70_000, "compression": "none"}), (add_orc, {"stripe_size": 1 << 18})],
)
def test_a_file_too_large_to_fetch_whole(create, reader, add, options):
    texts = [f"{number:040}" for number in range(100_000)]
    add(create(column(1, "c", "string")), one_column(pa.array(texts)), **options)
    assert [row["c"] for row in reader.rows()] == texts


@pytest.mark.parametrize("file_format", ["PARQUET", "ORC", "AVRO"])
@pytest.mark.parametrize("content", [b"", b"PAR1 ORC Obj\x01" * 9], ids=["empty", "noise"])
def test_a_damaged_file_is_named(create, reader, file_format, content):
    assert add_bytes(create(column(1, "c", "int")), content, file_format, 1) in reader.refusal()
