"""Spark reads compacted tables, and goes on writing to them."""

from support.engines.table import on, on_each
from support.equality_deletes import delete_ids


def delete_by_key(table, *ids):
    delete_ids(table.rest, table.server.catalog(table.rest.arn).load_table(str(table)), *ids)
    table.engine.sql(f"REFRESH TABLE {table}")


def compact(table):
    table.firn("maintain")
    table.engine.sql(f"REFRESH TABLE {table}")


def kinds_of_file(table):
    return sorted((row["content"], row["file_format"]) for row in table.engine.sql(f"SELECT * FROM {table}.files"))


def lineage(table):
    return table.engine.sql(f"SELECT id, _row_id, _last_updated_sequence_number FROM {table} ORDER BY id")


@on_each("version", spark=[2, 3])
def test_every_kind_of_delete_is_applied_and_lineage_is_kept(engine, table, version):
    engine.create(table, "id int, n int", 2)
    engine.sql(f"INSERT INTO {table} VALUES (1, 0), (2, 0), (3, 0)")
    engine.sql(f"INSERT INTO {table} VALUES (4, 0), (5, 0), (6, 0)")
    engine.sql(f"DELETE FROM {table} WHERE id = 1")
    delete_by_key(table, 2, 4)
    engine.sql(f"ALTER TABLE {table} SET TBLPROPERTIES ('format-version' = '{version}')")
    engine.sql(f"INSERT INTO {table} VALUES (4, 4)")
    engine.sql(f"UPDATE {table} SET n = 5 WHERE id = 5")
    assert {(1, "PARQUET"), (2, "PARQUET"), (1, "PUFFIN" if version == 3 else "PARQUET")} <= set(kinds_of_file(table))
    before = lineage(table) if version == 3 else None

    compact(table)
    assert kinds_of_file(table) == [(0, "PARQUET")]
    assert [(row["id"], row["n"]) for row in table.agreed_rows()] == [(3, 0), (4, 4), (5, 5), (6, 0)]
    assert before is None or lineage(table) == before
    engine.sql(f"DELETE FROM {table} WHERE id = 3")
    assert table.agreed() == [4, 5, 6]


@on("spark")
def test_spark_reads_and_appends_after_compaction_of_a_sorted_partitioned_table(engine, table):
    engine.create(table, "id int, city string", 3, ["city"])
    engine.sql(f"ALTER TABLE {table} WRITE LOCALLY ORDERED BY id DESC")
    for first in (1, 3):
        engine.sql(f"INSERT INTO {table} VALUES ({first}, 'a/b'), ({first + 1}, NULL)")
    before = lineage(table)
    compact(table)
    assert len(kinds_of_file(table)) == 2
    engine.sql(f"INSERT INTO {table} VALUES (5, NULL)")
    assert table.ids_where("city IS NULL") == [2, 4, 5]
    after = lineage(table)
    assert after[:4] == before
    assert len({row["_row_id"] for row in after}) == 5
