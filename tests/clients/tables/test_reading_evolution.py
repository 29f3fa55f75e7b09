"""Old files under a schema that has changed since."""

import json

import pyarrow as pa
import pytest
from pyiceberg.io.pyarrow import schema_to_pyarrow
from pyiceberg.types import DoubleType, IntegerType, LongType, StringType

from support.reading import SqlReader, add_orc, add_parquet, scanned, unordered
from support.rest import Rest, column, ok, struct, update

pytestmark = pytest.mark.filterwarnings("ignore:No preferred file implementation for scheme")
each_format = pytest.mark.parametrize("add", [add_parquet, add_orc])

POINT = pa.struct({"x": pa.int32(), "y": pa.float32(), "note": pa.string()})
NESTED = pa.schema({"id": pa.int32(), "at": POINT, "path": pa.list_(POINT), "stops": pa.map_(pa.string(), POINT)})
OLD = {"x": 1, "y": 2.5, "note": "old"}
ROWS = [
    {"id": 1, "at": OLD, "path": [OLD, None], "stops": {"a": OLD, "b": None}},
    {"id": 2, "at": None, "path": [], "stops": {}},
    {"id": 3, "at": None, "path": None, "stops": None},
]


@pytest.fixture
def reader(server, lake):
    return SqlReader(server, lake)


@pytest.fixture
def rest(server, lake):
    return Rest(server, lake)


def with_table_ids(table, rows):
    return pa.Table.from_pylist(rows, schema_to_pyarrow(table.schema()))


def upgrade(rest, *columns):
    """Moves to version 3, which PyIceberg cannot write, and to these columns."""
    schema = update("add-schema", schema=struct(*columns))
    ok(
        rest.commit(
            update("upgrade-format-version", format_version=3), schema, update("set-current-schema", schema_id=-1)
        )
    )


@each_format
@pytest.mark.parametrize("has_ids", [True, False], ids=["ids", "name mapping"])
def test_fields_are_matched_by_id_at_every_depth(catalog, reader, add, has_ids):
    table = catalog.create_table("shop.orders", NESTED)
    if not has_ids:
        mapping = table.schema().name_mapping.model_dump_json()
        table.transaction().set_properties({"schema.name-mapping.default": mapping}).commit_transaction()
    add(table, with_table_ids(table, ROWS) if has_ids else pa.Table.from_pylist(ROWS, NESTED))
    assert reader.rows() == ROWS

    for parent in ["at", "path.element", "stops.value"]:
        table.update_schema().update_column(f"{parent}.x", LongType()).commit()
        table.update_schema().update_column(f"{parent}.y", DoubleType()).commit()
        table.update_schema().rename_column(f"{parent}.x", "east").commit()
        table.update_schema().delete_column(f"{parent}.note").commit()
        table.update_schema().add_column((*parent.split("."), "z"), IntegerType()).move_first(f"{parent}.y").commit()
    table.update_schema().rename_column("at", "place").commit()
    new = {"y": 2.5, "east": 1, "z": None}
    first = {"id": 1, "place": new, "path": [new, None], "stops": {"a": new, "b": None}}
    assert reader.rows()[0] == first
    assert reader.rows("--columns", "stops") == [{"stops": first["stops"]}, {"stops": {}}, {"stops": None}]


@each_format
def test_a_name_that_is_dropped_and_added_again_reads_null(catalog, reader, add):
    table = catalog.create_table("shop.orders", NESTED)
    add(table, with_table_ids(table, ROWS))
    for parent in ["at", "path.element", "stops.value"]:
        table.update_schema().add_column((*parent.split("."), "z"), IntegerType()).commit()
        for name in ["x", "y", "note"]:
            table.update_schema().delete_column(f"{parent}.{name}").commit()
        table.update_schema().add_column((*parent.split("."), "note"), StringType()).commit()
    table.update_schema().delete_column("id").commit()
    table.update_schema().add_column("id", IntegerType()).commit()
    empty = {"z": None, "note": None}
    assert reader.rows() == [
        {"at": empty, "path": [empty, None], "stops": {"a": empty, "b": None}, "id": None},
        {"at": None, "path": [], "stops": {}, "id": None},
        {"at": None, "path": None, "stops": None, "id": None},
    ]
    assert reader.rows("--columns", "id") == [{"id": None}] * 3


def test_appends_between_changes_read_as_in_pyiceberg(catalog, reader):
    table = catalog.create_table("shop.orders", NESTED)
    table.append(with_table_ids(table, ROWS))
    table.update_schema().rename_column("path.element.x", "was_x").rename_column("id", "key").commit()
    table.update_schema().add_column(("path", "element", "x"), StringType()).commit()
    table.update_spec().add_identity("key").commit()
    table.append(with_table_ids(table, [{"key": 4, "path": [{"x": "new", "was_x": 9}]}, {"key": None}]))
    table.delete("key = 2")
    rows = reader.rows()
    assert len(rows) == 4
    assert unordered(rows) == scanned(table)


