"""Loading into a table that has its schema already, and the command itself."""

import gzip
import io
import json
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.server import BINARY

ZONED = pa.timestamp("us", "UTC")


def parquet(columns, **options):
    content = io.BytesIO()
    pq.write_table(pa.table(columns), content, **options)
    return {"data.parquet": content.getvalue()}


def test_text_is_read_as_each_type(loader):
    columns = {
        "flag": (pa.bool_(), "Yes", True),
        "int": (pa.int32(), "007.0", 7),
        "long": (pa.int64(), "9.007199254740993e15", 2**53 + 1),
        "float": (pa.float32(), "0.25", 0.25),
        "decimal": (pa.decimal128(9, 2), "(1'234.50)", Decimal("-1234.50")),
        "date": (pa.date32(), "20240131", date(2024, 1, 31)),
        "time": (pa.time64("us"), "1:02:03.5 pm", time(13, 2, 3, 500_000)),
        "zoned": (ZONED, "2024-01-31T05:30+05:30", datetime(2024, 1, 31, tzinfo=UTC)),
        "bytes": (pa.binary(), "00ff", b"\x00\xff"),
        "Mixed Case": (pa.string(), "1.0", "1.0"),
    }
    loader.create(pa.schema({name: kind for name, (kind, _, _) in columns.items()}))
    loader.run(",".join(columns).upper() + "\n" + ",".join(text for _, text, _ in columns.values()))
    assert loader.rows() == [{name: value for name, (_, _, value) in columns.items()}]


@pytest.mark.parametrize(
    ("kind", "text", "complaint"),
    [
        (pa.int32(), "2147483648", "does not fit the type int"),
        (pa.int64(), "9223372036854775808", "does not fit the type long"),
        (pa.int64(), "1.5", "does not fit the type long"),
        (pa.int64(), "n/a", "--null"),
        (pa.int64(), "$5", "currency"),
        (pa.date32(), "45322", "save it as a date"),
        (pa.float32(), "16777217", "does not fit the type float"),
        (pa.float64(), "9007199254740993", "does not fit the type double"),
        (pa.float64(), "1e999", "does not fit the type double"),
        (pa.float64(), "1e-999", "does not fit the type double"),
        (pa.decimal128(4, 2), "1.005", "does not fit the type decimal(4, 2)"),
        (pa.decimal128(4, 2), "100", "does not fit the type decimal(4, 2)"),
        (pa.date32(), "2023-02-29", "is not a valid date"),
        (pa.date32(), "2024-01-31 08:00", "does not fit the type date"),
        (pa.date32(), "31/01/24", "--date-order"),
        (pa.timestamp("us"), "2024-01-31 08:00:00.0000001", "does not fit the type timestamp"),
        (pa.timestamp("us"), "2024-01-31 08:00Z", "has an offset"),
        (ZONED, "2024-01-31 08:00", "--timezone"),
    ],
)
def test_a_value_that_would_change_is_reported_with_its_place(loader, kind, text, complaint):
    loader.create(pa.schema({"note": pa.string(), "v": kind}))
    message = loader.refusal(f'note,v\n\n"two\nlines",{text}\n')
    assert f'data.csv: line 4, column 2 ("v"): "{text}"' in message
    assert complaint in message


def test_absent_columns_take_their_defaults_but_nulls_stay(loader):
    table = loader.create(pa.schema([pa.field("id", pa.int32(), nullable=False), ("region", pa.string())]))
    table.update_schema().set_default_value("region", "eu").commit()
    loader.run({"a.csv": "id\n1\n", "b.jsonl": '{"id": 2}\n{"id": 3, "region": null}\n'} | parquet({"id": [4]}))
    assert loader.column("region") == ["eu", "eu", None, "eu"]
    assert 'requires column "id"' in loader.refusal("region\nus\n")
    assert 'line 2, column 1 ("id"): there is no value' in loader.refusal("id,region\n,us\n")
    assert 'row 2, column "id": there is no value' in loader.refusal(parquet({"id": [1, None]}))


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ("id,extra\n1,x\n", 'no column left for "extra"'),
        ("id,ID\n1,2\n", 'no column left for "ID"'),
        ("id,\n" + "1,\n" * 200_000 + "2,x\n", 'no column left for "column_2"'),
        ({"a.jsonl": '{"id": 1}\n' * 50_000 + '{"extra": 1}'}, 'no column left for "extra"'),
        ({"a.jsonl": '{"id": 1, "id": 2}'}, 'line 1, column "id": the key comes twice'),
        ({"a.jsonl": '{"id": 1}\n{"id": [1]}'}, 'line 2, column "id": "[1]" is not a valid int'),
        ({"a.jsonl": '{"id": 1}\n{"id": 2} {"id": 3}'}, "line 2: invalid JSON"),
        ({"a.jsonl": '{"id":' + "[" * 1000}, "over 32 levels"),
        ({"a.json": '[{"id": 1}]'}, "one object a line"),
        (parquet({"id": [1, 2**31]}), 'row 2, column "id"'),
        (parquet({"id": ["1", "1,000"]}), 'row 2, column "id": "1,000" needs --decimal'),
        (parquet({"id": [1.0, 1.5]}), 'row 2, column "id": "1.5" does not fit'),
        ({"a.parquet": parquet({"id": [1]})["data.parquet"][:-9]}, "a.parquet: "),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else next(iter(value)),
)
def test_what_the_table_cannot_take_is_refused(loader, files, complaint):
    loader.create(pa.schema({"id": pa.int32()}))
    assert complaint in loader.refusal(files)


