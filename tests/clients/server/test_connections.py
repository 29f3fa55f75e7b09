import json
import select
from contextlib import ExitStack

import pytest

from support.checks import eventually
from support.s3_objects import MIB, Bucket
from support.server import Server
from support.wire import UNSIGNED, Connection, Request, send_unsigned


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("impatient"), "--stall-seconds", "1") as running:
        Bucket.create(running)
        yield running


def upload(server, body=b"body"):
    return Request(server, "PUT", "/files/key", body, payload_hash=UNSIGNED)


def test_pipelined_requests_are_answered_in_order_even_after_a_refusal(server, bucket):
    requests = [
        Request(server, "PUT", "/never-created/key", b"GET /healthz HTTP/1.1\r\n\r\n"),
        Request(server, "PUT", f"/{bucket}/key", b"body"),
        Request(server, "HEAD", f"/{bucket}/key"),
        Request(server, "GET", f"/{bucket}/key"),
    ]
    with Connection(server) as connection:
        connection.send(b"".join(request.head() + request.body for request in requests))
        replies = [connection.reply(), connection.reply(), connection.reply_head(), connection.reply()]
    assert ([reply.status for reply in replies], replies[-1].body) == ([404, 200, 200, 200], b"body")


def test_a_doomed_upload_is_refused_instead_of_being_invited(server):
    request = Request(server, "PUT", "/never-created/key", b"body", {"expect": "100-continue"})
    with Connection(server) as connection:
        assert connection.send(request.head()).reply().error == (404, "NoSuchBucket")


def test_stalled_connections_are_ended_in_the_shape_of_their_api(impatient):
    token_request = b"POST /iceberg/v1/oauth/tokens HTTP/1.1\r\ncontent-length: 9\r\n\r\n"
    with ExitStack() as stack:
        silent, in_head, in_body, in_rest = (stack.enter_context(Connection(impatient)) for _ in range(4))
        in_head.send(b"GET / HTTP/1.1\r\nhost")
        in_body.send(upload(impatient).head() + b"bo")
        in_rest.send(token_request)
        assert in_head.reply().error == in_body.reply().error == (400, "RequestTimeout")
        assert "error" in json.loads(in_rest.reply().body)
        assert all(connection.is_closed() for connection in [silent, in_head, in_body, in_rest])


def test_a_trickle_does_not_keep_a_connection(impatient):
    with Connection(impatient) as connection:
        upload(impatient, bytes(MIB)).begin(connection)
        eventually(lambda: select.select([connection.send(b"x").socket], [], [], 0)[0])
        assert connection.reply().error == (400, "RequestTimeout")


def test_a_client_that_stops_reading_is_dropped(impatient):
    size = 32 * MIB
    assert upload(impatient, bytes(size)).send().status == 200
    with Connection(impatient) as connection:
        connection.send(Request(impatient, "GET", "/files/key").head())
        eventually(lambda: "connection dropped" in impatient.log_file.read_text())
        assert len(connection.reply().body) < size


def test_clients_past_the_limit_are_told_to_try_again(tmp_path):
    with Server(tmp_path, "--max-connections", "2", "--stall-seconds", "600") as server:
        with Connection(server) as first, Connection(server) as second:
            for connection in [first, second]:
                Request(server, "PUT", "/files", b" ").begin(connection)
            assert Request(server, "GET", "/").send().error == (503, "SlowDown")
            assert json.loads(send_unsigned(server, "GET", "/iceberg/v1/config").body)["error"]["code"] == 503
            assert first.send(b" ").reply().status == 200
        eventually(lambda: send_unsigned(server, "GET", "/healthz").status == 200)


def test_an_idle_connection_gives_way_at_the_limit(tmp_path):
    with Server(tmp_path, "--max-connections", "1") as server, Connection(server) as idle:
        idle.send(Request(server, "GET", "/").head()).reply()
        eventually(lambda: send_unsigned(server, "GET", "/healthz").status == 200)
        assert idle.is_closed()
