"""Sends prepared requests and times them."""

import selectors
import statistics
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from typing import BinaryIO

from bench.client.connection import TIMEOUT_SECONDS, Connection
from bench.client.signing import Request
from bench.errors import BenchError


def time_exchange(connection: Connection, request: Request, upload: BinaryIO | None = None) -> float:
    """Seconds from the first byte sent to the last byte received."""
    started = time.perf_counter()
    connection.exchange(request, upload)
    return time.perf_counter() - started


def median_ms(connection: Connection, requests: Iterable[Request]) -> float:
    return 1000 * statistics.median(time_exchange(connection, request) for request in requests)


def run_clients(port: int, scripts: Sequence[Iterable[Request]]) -> float:
    """Plays each script on its own connection, all at once, and returns the seconds until the last reply.

    A client takes its next request only once the previous one has succeeded. One loop serves them all, which leaves
    the other cores to the server.
    """
    with ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        clients = [(stack.enter_context(Connection(port)), iter(script)) for script in scripts]
        for client in clients:
            selector.register(client[0], selectors.EVENT_READ, client)
        started = time.perf_counter()
        idle = clients
        while True:
            for connection, script in idle:
                if (request := next(script, None)) is None:
                    selector.unregister(connection)
                else:
                    connection.send(request)
            if not selector.get_map():
                return time.perf_counter() - started
            readable = selector.select(TIMEOUT_SECONDS)
            if not readable:
                raise BenchError(f"no reply within {TIMEOUT_SECONDS:g} s")
            idle = [key.data for key, _ in readable if key.data[0].receive()]
