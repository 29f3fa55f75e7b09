"""What only SQL's way of reading has to get right. The tests of reading in ../tables compare it with `firn cat`."""

import math

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyiceberg.io.pyarrow import schema_to_pyarrow

from support.checks import eventually
from support.reading import SqlReader, add_bytes, add_orc, add_parquet
from support.rest import bucket_and_key
from support.writing import Workshop, columns_of, spec_of

pytestmark = pytest.mark.filterwarnings("ignore:No preferred file implementation for scheme")
each_format = pytest.mark.parametrize("add", [add_parquet, add_orc])


@pytest.fixture
def shop(server, lake):
    return Workshop(server, lake)


def create(shop, **types):
    shop.create(columns_of(**types))
    return shop.load()


def rows_for(table, **columns):
    return pa.table(columns, schema=schema_to_pyarrow(table.schema()))


@each_format
def test_deletes_apply_to_their_own_files_under_filters_joins_and_limits(athena, shop, add):
    table = create(shop, id="long")
    for first in (0, 10_000, 20_000):
        options = {"row_group_size": 3000} if add is add_parquet else {}
        add(table, rows_for(table, id=range(first, first + 10_000)), **options)
    gone = {0, 2047, 2048, 2999, 3000, 9999, 20_001, 29_999}
    shop.edit("delete", "id", *gone)
    left = sorted(set(range(30_000)) - gone)
    assert athena.rows("SELECT count(*), sum(id), min(id), max(id) FROM orders") == [(len(left), sum(left), 1, 29_998)]
    assert athena.value("SELECT count(*) FROM orders") == len(left)
    assert athena.rows("SELECT id FROM orders WHERE id BETWEEN 2998 AND 3001 ORDER BY 1") == [(2998,), (3001,)]
    assert athena.rows("SELECT id FROM orders ORDER BY id DESC LIMIT 1") == [(29_998,)]
    pairs = len(set(left) & {number + 20_000 for number in left})
    assert athena.value("SELECT count(*) FROM orders a JOIN orders b ON a.id + 20000 = b.id") == pairs


def test_extremes_are_not_taken_from_the_statistics_of_a_file_with_deletes(athena, shop):
    table = create(shop, id="long")
    add_parquet(table, rows_for(table, id=[1, 2, 3, 4]))
    shop.edit("delete", "id", 1, 4)
    assert athena.rows("SELECT min(id), max(id), count(*) FROM orders") == [(2, 3, 2)]


@pytest.mark.parametrize(
    "condition",
    ["CAST(text AS integer) = 7", "100 / (id - 1) < 0", "id + 2147483646 > 0", "from_base(text, 10) = 7"],
)
def test_a_deleted_row_cannot_fail_a_query(athena, shop, condition):
    table = create(shop, id="int", text="string")
    add_parquet(table, rows_for(table, id=[0, 1, 2] * 100, text=["7", "bad", "worse"] * 100))
    shop.edit("delete", "id", 1, 2)
    assert athena.value(f"SELECT count(*) FROM orders WHERE {condition}") == 100


@each_format
def test_rows_know_their_file_and_position(athena, shop, add):
    table = create(shop, id="long")
    paths = [add(table, rows_for(table, id=[first, first + 1])) for first in (0, 10, 20)]
    shop.edit("delete", "id", 10, 20)
    found = athena.rows('SELECT id, "$path", "$pos" FROM orders ORDER BY id')
    assert found == [(0, paths[0], 0), (1, paths[0], 1), (11, paths[1], 1), (21, paths[2], 1)]
    for path, last in zip(paths, (1, 11, 21), strict=True):
        assert athena.value(f"""SELECT max(id) FROM orders WHERE "$path" = '{path}'""") == last


def test_row_lineage_is_inherited_or_stored(athena, shop):
    shop.create(columns_of(id="long"), 3)
    shop.append({"id": [10, 11]})
    shop.append({"id": [20, 21]})
    query = 'SELECT id, "$row_id", "$last_updated_sequence_number" FROM orders ORDER BY id'
    lineage = [(10, 0, 1), (11, 1, 1), (20, 2, 2), (21, 3, 2)]
    assert athena.rows(query) == lineage
    shop.edit("delete", "id", 11)
    assert athena.rows(query) == [lineage[0], *lineage[2:]]
    shop.edit("rewrite")
    assert athena.rows(query) == [lineage[0], *lineage[2:]]


def test_each_file_has_its_own_partition_value(athena, shop):
    shop.create(columns_of(id="long", region="string"), partition_spec=spec_of((2, "identity")))
    table = shop.load()
    regions = ["it's", None, "b"]
    for number, region in enumerate(regions):
        add_parquet(table, rows_for(table, id=[number], region=[None]).select(["id"]), [region])
    assert athena.rows("SELECT id, region FROM orders ORDER BY id") == list(enumerate(regions))
    assert athena.rows("SELECT id FROM orders WHERE region || '' = 'b'") == [(2,)]


def test_statistics_do_not_hide_nan(athena, shop):
    table = create(shop, x="double")
    add_parquet(table, rows_for(table, x=[1, math.nan, 1]))
    assert athena.value("SELECT count(*) FROM orders WHERE x < 2") == 2
    assert athena.value("SELECT count(*) FROM orders WHERE x <> 1") == 1
    assert athena.value("SELECT count(DISTINCT x) FROM orders") == 2


@pytest.mark.parametrize("names", [("a", "A"), ("file_row_number", "file_index"), ("s1", "s0"), ("c1", "filename")])
def test_stored_names_mean_nothing(server, lake, shop, names):
    table = create(shop, id="long", other="long")
    for first, stored in [(0, names), (10, names[::-1])]:
        rows = rows_for(table, id=[first + 1, first + 2], other=[-first, -first])
        add_parquet(table, rows.rename_columns(stored))
    shop.edit("delete", "id", 2)
    assert sorted(tuple(row.values()) for row in SqlReader(server, lake).rows()) == [(1, 0), (11, -10), (12, -10)]


def test_a_bad_file_is_named_by_its_location(server, athena, shop):
    table = create(shop, id="long")
    content = pa.BufferOutputStream()
    pq.write_table(rows_for(table, id=range(1000)), content)
    whole = content.getvalue().to_pybytes()
    path = add_bytes(table, whole[:4] + b"\xff" * 100 + whole[104:], "PARQUET", 1000)
    reason = athena.error("SELECT sum(id) FROM orders")
    assert reason.startswith("ICEBERG_BAD_DATA: ")
    assert str(server.data) not in reason
    assert "input/" not in reason

    where = bucket_and_key(path)
    (server.data / "objects" / where["Bucket"] / where["Key"]).unlink()
    assert athena.error("SELECT sum(id) FROM orders") == f"ICEBERG_MISSING_DATA: {path} does not exist"


def test_a_file_of_another_table_is_refused(athena, shop):
    table = create(shop, id="long")
    other = shop.load(shop.source({"id": [1]}))
    assert athena.value(f"SELECT id FROM {other.name()[-1]}") == 1
    [task] = other.scan().plan_files()
    with table.transaction() as change, change.update_snapshot().fast_append() as append:
        append.append_data_file(task.file)
    assert athena.error("SELECT id FROM orders").startswith(f"PERMISSION_DENIED: {task.file.file_path[:50]}")


def test_no_link_to_a_file_outlives_its_query(server, athena, shop):
    table = create(shop, id="long")
    where = bucket_and_key(add_parquet(table, rows_for(table, id=[1])))
    assert athena.value("SELECT id FROM orders") == 1
    eventually(lambda: (server.data / "objects" / where["Bucket"] / where["Key"]).stat().st_nlink == 1)
