import datetime as dt
import subprocess
import uuid
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyiceberg.types import StringType

from support.rest import column, struct
from support.server import BINARY
from support.table_commands import append_ids, edit_metadata, files_added_by, save_table, saved_path

POINT = pa.struct([("x", pa.int32()), ("tags", pa.list_(pa.string()))])
# Each column's type, value, and how JSON and CSV print it.
VALUES = {
    "flag": (pa.bool_(), True, "true", "true"),
    "long": (pa.int64(), 2**63 - 1, "9223372036854775807", "9223372036854775807"),
    "float": (pa.float32(), 0.1, "0.1", "0.1"),
    "nan": (pa.float64(), float("nan"), '"NaN"', "NaN"),
    "low": (pa.float64(), float("-inf"), '"-Infinity"', "-Infinity"),
    "zero": (pa.float64(), -0.0, "-0.0", "-0.0"),
    "decimal": (pa.decimal128(38, 2), Decimal("9" * 36 + ".10"), f'"{"9" * 36}.10"', "9" * 36 + ".10"),
    "date": (pa.date32(), dt.date(1, 2, 3), '"0001-02-03"', "0001-02-03"),
    "time": (pa.time64("us"), dt.time(1, 2, 3, 4), '"01:02:03.000004"', "01:02:03.000004"),
    "local": (pa.timestamp("us"), -1, '"1969-12-31T23:59:59.999999"', "1969-12-31T23:59:59.999999"),
    "zoned": (pa.timestamp("us", "UTC"), 0, '"1970-01-01T00:00:00+00:00"', "1970-01-01T00:00:00+00:00"),
    "text": (pa.string(), 'り,"\r\n', r'"り,\"\u000d\n"', '"り,""\r\n"'),
    "empty": (pa.string(), "", '""', '""'),
    "bytes": (pa.binary(), b"\x00\xff", '"00ff"', "00ff"),
    "fixed": (pa.binary(2), b"ab", '"6162"', "6162"),
    "uuid": (pa.uuid(), uuid.UUID(int=1).bytes, f'"{uuid.UUID(int=1)}"', str(uuid.UUID(int=1))),
    "point": (POINT, {"x": 1, "tags": []}, '{"x":1,"tags":[]}', '"{""x"":1,""tags"":[]}"'),
    "lists": (pa.list_(pa.list_(pa.int32())), [[1, None], None], "[[1,null],null]", '"[[1,null],null]"'),
    "map": (pa.map_(pa.int32(), pa.string()), [(7, None)], '{"7":null}', '"{""7"":null}"'),
    "pairs": (
        pa.map_(pa.struct([("a", pa.int32())]), pa.int32()),
        [({"a": 1}, 2)],
        '[{"key":{"a":1},"value":2}]',
        '"[{""key"":{""a"":1},""value"":2}]"',
    ),
}


def create(catalog, rows):
    table = catalog.create_table("shop.things", rows.schema)
    table.append(rows)
    return table


def test_every_type_prints_exactly(firn, catalog):
    create(catalog, pa.table({name: pa.array([value, None], kind) for name, (kind, value, *_) in VALUES.items()}))
    assert firn.run("cat", firn.name("things")).stdout.splitlines() == [
        "{" + ",".join(f'"{name}":{printed[2]}' for name, printed in VALUES.items()) + "}",
        "{" + ",".join(f'"{name}":null' for name in VALUES) + "}",
    ]
    lines = [",".join(VALUES), ",".join(printed[3] for printed in VALUES.values()), "," * (len(VALUES) - 1)]
    assert firn.run("cat", firn.name("things"), "--format", "csv").stdout == "\n".join(lines) + "\n"


def test_the_types_of_version_3(firn, s3, orders, tmp_path):
    """PyIceberg cannot write these, so a saved table is given another data file and schema, and imported."""
    data_file = saved_path(tmp_path, files_added_by(orders, append_ids(orders, 1))[0])
    metadata_file = save_table(s3, orders, tmp_path)
    variant = {"metadata": b"\x01\x01\x00\x01a", "value": b"\x02\x01\x00\x00\x02\x0c\x07"}
    stored = {"id": pa.array([1]), "at": pa.array([-1], pa.timestamp("ns", "UTC")), "any": pa.array([variant])}
    fields = [
        pa.field(name, values.type, metadata={"PARQUET:field_id": str(number)})
        for number, (name, values) in enumerate(stored.items(), 1)
    ]
    pq.write_table(pa.table(stored, pa.schema(fields)), data_file)
    kinds = {"id": "long", "at": "timestamptz_ns", "any": "variant", "nothing": "unknown"}
    schema = struct(*(column(number, *named) for number, named in enumerate(kinds.items(), 1))) | {"schema-id": 0}
    edit_metadata(metadata_file, format_version=3, next_row_id=0, schemas=[schema])
    assert firn.import_table(metadata_file, "copy")["corrected_sizes"] == 1
    assert firn.rows("copy") == [
        {"id": 1, "at": "1969-12-31T23:59:59.999999999+00:00", "any": {"a": 7}, "nothing": None}
    ]


