"""A real PostgreSQL on loopback, for the benchmarks and the tests."""

import os
import signal
import subprocess
import time
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import psycopg

from bench.client.signing import HOST
from bench.errors import BenchError
from bench.servers.server import READY_TIMEOUT_SECONDS, free_ports

USER, PASSWORD = "owner", "it's a \\ secret"
# PostgreSQL does not run as root, which is all that many containers have.
AS_USER = ["unshare", "--user", "--map-user=1000", "--map-group=1000"] if os.geteuid() == 0 else []


class Postgres:
    """Keeps its port through restarts. Each of `settings` is NAME=VALUE."""

    def __init__(self, folder: Path, *settings: str) -> None:
        self.data, self.log = folder / "postgres", folder / "postgres.log"
        [self.port] = free_ports(1)
        self.address = f"{HOST}:{self.port}"
        usual = [f"listen_addresses={HOST}", f"port={self.port}", "unix_socket_directories=", "wal_level=logical"]
        self._flags = [f"--{setting}" for setting in (*usual, *settings)]
        (folder / "password").write_text(PASSWORD)
        options = ["--auth=scram-sha-256", f"--pwfile={folder}/password", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([*AS_USER, "initdb", f"--username={USER}", *options, self.data], check=True, capture_output=True)

    def start(self) -> Self:
        with self.log.open("ab") as log:
            self._process = subprocess.Popen([*AS_USER, "postgres", "-D", self.data, *self._flags], stderr=log)
        deadline = time.monotonic() + READY_TIMEOUT_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                self.connect().close()
            except psycopg.OperationalError:
                time.sleep(0.02)
            else:
                return self
        self.crash()
        raise BenchError(f"PostgreSQL did not start: {self.log.read_text()[-2000:]}")

    def crash(self) -> None:
        """Ends it without a checkpoint."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.crash()

    def connect(self, database: str = "postgres") -> psycopg.Connection[Any]:
        return psycopg.connect(
            host=HOST, port=self.port, user=USER, password=PASSWORD, dbname=database, autocommit=True
        )

    def new_database(self, name: str) -> str:
        """Returns its URL."""
        with self.connect() as session:
            session.execute(f"CREATE DATABASE {name}")
        return f"postgresql://{USER}:{quote(PASSWORD, safe='')}@{self.address}/{name}"

    def connection_input(self, database: str) -> dict[str, Any]:
        """For Glue's CreateConnection. The connection has the database's name."""
        login = {"HOST": HOST, "PORT": str(self.port), "DATABASE": database, "USERNAME": USER, "PASSWORD": PASSWORD}
        return {"Name": database, "ConnectionType": "POSTGRESQL", "ConnectionProperties": login}
