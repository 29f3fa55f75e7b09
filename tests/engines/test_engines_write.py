"""Firn reads what the engines wrote."""

from datetime import date, datetime, time
from decimal import Decimal

from support.engines.table import EVERY_ENGINE, on, on_each

FILE_FORMATS = ["parquet", "orc", "avro"]
UUID = "f79c3e09-677c-4bbd-a479-3f349cb785e7"

# A column's name: its value, and its type and literal in SQL. An engine that differs has its own pair, or None.
COLUMNS = {
    "flag": (True, ("boolean", "true"), {}),
    "small": (-2147483647, ("int", "-2147483647"), {}),
    "big": (2**63 - 1, ("bigint", "9223372036854775807"), {}),
    "single": ("1.5", ("real", "CAST(1.5 AS real)"), {}),
    "wide": ("-1e+300", ("double", "-1e300"), {}),
    "price": (Decimal("-1.28"), ("decimal(9, 2)", "-1.28"), {}),
    "total": (Decimal("-1234567890123456.78"), ("decimal(18, 2)", "-1234567890123456.78"), {}),
    "huge": (Decimal(f"{'9' * 28}.0123456789"), ("decimal(38, 10)", f"{'9' * 28}.0123456789"), {}),
    "city": ("Zürich 東京 🧊", ("varchar", "'Zürich 東京 🧊'"), {"spark": ("string", "'Zürich 東京 🧊'")}),
    "bytes": (
        b"\0\xff",
        ("varbinary", "X'00FF'"),
        {"spark": ("binary", "X'00FF'"), "duckdb": ("blob", r"'\x00\xFF'::blob")},
    ),
    "born": (date(1969, 12, 31), ("date", "DATE '1969-12-31'"), {}),
    "opens": (
        time(23, 59, 59, 1),
        ("time", "TIME '23:59:59.000001'"),
        {"spark": None, "trino": ("time(6)", "TIME '23:59:59.000001'")},
    ),
    "wall": (
        datetime(2024, 2, 29, 1, 2, 3, 4),
        ("timestamp(6)", "TIMESTAMP '2024-02-29 01:02:03.000004'"),
        {"spark": ("timestamp_ntz", "TIMESTAMP_NTZ '2024-02-29 01:02:03.000004'")},
    ),
    "instant": (
        datetime(1969, 12, 31, 23, 59, 58, 999999),
        ("timestamp(6) with time zone", "TIMESTAMP '1970-01-01 08:59:58.999999 +09:00'"),
        {
            "spark": ("timestamp", "TIMESTAMP '1970-01-01 08:59:58.999999+09:00'"),
            "duckdb": ("timestamptz", "TIMESTAMPTZ '1970-01-01 08:59:58.999999+09:00'"),
        },
    ),
    "token": (UUID, ("uuid", f"UUID '{UUID}'"), {"spark": None}),
    "sizes": (
        [1, None],
        ("array(int)", "ARRAY[1, NULL]"),
        {"spark": ("array<int>", "array(1, NULL)"), "duckdb": ("int[]", "[1, NULL]")},
    ),
    "places": (
        {"home": {"x": 1, "tags": []}, "away": None},
        ("map(varchar, row(x int, tags array(varchar)))", "MAP(ARRAY['home', 'away'], ARRAY[ROW(1, ARRAY[]), NULL])"),
        {
            "spark": (
                "map<string, struct<x: int, tags: array<string>>>",
                "map('home', named_struct('x', 1, 'tags', array()), 'away', NULL)",
            ),
            "duckdb": ("map(text, struct(x int, tags text[]))", "MAP {'home': {'x': 1, 'tags': []}, 'away': NULL}"),
        },
    ),
}


def write_as(engine, table, files):
    """Chooses the format of new data files. Firn, like DuckDB, writes only Parquet."""
    if engine.name == "trino":
        engine.sql(f"ALTER TABLE {table} SET PROPERTIES format = '{files.upper()}'")
    elif engine.name == "spark":
        engine.sql(f"ALTER TABLE {table} SET TBLPROPERTIES ('write.format.default' = '{files}')")


@on_each("files", duckdb=["parquet"], spark=FILE_FORMATS, trino=FILE_FORMATS)
def test_every_type_in_every_file_format(engine, table, files):
    spelt = {name: sql for name, (_, usual, own) in COLUMNS.items() if (sql := own.get(engine.name, usual))}
    engine.create(table, ", ".join(["id int", *(f"{name} {kind}" for name, (kind, _) in spelt.items())]))
    write_as(engine, table, files)
    literals = ", ".join(literal for _, literal in spelt.values())
    engine.sql(f"INSERT INTO {table} VALUES (1, {literals}), (2{', NULL' * len(spelt)}), (3, {literals})")
    engine.sql(f"DELETE FROM {table} WHERE id = 1")
    expected = [{"id": 2} | dict.fromkeys(spelt), {"id": 3} | {name: COLUMNS[name][0] for name in spelt}]
    assert table.agreed_rows() == expected
    write_as(engine, table, "parquet")
    table.edit("rewrite")
    assert table.agreed_rows() == expected


