"""DynamoDB Streams at their worst."""

import contextlib
import random
import threading
import time

import pytest

from support.dynamodb import FakeTable
from support.ingest import Target, becomes, server_reading

ROWS = "SELECT id, n FROM items ORDER BY id"


@contextlib.contextmanager
def following(folder, source):
    with source, server_reading(source.url, folder) as server:
        yield Target(server)


@contextlib.contextmanager
def changing(source, seed):
    rng, stop = random.Random(seed), threading.Event()

    def change():
        for number in range(1, 10**9):
            source.write(f"k{rng.randrange(200)}", None if rng.random() < 0.2 else number)
            if number % 60 == 0 and len(source.shards) < 16:
                source.split()
            if stop.wait(0.01):
                return

    thread = threading.Thread(target=change)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


@pytest.mark.parametrize("seed", range(2))
def test_the_table_equals_the_source_after_crashes_and_outages(tmp_path, seed):
    source, rng = FakeTable(seed, trouble=0.1), random.Random(seed)
    for number in range(200):
        source.write(f"k{number}", 0)
    with following(tmp_path, source) as target:
        with changing(source, seed):
            target.follow(source.arn)
            for turn in range(6):
                time.sleep(rng.random())
                if turn % 3 == 2:
                    source.down = True
                    time.sleep(rng.random())
                    source.down = False
                else:
                    target.server.kill()
                    target.server.start()
                target.firn("maintain", "items")
        target.shows(ROWS, source.rows())
        assert [(row["id"], row["n"]) for row in target.scan("items")] == source.rows()
        assert (source.scans, target.reloads()) == (1, [])
        target.firn("check", "items")


def test_no_snapshot_sets_a_row_back_behind_the_scan(tmp_path):
    source = FakeTable()
    for number in range(100):
        source.write("a", number)
    with following(tmp_path, source) as target:
        target.follow(source.arn)
        assert target.athena.rows(ROWS) == [("a", 99)]
        assert len(target.table("items").snapshots()) == 1


@pytest.mark.parametrize("loss", ["records", "shards", "stream"])
def test_changes_that_are_lost_to_the_stream_cause_a_reload(tmp_path, loss):
    source = FakeTable()
    source.write("a", 1)
    with following(tmp_path, source) as target:
        target.follow(source.arn)
        target.server.kill()
        source.write("a", None)
        source.write("b", 2)
        if loss == "shards":
            source.split()
        if loss == "stream":
            source.stream = "second"
        source.trim()
        target.server.start()
        target.shows(ROWS, [("b", 2)])
        assert len(target.reloads()) == 1


def test_an_outage_needs_attention_and_ends_by_itself(tmp_path):
    source = FakeTable()
    with following(tmp_path, source) as target:
        arn = target.follow(source.arn)
        source.down = True
        source.write("a", 1)
        assert "HTTP status 500" in target.reaches(arn, "NEEDS_ATTENTION")
        source.down = False
        target.shows(ROWS, [("a", 1)])
        becomes(lambda: target.describe(arn)["Status"], "ACTIVE")