def test_a_spreadsheet_gets_no_formula(firn, catalog):
    texts = ["=1+1", " @cmd", "-2", "a;=3", "plain"]
    create(catalog, pa.table({"=name": texts, "number": [-1] * len(texts)}))
    printed = firn.run("cat", firn.name("things"), "--spreadsheet").stdout
    assert printed == "\ufeff'=name,number\n'=1+1,-1\n' @cmd,-1\n'-2,-1\n\"a;=3\",-1\nplain,-1\n"


def test_columns_and_limit(firn, catalog):
    create(catalog, pa.table({"a": [1, 2, 3], "b": [4, 5, 6], "c,d": [7, 8, 9]}))
    things = firn.name("things")
    assert firn.run("cat", things, "--format", "csv", "--columns", "b, a", "--limit", 2).stdout == "b,a\n4,1\n5,2\n"
    assert firn.rows("things", "--columns", "c,d", "--columns", "a", "--limit", 1) == [{"c,d": 7, "a": 1}]
    assert firn.rows("things", "--limit", 0) == []
    assert 'no column "e"; there are a, b' in firn.run("cat", things, "--columns", "e", status=1).stderr


def test_an_empty_table_has_only_its_header(firn, orders):
    assert firn.run("cat", firn.name("orders"), "--format", "csv").stdout == "id\n"


def test_an_old_snapshot_has_the_schema_of_its_time(firn, orders):
    first = append_ids(orders, 1)
    orders.manage_snapshots().create_tag(first, "before").create_branch(first, "side").commit()
    orders.update_schema().add_column("note", StringType()).commit()
    append_ids(orders, 2)
    made = orders.snapshot_by_id(first).timestamp_ms
    in_tokyo = dt.datetime.fromtimestamp(made // 1000, dt.timezone(dt.timedelta(hours=9)))
    in_tokyo += dt.timedelta(milliseconds=made % 1000)
    for flags in (("--snapshot", first), ("--snapshot", "before"), ("--as-of", made), ("--as-of", in_tokyo)):
        assert firn.rows("orders", *flags) == [{"id": 1}]
    assert firn.rows("orders", "--snapshot", "side") == [{"id": 1, "note": None}]
    assert firn.ids("orders", "--as-of", "2999-01-01") == [1, 2]
    firn.run("cat", firn.name("orders"), "--as-of", "2001-01-01", status=1)


def test_a_closed_pipe_ends_it_quietly_and_a_full_disk_does_not(firn, orders):
    append_ids(orders, *range(100_000))
    command, options = [BINARY, "cat", firn.name("orders")], {"env": firn.environment(), "stderr": subprocess.PIPE}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as cat:
        assert cat.stdout.readline() == b'{"id":0}\n'
        cat.stdout.close()
        assert (cat.stderr.read(), cat.wait()) == (b"", 0)
    with open("/dev/full", "wb") as full:
        done = subprocess.run(command, stdout=full, **options)
    assert (done.returncode, b"No space left" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("cat lake.orders", "BUCKET.NAMESPACE.TABLE"),
        ("cat a.b.c --format xml", "jsonl or csv"),
        ("cat a.b.c --format csv --json", "cannot print CSV"),
        ("cat a.b.c --limit many", "number of rows"),
        ("cat a.b.c --as-of 20260131", "takes a time"),
        ("cat a.b.c --as-of 2026-01-31 --snapshot 1", "not both"),
        ("rollback a.b.c", "--to or --as-of"),
        ("import v1.metadata.json a.b.c --map old", "OLD=NEW"),
    ],
)
def test_bad_usage_exits_with_2(firn, arguments, complaint):
    assert complaint in firn.run(*arguments.split(), status=2).stderr


@pytest.mark.parametrize("command", ["cat", "check", "import", "rollback"])
def test_help_has_an_example(firn, command):
    assert f"Example: firn {command} " in firn.run(command, "--help").stdout
