"""What a row is given: the settings of this run, and servers started to match them."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from bench.servers.firn import Firn
from bench.servers.seaweedfs import SeaweedFs
from bench.servers.server import Server

SUBJECTS = ("firn", "seaweedfs")


@dataclass(frozen=True)
class Run:
    firn_binary: Path
    scratch: Path
    quick: bool
    only: str | None
    with_spark: bool
    with_trino: bool

    def includes(self, subject: str) -> bool:
        return self.only in (None, subject)

    def size(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    def firn(self, *flags: str, **variables: str) -> AbstractContextManager[Server]:
        return Firn(self.firn_binary, *flags, **variables).running(self.scratch)

    def seaweedfs(self) -> AbstractContextManager[Server]:
        return SeaweedFs().running(self.scratch)

    def on_firn_and_seaweedfs[T](self, measure: Callable[[Server], T]) -> tuple[T | None, T | None]:
        """Measures a new server of each kind, one after the other. One that this run leaves out gives None."""
        firn = seaweedfs = None
        if self.includes("firn"):
            with self.firn() as server:
                firn = measure(server)
        if self.includes("seaweedfs"):
            with self.seaweedfs() as server:
                seaweedfs = measure(server)
        return firn, seaweedfs
