"""Keeps a server busy from another process, so that the load never delays the client that is being timed."""

import itertools
import multiprocessing
import signal
from collections.abc import Iterator, Sequence
from typing import Self

from bench.client.connection import TIMEOUT_SECONDS
from bench.client.signing import Request
from bench.client.traffic import run_clients
from bench.errors import BenchError


class BackgroundClients:
    """Each client repeats its cycle of requests while the `with` block lasts, and finishes the cycle it is in.

    The block begins once every client has done one cycle. After it, `requests_per_second` holds the rate achieved.
    """

    def __init__(self, port: int, cycles: Sequence[Sequence[Request]]) -> None:
        self.requests_per_second = 0.0
        self._port = port
        self._cycles = cycles
        self._answered = 0
        self._clients_under_way = 0
        processes = multiprocessing.get_context("fork")
        self._stopping = processes.RawValue("b", 0)
        self._reports, self._reporter = processes.Pipe(duplex=False)
        self._process = processes.Process(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._process.start()
        self._reporter.close()
        self._await_report()
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        self._stopping.value = 1
        try:
            if error_type is None:
                self.requests_per_second = self._await_report()
        finally:
            self._process.kill()
            self._process.join()

    def _await_report(self) -> float:
        try:
            report = self._reports.recv() if self._reports.poll(TIMEOUT_SECONDS) else "no progress"
        except EOFError:
            report = "their process ended"
        if isinstance(report, str):
            raise BenchError(f"background clients: {report}")
        return float(report)

    def _run(self) -> None:
        """The child's whole life. It reports zero once under way and its rate at the end, or else an error."""
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides when to stop.
        try:
            seconds = run_clients(self._port, [self._repeat(cycle) for cycle in self._cycles])
            self._reporter.send(self._answered / seconds)
        except (BenchError, OSError) as error:
            self._reporter.send(str(error))

    def _repeat(self, cycle: Sequence[Request]) -> Iterator[Request]:
        for lap in itertools.count():
            yield from cycle
            self._answered += len(cycle)
            if lap == 0:
                self._clients_under_way += 1
                if self._clients_under_way == len(self._cycles):
                    self._reporter.send(0.0)
            if self._stopping.value:
                return