@each_format
def test_a_missing_id_takes_the_partition_then_the_mapping_then_the_default(rest, catalog, reader, add):
    names = ["partition", "mapped", "defaulted", "nothing"]
    columns = [column(number, name, "string") for number, name in enumerate(names, 1)]
    mapping = json.dumps([{"field-id": field["id"], "names": ["other", field["name"].upper()]} for field in columns])
    rest.create(schema=struct(*columns[:2]), properties={"schema.name-mapping.default": mapping})
    table = catalog.load_table("shop.orders")
    table.update_spec().add_identity("partition").commit()
    add(
        table, pa.table({"PARTITION": ["file"], "MAPPED": ["file"], "DEFAULTED": pa.array([None], pa.string())}), [None]
    )
    add(table, pa.table({"PARTITION": ["file"], "MAPPED": ["file"]}), ["manifest"])
    upgrade(rest, *columns[:2], columns[2] | {"initial-default": "default"}, columns[3] | {"write-default": "new"})
    assert unordered(list(row.values()) for row in reader.rows()) == [
        ["manifest", "file", "default", None],
        [None, "file", None, None],
    ]


def test_a_file_without_ids_needs_a_mapping(catalog, reader):
    path = add_parquet(catalog.create_table("shop.orders", NESTED), pa.Table.from_pylist(ROWS, NESTED))
    refusal = reader.refusal()
    assert path in refusal
    assert "schema.name-mapping.default" in refusal


def test_initial_defaults_of_every_type_and_depth(rest, catalog, reader):
    def items(*fields):
        return column(
            1, "items", {"type": "list", "element-id": 2, "element": struct(*fields), "element-required": False}
        )

    def defaulted(number, kind, value):
        return column(number, f"c{number}", kind, required=True, **{"initial-default": value})

    rest.create(schema=struct(items(column(3, "n", "int"))))
    table = catalog.load_table("shop.orders")
    table.append(with_table_ids(table, [{"items": [{"n": 1}, None]}] * 2))
    plain = {
        "boolean": True,
        "int": -1,
        "long": 2**63 - 1,
        "float": 0.1,
        "double": 0.1,
        "decimal(38,2)": "-14.20",
        "date": "2017-11-16",
        "time": "22:31:08.123456",
        "timestamp": "1969-11-16T22:31:08.123456",
        "timestamptz_ns": "2017-11-16T22:31:08.123456789+00:00",
        "string": "",
        "uuid": "f79c3e09-677c-4bbd-a479-3f349cb785e7",
        "fixed[2]": "00ff",
        "binary": "000102",
    }
    added = [defaulted(number, *pair) for number, pair in enumerate(plain.items(), 20)]
    numbers = {"type": "list", "element-id": 9, "element": "int", "element-required": False}
    lookup = {"type": "map", "key-id": 10, "key": "string", "value-id": 11, "value": numbers, "value-required": True}
    upgrade(
        rest,
        items(column(3, "n", "int"), defaulted(4, "string", "each")),
        defaulted(5, struct(defaulted(6, "int", 0), column(7, "c7", "int")), {}),
        defaulted(8, lookup, {"keys": ["a", "b"], "values": [[1, None], []]}),
        column(12, "c12", struct(defaulted(13, "int", 0))),
        column(14, "c14", "variant"),
        column(15, "c15", "unknown"),
        *added,
    )
    expected = {
        "items": [{"n": 1, "c4": "each"}, None],
        "c5": {"c6": 0, "c7": None},
        "c8": {"a": [1, None], "b": []},
        **dict.fromkeys(["c12", "c14", "c15"]),
        **{field["name"]: field["initial-default"] for field in added},
    }
    assert reader.rows() == [expected] * 2


@pytest.mark.parametrize(("add", "options"), [(add_parquet, {"use_deprecated_int96_timestamps": True}), (add_orc, {})])
def test_nanoseconds_are_kept_and_a_date_becomes_a_timestamp(rest, catalog, reader, add, options):
    rest.create(schema=struct(column(1, "day", "date")))
    ids = [{"PARQUET:field_id": "1"}, {"PARQUET:field_id": "2"}]
    schema = pa.schema(
        [pa.field("day", pa.date32(), metadata=ids[0]), pa.field("at", pa.timestamp("ns"), metadata=ids[1])]
    )
    add(catalog.load_table("shop.orders"), pa.table([[-1], [1]], schema=schema), **options)
    upgrade(rest, column(1, "day", "timestamp_ns"), column(2, "at", "timestamp_ns"))
    assert reader.rows() == [{"day": "1969-12-31T00:00:00", "at": "1970-01-01T00:00:00.000000001"}]


def test_int96_columns_of_both_precisions_are_refused(rest, catalog, reader):
    rest.create(schema=struct(column(1, "c1", "timestamp")))
    schema = pa.schema(pa.field(f"c{n}", pa.timestamp("us"), metadata={"PARQUET:field_id": n}) for n in "12")
    rows = pa.table([[2**57], [0]], schema=schema)
    add_parquet(catalog.load_table("shop.orders"), rows, use_deprecated_int96_timestamps=True)
    upgrade(rest, column(1, "c1", "timestamp"), column(2, "c2", "timestamp_ns"))
    assert "INT96 columns mix" in reader.refusal()
