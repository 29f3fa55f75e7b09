"""Many clients at once."""

import collections
import contextlib
import json
import resource
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from support.athena import Athena
from support.checks import eventually
from support.rest import Rest, change, set_properties
from support.s3_objects import MIB, Bucket
from support.s3_process import descriptors_of
from support.server import Server
from support.wire import Connection, Request, print_head


@pytest.fixture(autouse=True)
def _descriptors():
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def test_a_thousand_clients_commit_beside_stalled_ones_and_leave_nothing_behind(tmp_path):
    with Server(tmp_path, "--stall-seconds", "600") as server:
        rest, files = Rest.in_new_bucket(server), Bucket.create(server)
        for table in range(10):
            rest.create(f"t{table}")
        files.put("large", bytes(32 * MIB))
        before = descriptors_of(server), server.peak_memory_bytes()
        with contextlib.ExitStack() as stack:
            connections = [stack.enter_context(Connection(server)) for _ in range(1300)]
            for number in range(100):
                Request(server, "PUT", f"/files/{number}", b"never sent").begin(connections.pop())
                connections.pop().send(Request(server, "GET", "/files/large").head())
                connections.pop().send(b"GET /half a head")
            for number, connection in enumerate(connections):
                body = json.dumps(change(set_properties(**{f"p{number}": "set"}))).encode()
                path = f"/iceberg/v1/{quote(rest.arn, safe='')}/namespaces/shop/tables/t{number % 10}"
                connection.send(
                    print_head("POST", path, rest.headers | {"host": "firn", "content-length": len(body)}) + body
                )
            assert collections.Counter(connection.reply().status for connection in connections) == {200: 1000}
            assert list(rest.load("t0")["metadata"]["properties"].values()).count("set") == 100
            assert server.peak_memory_bytes() - before[1] < 1300 * MIB // 4
        # The database keeps the connections that it has opened.
        eventually(lambda: descriptors_of(server) < before[0] + 100)
        assert files.keys() == ["large"]


def test_threads_do_not_each_keep_the_memory_that_they_have_freed(own_server):
    athena = Athena.in_bucket(own_server, Rest.in_new_bucket(own_server).arn)
    statements = [f"CREATE TABLE t{n} AS SELECT id FROM UNNEST(sequence(1, 10000)) t(id)" for n in range(100)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(athena.run, statements))
    assert own_server.memory_bytes() < 40 * MIB