def test_json_fills_maps_and_the_required_fields_of_null_structs(loader):
    point = pa.struct([pa.field("x", pa.int32(), nullable=False)])
    loader.create(pa.schema({"counts": pa.map_(pa.string(), pa.int64()), "point": point}))
    loader.run({"a.jsonl": '{"counts": {"A b": 1, "c": null}}\n{"counts": {}, "point": {"X": "5"}}\n'})
    assert loader.rows() == [{"counts": [("A b", 1), ("c", None)], "point": None}, {"counts": [], "point": {"x": 5}}]


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_what_cat_prints_loads_again(loader, form):
    columns = {
        "text": ["", None, ' "a",\n'],
        "real": [0.1 + 0.2, 5e-324, -1.7976931348623157e308],
        "single": pa.array([0.1, 3.4028235e38, None], pa.float32()),
        "exact": pa.array([Decimal("1.234"), Decimal("-1e30"), None], pa.decimal128(38, 3)),
        "at": pa.array([0, -1, 253402300799999999], ZONED),
        "bytes": [b"\x00", b"\xff\n", None],
    }
    loader.run(parquet(columns), "--create")
    rows = loader.rows()
    loader.run({f"printed.{form}": loader.server.run(BINARY, "cat", loader.name, "--format", form).stdout})
    assert loader.rows() == rows + rows


def test_parquet_keeps_its_types(loader):
    at = datetime(2024, 1, 31, tzinfo=UTC)
    files = parquet(
        {
            "Small": pa.array([1, None], pa.int8()),
            "Huge": pa.array([2**64 - 1, 0], pa.uint64()),
            "Label": pa.array(["a", "a"]).dictionary_encode(),
            "At": pa.array([at, None], pa.timestamp("ns", "Asia/Tokyo")),
            "Items": pa.array([[{"N": 1}], None], pa.large_list(pa.struct({"N": pa.int16()}))),
            "Tags": pa.array([[("k", "v")], []], pa.map_(pa.string(), pa.large_string())),
            "Nothing": pa.nulls(2),
        }
    )
    loader.run({"data.gz": gzip.compress(files["data.parquet"])}, "--create")
    assert loader.stored_rows() == [
        {
            "small": 1,
            "huge": 2**64 - 1,
            "label": "a",
            "at": at,
            "items": [{"n": 1}],
            "tags": [("k", "v")],
            "nothing": None,
        },
        {"small": None, "huge": 0, "label": "a", "at": None, "items": None, "tags": [], "nothing": None},
    ]


@pytest.mark.parametrize("int96", [False, True])
def test_parquet_nanoseconds_are_not_dropped(loader, int96):
    files = parquet({"at": pa.array([1000, 1001], pa.timestamp("ns"))}, use_deprecated_int96_timestamps=int96)
    assert 'row 2, column "at"' in loader.refusal(files, "--create")
    report = loader.report(files, "--create", "--type", "at=timestamp_ns")
    assert (report["rows"], report["columns"]) == (2, [{"name": "at", "type": "timestamp_ns"}])


def test_parquet_of_many_batches_and_row_groups_arrives_whole(loader):
    columns = {"id": list(range(50_000)), "items": [[{"n": n}] * (n % 3) for n in range(50_000)]}
    loader.run(parquet(columns, row_group_size=7_000), "--create")
    assert loader.table().scan().to_arrow().to_pydict() == columns


def test_rows_go_to_their_partitions(loader):
    table = loader.create(pa.schema({"id": pa.int64(), "day": pa.date32()}))
    table.update_spec().add_identity("day").commit()
    report = loader.report("day,id\n31.01.2024,1\n01.02.2024,2\n31.01.2024,3\n")
    assert report["data_files"] == 2
    assert loader.table().scan("day = '2024-01-31'").to_arrow()["id"].to_pylist() == [1, 3]


def test_a_late_failure_leaves_no_files(loader, s3):
    table = loader.create(pa.schema({"id": pa.int64()}), properties={"write.target-file-size-bytes": "10000"})
    files = {"good.csv": "id\n" + "".join(f"{n}\n" for n in range(400_000)), "bad.csv": "id\n1\nx\n"}
    assert "bad.csv: line 3" in loader.refusal(files)
    listed = s3.list_objects_v2(Bucket=table.location().split("/")[2])["Contents"]
    assert [entry["Key"] for entry in listed if entry["Key"].endswith(".parquet")] == []


def test_the_report_describes_the_commit(loader):
    assert "--create makes it" in loader.refusal("id\n1\n")
    assert loader.report("id\n1\n", "--create")["created"]
    done = loader.server.run(BINARY, "load", "-", loader.name, "--create", "--json", input='{"id": 2}\n{"id": 3}\n')
    snapshot = loader.table().current_snapshot()
    assert json.loads(done.stdout) == {
        "table": loader.name,
        "created": False,
        "rows": 2,
        "snapshot_id": snapshot.snapshot_id,
        "data_files": 1,
        "data_bytes": int(snapshot.summary["added-files-size"]),
        "columns": [{"name": "id", "type": "long"}],
        "notes": [],
    }


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        (["--decimal", "dot"], 2),
        (["--header", "0"], 2),
        (["--timezone", "Asia/Tokyo"], 2),
        (["--type", "id"], 2),
        (["--type", "other=int"], 1),
        (["--encoding", "klingon"], 1),
        (["--delimiter", ";"], 1),
    ],
)
def test_an_option_that_cannot_be_honoured_is_refused_by_name(loader, flags, status):
    assert flags[0] in loader.refusal({"a.jsonl": '{"id": 1}'}, "--create", *flags, status=status)
