"""PostgreSQL and SeaweedFS beneath Firn. PostgreSQL syncs every commit."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from bench.client.aws import client
from bench.client.connection import Connection
from bench.client.signing import catalog_request
from bench.run import Run
from bench.servers.postgres import Postgres
from bench.servers.seaweedfs import SeaweedFs
from bench.servers.server import Server


class Backends:
    def __init__(self, run: Run, postgres: Postgres, store: SeaweedFs) -> None:
        self._run, self.postgres, self.store = run, postgres, store

    def node(self, name: str, *flags: str, with_store: bool = True) -> AbstractContextManager[Server]:
        """On a new database and prefix of that name."""
        settings = self.store.firn_settings(name) if with_store else {}
        return self._run.firn(*flags, FIRN_DATABASE=self.postgres.new_database(name), **settings)


@contextmanager
def backends(run: Run) -> Iterator[Backends]:
    with (
        tempfile.TemporaryDirectory(dir=run.scratch) as folder,
        Postgres(Path(folder)) as postgres,
        SeaweedFs().running(run.scratch) as store,
    ):
        s3 = client(store.port, "s3")
        s3.create_bucket(Bucket="store")
        s3.put_object(Bucket="store", Key="ready", Body=bytes(100_000))
        yield Backends(run, postgres, store)


def metric(server: Server, name: str) -> float:
    with Connection(server.port) as connection:
        connection.exchange(catalog_request(server.port, "GET", "/metrics"))
        return float(re.findall(rf"^{name} (\S+)$", connection.body().decode(), re.MULTILINE)[0])
