"""Row lineage, upgrades, defaults, and the types that Firn carries without looking inside."""

import json

import pyarrow as pa

from support.engines.table import on, on_each


def lineage(engine, table):
    rows = engine.sql(f"SELECT id, _row_id, _last_updated_sequence_number FROM {table}")
    return {row["id"]: (row["_row_id"], row["_last_updated_sequence_number"]) for row in rows}


@on("duckdb", "spark")
def test_rows_keep_their_lineage_through_firns_rewrites(engine, table):
    engine.create(table, "id int, n int", 3)
    engine.sql(f"INSERT INTO {table} VALUES (1, 0), (2, 0), (3, 0)")
    table.load(pa.table({"id": [4, 5], "n": [0, 0]}))
    engine.sql(f"UPDATE {table} SET n = 1 WHERE id = 4")
    expected = {1: (0, 1), 2: (1, 1), 3: (2, 1), 4: (3, 3), 5: (4, 2)}
    assert lineage(engine, table) == expected
    table.edit("delete", "id", 1)
    table.edit("rewrite")
    table.edit("overwrite", "id", 2)
    del expected[1], expected[2]
    assert lineage(engine, table) == expected


@on("spark")
def test_after_an_upgrade_firns_vector_absorbs_position_deletes_and_rows_get_ids(engine, table):
    engine.create(table, "id int", 2)
    engine.sql(f"INSERT INTO {table} VALUES 1, 2, 3, 4")
    engine.sql(f"DELETE FROM {table} WHERE id = 1")
    engine.sql(f"ALTER TABLE {table} SET TBLPROPERTIES ('format-version' = '3')")
    table.edit("delete", "id", 2)
    engine.sql(f"INSERT INTO {table} VALUES 5")
    assert table.agreed() == [3, 4, 5]
    assert lineage(engine, table) == {3: (2, 1), 4: (3, 1), 5: (4, 4)}


@on("duckdb")
def test_defaults_and_nanoseconds(engine, table):
    engine.create(table, "id int, seen timestamp_ns", 3)
    engine.sql(f"INSERT INTO {table} VALUES (1, '2024-02-29 01:02:03.123456789')")
    engine.sql(f"ALTER TABLE {table} ADD COLUMN n int DEFAULT 7")
    engine.sql(f"INSERT INTO {table} VALUES (2, NULL, NULL)")
    table.load(pa.table({"id": [3]}))
    table.edit("rewrite")
    assert [tuple(row.values()) for row in engine.sql(f"SELECT id, seen::text, n FROM {table} ORDER BY id")] == [
        (1, "2024-02-29 01:02:03.123456789", 7),
        (2, None, None),
        (3, None, 7),
    ]


# Most have the same shape, so that an engine that shreds takes it, and the others are left over at some level.
USUAL = {"a": 1, "b": [True, None, "東京"], "c": {"d": -(2**40), "e": "x" * 300}, "f": list(range(300))}
ODD = [USUAL | {"a": "text", "_": None, "z": {"a": []}}, {"c": 5, "f": [{"g": 1}]}, {"a": None}, {}, [1, 2], "text"]
DOCUMENTS = [USUAL] * 8 + ODD
VARIANT_SQL = {"spark": ("parse_json('{}')", "to_json(doc)"), "duckdb": ("'{}'::json::variant", "doc::json")}


@on_each("shredded", duckdb=[True], spark=[False, True])
def test_a_variant_passes_through_a_rewrite(engine, table, shredded):
    parse, show = VARIANT_SQL[engine.name]
    engine.create(table, "id int, doc variant", 3)
    if engine.name == "spark":
        engine.sql(f"ALTER TABLE {table} SET TBLPROPERTIES ('write.parquet.shred-variants' = '{shredded}')")
    values = [f"({i}, {parse.format(json.dumps(document))})" for i, document in enumerate(DOCUMENTS)]
    engine.sql(f"INSERT INTO {table} VALUES {', '.join(values)}")
    engine.sql(f"INSERT INTO {table} VALUES (98, NULL), (99, NULL)")
    table.edit("delete", "id", 98)
    assert [row["doc"] for row in table.firn_rows()] == [*DOCUMENTS, None]
    table.edit("rewrite")
    assert table.summary()["total-data-files"] == "1"
    rows = engine.sql(f"SELECT {show} AS text FROM {table} ORDER BY id")
    assert [row["text"] and json.loads(row["text"]) for row in rows] == [*DOCUMENTS, None]


@on("duckdb")
def test_shredded_fields_keep_their_types_through_a_rewrite(engine, table):
    literals = {
        "boolean": "false",
        "tinyint": "-1",
        "smallint": "-300",
        "int": "70000",
        "bigint": "5000000000",
        "float": "1.5",
        "double": "0.1",
        "decimal(9, 2)": "-1234567.89",
        "decimal(18, 2)": "-1234567890123456.78",
        "decimal(38, 2)": "-123456789012345678901234567890.12",
        "date": "1969-12-31",
        "time": "23:59:59.000001",
        "timestamp": "2024-02-29 01:02:03.000004",
        "timestamptz": "2024-02-29 01:02:03.000004+00",
        "timestamp_ns": "2024-02-29 01:02:03.123456789",
        "blob": "bytes",
        "uuid": "f79c3e09-677c-4bbd-a479-3f349cb785e7",
    }
    fields = ", ".join(f"\"{kind}\": '{text}'::{kind}" for kind, text in literals.items())
    engine.create(table, "id int, doc variant", 3)
    engine.sql(f"INSERT INTO {table} VALUES (1, {{{fields}}}::variant)")
    parts = (f"[doc['{kind}']::text, variant_typeof(doc['{kind}'])] AS \"{kind}\"" for kind in literals)
    query = f"SELECT {', '.join(parts)} FROM {table}"
    [before] = engine.sql(query)
    assert {kind: text for kind, (text, _) in before.items()} == literals
    table.edit("rewrite")
    assert engine.sql(query)[0] == before


@on("duckdb")
def test_a_geometry_passes_through_a_rewrite(engine, table):
    shapes = ["POINT (1 2)", "LINESTRING (0 0, 3 4)"]
    engine.create(table, "id int, shape geometry", 3)
    for i, shape in enumerate(shapes):
        engine.sql(f"INSERT INTO {table} VALUES ({i}, '{shape}'::geometry), ({i + 2}, NULL)")
    table.edit("rewrite")
    assert table.summary()["total-data-files"] == "1"
    rows = engine.sql(f"SELECT shape::text AS text FROM {table} ORDER BY id")
    assert [row["text"] for row in rows] == [*shapes, None, None]
