"""OPTIMIZE and VACUUM."""

import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyiceberg.avro.file import AvroFile

from support.athena import Athena
from support.checks import eventually
from support.rest import Rest
from support.workers import paused_statement
from support.writing import live_files, rows_of

OPTIMIZE = "OPTIMIZE t REWRITE DATA USING BIN_PACK"
AT_ONCE = "'history.expire.max-snapshot-age-ms'='0'"
NO_MERGING = "'commit.manifest-merge.enabled'='false'"
SECRET = "zoe@example.com"


def stored_text(server, table):
    """The names and the decoded content of all files on disk."""
    bucket = table.location().removeprefix("s3://")
    [folder] = (server.data / "objects").glob(f"**/{bucket}")
    texts = []
    for path in folder.rglob("*.*"):
        if path.suffix == ".parquet":
            content = (pq.read_table(io.BytesIO(path.read_bytes())).to_pylist(), pq.read_metadata(path).to_dict())
        elif path.suffix == ".avro":
            with AvroFile(table.io.new_input(f"s3://{bucket}/{path.relative_to(folder)}")) as records:
                content = list(records)
        else:
            content = path.read_bytes() if path.is_file() else ""
        texts.append(f"{path} {content}")
    return "\n".join(texts)


@pytest.mark.parametrize(("version", "layout"), [(2, ""), (3, ""), (2, "PARTITIONED BY (email)")])
def test_a_deleted_row_leaves_storage(athena, catalog, server, version, layout):
    athena.run(
        f"CREATE TABLE t (id int, email string) {layout} TBLPROPERTIES ('format_version'='{version}', {AT_ONCE})"
    )
    athena.run(f"INSERT INTO t VALUES (1, 'ann@example.com'), (2, '{SECRET}')")
    table = catalog.load_table("shop.t")
    athena.run("DELETE FROM t WHERE id = 2")
    assert SECRET in stored_text(server, table)
    athena.run(OPTIMIZE)
    assert not [line for line in athena.lines("VACUUM t") if "remain" in line]
    assert "zoe" not in stored_text(server, table)
    assert rows_of(table.refresh()) == [{"id": 1, "email": "ann@example.com"}]


def test_bounds_that_another_writer_left_go_too(athena, catalog, server):
    athena.run(f"CREATE TABLE t (id bigint, email string) TBLPROPERTIES ({AT_ONCE}, {NO_MERGING})")
    table = catalog.load_table("shop.t")
    table.append(pa.table({"id": [1, 2], "email": ["ann@example.com", SECRET]}))
    table.delete("id = 2")
    athena.run("VACUUM t")
    assert "zoe" not in stored_text(server, table)


def test_vacuum_says_what_still_holds_old_rows(athena, catalog):
    athena.run("CREATE TABLE t AS SELECT * FROM (VALUES 1, 2, 3) v(id)")
    table = catalog.load_table("shop.t")
    table.manage_snapshots().create_tag(table.current_snapshot().snapshot_id, "audit").commit()
    athena.run("SELECT * FROM t")
    athena.run("DELETE FROM t WHERE id = 2")
    athena.run("INSERT INTO t VALUES 4")
    report = athena.lines("VACUUM t")
    assert report[0] == "Expired 0 snapshots"
    assert [line.removeprefix("Old rows may remain in ") for line in report if "remain" in line] == [
        "the tag audit",
        "1 earlier snapshots that have not expired",
        "data files whose deletes OPTIMIZE has not applied",
        "1 stored query results",
    ]
    athena.run(f"ALTER TABLE t SET TBLPROPERTIES ({AT_ONCE}, 'vacuum_min_snapshots_to_keep'='2')")
    assert athena.lines("VACUUM t")[0] == "Expired 0 snapshots"
    athena.run("ALTER TABLE t UNSET TBLPROPERTIES ('vacuum_min_snapshots_to_keep')")
    assert athena.lines("VACUUM t")[0] == "Expired 1 snapshots"


def test_optimize_takes_only_the_files_that_where_chooses(athena, catalog):
    athena.run("CREATE TABLE t (id int, city string, price decimal(5,2)) PARTITIONED BY (city)")
    for number in range(2):
        athena.run(f"INSERT INTO t VALUES ({number}, 'a b', 1.5), ({number}, '', 1.5)")

    def cities():
        return sorted(file.partition[0] for file in live_files(catalog.load_table("shop.t")))

    athena.run(f"{OPTIMIZE} WHERE city IN ('', 'x') AND price > -1.25")
    assert cities() == ["", "a b", "a b"]
    assert athena.error(f"{OPTIMIZE} WHERE length(city) = 3").startswith("NOT_SUPPORTED")
    athena.run("ALTER TABLE t SET TBLPROPERTIES ('optimize_rewrite_min_data_file_size_bytes'='10')")
    athena.run(OPTIMIZE)
    assert cities() == ["", "a b", "a b"]
    athena.run("ALTER TABLE t UNSET TBLPROPERTIES ('optimize_rewrite_min_data_file_size_bytes')")
    athena.run(OPTIMIZE)
    assert cities() == ["", "a b"]


def test_a_running_query_keeps_its_files_through_vacuum(own_server):
    athena = Athena.in_bucket(own_server, Rest.in_new_bucket(own_server).arn)
    athena.run(f"CREATE TABLE t (id int) TBLPROPERTIES ({AT_ONCE})")
    athena.run("INSERT INTO t VALUES 1, 2, 4")
    [file] = own_server.data.glob("objects/**/*.parquet")
    with paused_statement(own_server, athena, "SELECT sum(id) FROM t") as query:
        athena.run("DELETE FROM t WHERE id = 2")
        athena.run(OPTIMIZE)
        assert any("wait for a running query" in line for line in athena.lines("VACUUM t"))
        assert file.exists()
    assert athena.result(query).rows == [(7,)]
    athena.run("VACUUM t")
    assert not file.exists()
    assert athena.value("SELECT sum(id) FROM t") == 5


def test_maintenance_that_is_cancelled_before_its_turn_never_runs(own_server):
    athena = Athena.in_bucket(own_server, Rest.in_new_bucket(own_server).arn)
    athena.run(f"CREATE TABLE t (id int) TBLPROPERTIES ({AT_ONCE})")
    for number in range(2):
        athena.run(f"INSERT INTO t VALUES {number}")
    own_server.change_database(f"INSERT INTO jobs SELECT id, 'other', {2**50}, 'held', NULL, 0 FROM tables")
    for sql in (OPTIMIZE, "VACUUM t"):
        waiting = athena.start(sql)
        eventually(lambda waiting=waiting: athena.state(waiting) == "RUNNING")
        athena.client.stop_query_execution(QueryExecutionId=waiting)
        assert athena.wait(waiting)["Status"]["State"] == "CANCELLED"
    own_server.change_database("DELETE FROM jobs WHERE kind = 'other'")

    # Requests are served in order, so these show that the earlier ones did nothing.
    assert athena.lines("VACUUM t")[0] == "Expired 1 snapshots"
    assert athena.lines(OPTIMIZE)[0].startswith("Replaced 2 files")
    assert athena.rows("SELECT * FROM t ORDER BY id") == [(0,), (1,)]
