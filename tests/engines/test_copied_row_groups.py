"""The engines read files whose row groups Firn copied, and whose footer it wrote."""

import pyarrow as pa

from support.edit import edit
from support.engines.table import EVERY_ENGINE, on
from support.rest import column, struct

# With these, a row group of 200 rows counts as large, and has a page index that is worth using.
PROPERTIES = {
    "write.parquet.row-group-limit": "200",
    "write.parquet.page-row-limit": "20",
    "write.parquet.bloom-filter-enabled.column.name": "true",
}


def rows(first, count):
    return [{"id": n, "name": f"name {n}", "kind": "ab"[n % 2]} for n in range(first, first + count)]


def copy_row_groups(table):
    return int(edit(table.server, table.full_name, "rewrite").stdout)


@on(*EVERY_ENGINE)
def test_row_groups_that_firn_encoded(engine, table):
    schema = struct(column(1, "id", "long"), column(2, "name", "string"), column(3, "kind", "string"))
    table.rest.create(table.name, schema=schema, properties=PROPERTIES)
    for first, count in [(0, 400), (400, 3), (403, 400)]:
        table.load(pa.Table.from_pylist(rows(first, count)))
    assert copy_row_groups(table) == 4
    assert table.agreed_rows() == table.in_order(rows(0, 803))
    for n in (0, 250, 401, 500, 802):
        assert table.ids_where(f"id = {n}") == [n]
        assert table.ids_where(f"name = 'name {n}'") == [n]


@on("spark")
def test_row_groups_that_spark_encoded(engine, table):
    # Spark stores values that cannot be null as required, and only the table's own physical schema is copied.
    engine.create(table, "id bigint NOT NULL, name string NOT NULL, kind string NOT NULL", properties=PROPERTIES)
    for first in (0, 400):
        values = "id, concat('name ', id), if(id % 2 = 0, 'a', 'b')"
        engine.sql(f"INSERT INTO {table} SELECT {values} FROM range({first}, {first + 400})")
    assert copy_row_groups(table) == 2
    assert table.agreed_rows() == table.in_order(rows(0, 800))
    for n in (5, 795):
        assert table.ids_where(f"name = 'name {n}'") == [n]