@on_each("version", duckdb=[2, 3], spark=[1, 2, 3], trino=[2])
def test_deletes_updates_and_merges(engine, table, version):
    engine.create(table, "id int, part int, n int", version, ["part"])
    engine.sql(f"INSERT INTO {table} VALUES " + ", ".join(f"({i}, {i % 2}, 0)" for i in range(10)))
    engine.sql(f"DELETE FROM {table} WHERE id IN (0, 1)")
    engine.sql(f"DELETE FROM {table} WHERE id = 4")
    engine.sql(f"UPDATE {table} SET n = 1 WHERE id >= 8")
    engine.sql(
        f"MERGE INTO {table} AS t USING (SELECT 2 AS id UNION ALL SELECT 10) AS s ON t.id = s.id "
        "WHEN MATCHED THEN UPDATE SET n = 2 WHEN NOT MATCHED THEN INSERT (id, part, n) VALUES (s.id, 0, 3)"
    )
    assert (int(table.summary().get("total-position-deletes", 0)) > 0) == (version > 1)
    assert {row["id"]: row["n"] for row in table.agreed_rows()} == {2: 2, 3: 0, 5: 0, 6: 0, 7: 0, 8: 1, 9: 1, 10: 3}


@on(*EVERY_ENGINE)
def test_columns_are_renamed_widened_and_added_again(engine, table):
    engine.create(table, "id int, price decimal(9, 2), ratio real, gone int")
    engine.sql(f"INSERT INTO {table} VALUES (1, -1.28, 0.5, 7)")
    widen = "SET DATA TYPE" if engine.name == "trino" else "TYPE"
    for change in [
        "RENAME COLUMN price TO cost",
        f"ALTER COLUMN id {widen} bigint",
        f"ALTER COLUMN cost {widen} decimal(20, 2)",
        f"ALTER COLUMN ratio {widen} double",
        "ADD COLUMN price int",
        "DROP COLUMN gone",
        "ADD COLUMN gone int",
    ]:
        engine.sql(f"ALTER TABLE {table} {change}")
    engine.sql(f"INSERT INTO {table} VALUES (5000000000, 2.50, 0.1, 3, 4)")
    assert table.agreed_rows() == [
        {"id": 1, "cost": Decimal("-1.28"), "ratio": "0.5", "price": None, "gone": None},
        {"id": 5000000000, "cost": Decimal("2.50"), "ratio": "0.1", "price": 3, "gone": 4},
    ]


@on_each("files", spark=FILE_FORMATS)
def test_fields_evolve_inside_structs_lists_and_maps(engine, table, files):
    point = "struct<x: int, y: int>"
    columns = f"id int, one {point}, many array<{point}>, named map<string, {point}>"
    engine.create(table, columns, properties={"write.format.default": files})
    engine.sql(f"INSERT INTO {table} VALUES (1, (1, 2), array((3, 4), NULL), map('a', (5, 6))), (2, NULL, NULL, NULL)")
    for path in ["one", "many.element", "named.value"]:
        for change in ["RENAME COLUMN {}.x TO z", "ALTER COLUMN {}.z TYPE bigint", "DROP COLUMN {}.y"]:
            engine.sql(f"ALTER TABLE {table} {change.format(path)}")
        engine.sql(f"ALTER TABLE {table} ADD COLUMN {path}.y int FIRST")
    expected = [
        {"id": 1, "one": {"y": None, "z": 1}, "many": [{"y": None, "z": 3}, None], "named": {"a": {"y": None, "z": 5}}},
        {"id": 2, "one": None, "many": None, "named": None},
    ]
    assert table.agreed_rows() == expected
    write_as(engine, table, "parquet")
    table.edit("rewrite")
    assert table.agreed_rows() == expected


@on("trino")
def test_fields_evolve_inside_a_row(engine, table):
    engine.create(table, "id int, one row(x int, y int)")
    engine.sql(f"INSERT INTO {table} VALUES (1, ROW(1, 2))")
    for change in ["RENAME COLUMN one.x TO z", "DROP COLUMN one.y", "ADD COLUMN one.y int"]:
        engine.sql(f"ALTER TABLE {table} {change}")
    engine.sql(f"INSERT INTO {table} VALUES (2, ROW(3, 4))")
    assert table.agreed("one") == [{"z": 1, "y": None}, {"z": 3, "y": 4}]


REPARTITIONING = {
    "duckdb": ["SET PARTITIONED BY (bucket(2, id))"],
    "spark": ["DROP PARTITION FIELD part", "ADD PARTITION FIELD bucket(2, id)"],
    "trino": ["SET PROPERTIES partitioning = ARRAY['bucket(id, 2)']"],
}


@on_each("version", duckdb=[2, 3], spark=[1, 2, 3], trino=[2])
def test_both_sides_delete_across_a_change_of_partitioning(engine, table, version):
    engine.create(table, "id int, part int", version, ["part"])
    engine.sql(f"INSERT INTO {table} VALUES (0, 1), (1, 1), (2, 1), (3, 1), (4, NULL), (5, NULL)")
    # DuckDB files a delete under the current spec, where it would not apply to the older files.
    early, late = ("0, 1", "6") if engine.name == "duckdb" else ("0", "1, 6")
    engine.sql(f"DELETE FROM {table} WHERE id IN ({early})")
    for change in REPARTITIONING[engine.name]:
        engine.sql(f"ALTER TABLE {table} {change}")
    engine.sql(f"INSERT INTO {table} VALUES (6, 1), (7, 1), (8, 2), (9, 2), (10, 2)")
    engine.sql(f"DELETE FROM {table} WHERE id IN ({late})")
    assert table.agreed() == [2, 3, 4, 5, 7, 8, 9, 10]
    table.edit("delete" if version > 1 else "overwrite", "id", 2, 4, 8)
    assert table.agreed() == [3, 5, 7, 9, 10]
    table.edit("rewrite")
    assert table.agreed("part") == [1, None, 1, 2, 2]
