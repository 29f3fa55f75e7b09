from concurrent.futures import ThreadPoolExecutor

import pytest

from support.athena import Athena
from support.rest import Rest
from support.server import Server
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
