from concurrent.futures import ThreadPoolExecutor

import pytest

from support.athena import Athena
from support.rest import Rest
from support.server import Server
from support.workers import paused_statement
from support.writing import rows_of

WRITERS, ROUNDS = 3, 5


@pytest.mark.parametrize("version", [2, 3])
def test_no_update_is_lost_beside_writers_and_maintenance(tmp_path, version):
    with Server(tmp_path, "--automatic-maintenance", "true") as server:
        lake = Rest.in_new_bucket(server).arn
        athena = Athena.in_bucket(server, lake)
        athena.run(f"CREATE TABLE t WITH (format_version = {version}) AS SELECT n id, 0 n FROM (VALUES 0, -1) v(n)")

        def write(_):
            for turn in range(1, ROUNDS + 1):
                athena.run("UPDATE t SET n = n + 1 WHERE id = 0")
                athena.run(
                    f"MERGE INTO t USING (VALUES {turn}) s(k) ON id = k"
                    " WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (k, 1)"
                )

        with ThreadPoolExecutor(WRITERS) as pool:
            writers = [pool.submit(write, number) for number in range(WRITERS)]
            while not all(writer.done() for writer in writers):
                athena.run("OPTIMIZE t REWRITE DATA USING BIN_PACK")
            for writer in writers:
                writer.result()

        expected = [(-1, 0), (0, WRITERS * ROUNDS), *[(turn, WRITERS) for turn in range(1, ROUNDS + 1)]]
        assert [(row["id"], row["n"]) for row in rows_of(server.catalog(lake).load_table("shop.t"))] == expected


def test_one_of_several_creators_wins(athena):
    create = "CREATE TABLE IF NOT EXISTS t AS SELECT {} AS id"
    started = [athena.start(create.format(number)) for number in range(4)]
    counts = [athena.result(one).update_count for one in started]
    assert sorted(counts) == [0, 0, 0, 1]
    assert athena.rows("SELECT * FROM t") == [(counts.index(1),)]


@pytest.fixture
def shop(own_server):
    return Athena.in_bucket(own_server, Rest.in_new_bucket(own_server).arn)


# Each is a statement, and the rows that it leaves of (1, 0), (2, 0) and (3, 0), if it sees the last and if it does not.
CHANGES = {
    "update": ("UPDATE t SET n = n + 1 WHERE id % 2 = 1", [(1, 1), (2, 0), (3, 1)], [(1, 1), (2, 0), (3, 0)]),
    "delete": ("DELETE FROM t WHERE id % 2 = 1", [(2, 0)], [(2, 0), (3, 0)]),
    "merge": (
        "MERGE INTO t USING (VALUES 1, 3) s(k) ON id = k"
        " WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (k, 9)",
        [(1, 1), (2, 0), (3, 1)],
        [(1, 1), (2, 0), (3, 0), (3, 9)],
    ),
}


@pytest.mark.parametrize("operation", CHANGES)
def test_only_snapshot_isolation_ignores_a_row_that_arrives_meanwhile(own_server, shop, operation):
    sql, seen, ignored = CHANGES[operation]
    for level, expected in {"serializable": seen, "snapshot": ignored}.items():
        shop.run(f"CREATE TABLE t (id int, n int) TBLPROPERTIES ('write.{operation}.isolation-level'='{level}')")
        shop.run("INSERT INTO t VALUES (1, 0), (2, 0)")
        with paused_statement(own_server, shop, sql) as change:
            shop.run("INSERT INTO t VALUES (3, 0)")
        assert shop.result(change).update_count == (1 if level == "snapshot" and operation != "merge" else 2)
        assert shop.rows("SELECT * FROM t ORDER BY id, n") == expected
        shop.run("DROP TABLE t")


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("mode", ["merge-on-read", "copy-on-write"])
def test_snapshot_isolation_loses_no_change_of_the_same_row(own_server, shop, version, mode):
    settings = f"'format_version'='{version}', 'write.update.mode'='{mode}', 'write.update.isolation-level'='snapshot'"
    shop.run(f"CREATE TABLE t (id int, n int) TBLPROPERTIES ({settings})")
    shop.run("INSERT INTO t VALUES (1, 0), (2, 0), (3, 0)")
    for rival, expected in {
        "DELETE FROM t WHERE id = 2": [(1, 1), (3, 1)],
        "UPDATE t SET n = n + 10 WHERE id = 1": [(1, 12), (3, 2)],
        "OPTIMIZE t REWRITE DATA USING BIN_PACK": [(1, 13), (3, 3)],
    }.items():
        with paused_statement(own_server, shop, "UPDATE t SET n = n + 1") as change:
            shop.run(rival)
        assert shop.result(change).update_count == 2
        assert shop.rows("SELECT * FROM t ORDER BY id") == expected
