"""Limits on waiting and on trying again. Each test ends only because Firn gives up."""

import os
import signal
import socket
import threading
import time

import pyarrow as pa
import pytest

from support.athena import Athena
from support.checks import eventually
from support.proxy import Proxy
from support.replication import replicated, two_servers
from support.rest import Rest
from support.table_commands import Commands
from support.wire import Connection, Request
from support.workers import workers


@pytest.fixture
def firn(server, lake, athena):
    athena.run("CREATE TABLE t AS SELECT 1 id")
    return Commands(server, lake)


def stalling_once(proxy):
    """Holds the first request for ever. Returns the event that a second one sets."""
    first, asked_again = threading.Lock(), threading.Event()

    def meddle(_, forward):
        if first.acquire(blocking=False):
            asked_again.wait()
            return None
        asked_again.set()
        return forward()

    proxy.meddle = meddle
    return asked_again


@pytest.mark.slow
def test_an_idle_connection_is_closed(server):
    with Connection(server) as idle:
        idle.send(Request(server, "GET", "/").head()).reply()
        idle.socket.settimeout(None)
        assert idle.is_closed()


@pytest.mark.slow
def test_a_command_gives_up_on_a_server_that_accepts_nothing(firn):
    # The kernel ignores a connection while its queue is full.
    with socket.create_server(("127.0.0.1", 0), backlog=0) as full, socket.create_connection(full.getsockname()):
        variables = {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{full.getsockname()[1]}"}
        assert "timed out" in firn.run("cat", firn.name("t"), status=1, variables=variables).stderr


@pytest.mark.slow
def test_a_command_asks_again_after_a_reply_that_stalls(server, firn):
    with Proxy(server) as proxy:
        stalling_once(proxy)
        assert firn.ids("t", variables=proxy.variables) == [1]


@pytest.mark.slow
def test_a_command_tries_eight_times(server, firn):
    with Proxy(server, lambda *_: (503, {}, b"busy")) as proxy:
        firn.run("cat", firn.name("t"), status=1, variables=proxy.variables)
        assert len(proxy.requests) == 8


@pytest.mark.slow
def test_a_peer_that_stalls_is_given_up_and_asked_again(tmp_path):
    with two_servers(tmp_path) as pair:
        asked_again = stalling_once(pair.proxy)
        pair.near.create()
        pair.near.replicate(pair.far)
        asked_again.wait()
        assert replicated(pair.near.s3tables, pair.near.table_arn())


@pytest.mark.slow
def test_a_change_that_is_always_overtaken_gives_up(own_server):
    lake = Rest.in_new_bucket(own_server).arn
    athena = Athena.in_bucket(own_server, lake)
    athena.run("CREATE TABLE t AS SELECT CAST(0 AS bigint) n")
    table, [worker], seen = own_server.catalog(lake).load_table("shop.t"), workers(own_server), set()

    def has_begun_a_try():
        """The worker runs for moments only, too short for the statement to end in one."""
        os.kill(worker, signal.SIGCONT)
        time.sleep(0.005)
        os.kill(worker, signal.SIGSTOP)
        time.sleep(0.02)
        return {link.stat().st_ino for link in own_server.data.glob("scratch/*/input/*")} - seen

    busy = "SELECT max(a * b) FROM UNNEST(sequence(1, 5000)) x(a), UNNEST(sequence(1, 5000)) y(b)"
    change = athena.start(f"UPDATE t SET n = ({busy})")
    for turn in range(1, 9):
        seen |= eventually(has_begun_a_try)
        table.overwrite(pa.table({"n": [turn]}))
        time.sleep(5)  # After a quicker try, it would make other writers wait.
    os.kill(worker, signal.SIGCONT)
    assert "other writers came first 8 times" in athena.wait(change)["Status"]["StateChangeReason"]
    assert athena.rows("TABLE t") == [(8,)]
