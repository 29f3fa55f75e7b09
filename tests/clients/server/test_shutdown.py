import signal

import pytest

from support.checks import eventually
from support.s3_objects import Bucket
from support.server import Server
from support.wire import Connection, Request


def test_sigterm_lets_a_request_in_flight_finish(own_server):
    files = Bucket.create(own_server)
    with Connection(own_server) as idle, Connection(own_server) as busy:
        idle.send(Request(own_server, "GET", "/").head()).reply()
        Request(own_server, "PUT", "/files/key", b"body").begin(busy)
        own_server.process.terminate()
        assert idle.is_closed()
        reply = busy.send(b"body").reply()
    assert (reply.status, reply.headers["connection"]) == (200, "close")
    assert own_server.stop() == 0
    own_server.start()
    assert files.read("key") == b"body"


def test_a_request_that_outlasts_the_drain_is_cut_off_and_stores_nothing(tmp_path):
    with Server(tmp_path, "--drain-seconds", "0", "--stall-seconds", "600") as server, Connection(server) as stuck:
        files = Bucket.create(server)
        Request(server, "PUT", "/files/key", b"body").begin(stuck).send(b"bo")
        assert server.stop() == 0
        server.start()
        assert files.keys() == []


@pytest.mark.parametrize("stop_signal", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "SIGINT"])
def test_an_idle_server_stops_cleanly(own_server, stop_signal):
    own_server.process.send_signal(stop_signal)
    eventually(lambda: own_server.process.poll() is not None)
    assert own_server.stop() == 0
    assert "stopped" in own_server.log()[-1].values()
