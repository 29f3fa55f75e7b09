"""Trino on every core of this machine, with a Firn server as its catalog `lake`."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.athena import TextRows
from bench.catalog import BUCKET, NAMESPACE
from bench.client.signing import ACCESS_KEY_ID, HOST, REGION, SECRET_ACCESS_KEY
from bench.errors import BenchError
from bench.servers.server import Server, free_ports

JVM_FLAGS = (
    "-Xmx10g",
    "-XX:ReservedCodeCacheSize=512m",
    "-Dfile.encoding=UTF-8",
    "-Djdk.attach.allowAttachSelf=true",
    "-Duser.timezone=UTC",
)
START_TIMEOUT_SECONDS = 600


def _configure(server: Server, folder: Path, home: Path, port: int) -> None:
    endpoint = f"http://{HOST}:{server.port}"
    files: dict[str, dict[str, object]] = {
        "config": {
            "node.environment": "bench",
            "node.bind-ip": HOST,
            "node.internal-address": HOST,
            "http-server.http.port": port,
            "discovery.uri": f"http://{HOST}:{port}",
            "web-ui.enabled": "false",
            "query.max-memory-per-node": "6GB",
        },
        "catalog/lake": {
            "connector.name": "iceberg",
            "iceberg.catalog.type": "rest",
            "iceberg.rest-catalog.uri": f"{endpoint}/iceberg",
            "iceberg.rest-catalog.warehouse": BUCKET,
            "iceberg.rest-catalog.security": "OAUTH2",
            "iceberg.rest-catalog.oauth2.credential": f"{ACCESS_KEY_ID}:{SECRET_ACCESS_KEY}",
            "fs.hadoop.enabled": "false",
            "fs.native-s3.enabled": "true",
            "s3.endpoint": endpoint,
            "s3.region": REGION,
            "s3.path-style-access": "true",
            "s3.aws-access-key": ACCESS_KEY_ID,
            "s3.aws-secret-key": SECRET_ACCESS_KEY,
        },
    }
    (folder / "etc/catalog").mkdir(parents=True)
    for name, settings in files.items():
        (folder / f"etc/{name}.properties").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
    (folder / "plugin").mkdir()
    (folder / "plugin/iceberg").symlink_to(home / "plugin/iceberg")


@contextmanager
def trino_sql(server: Server, folder: Path) -> Iterator[Callable[[str], TextRows]]:
    """Yields what runs a query and gives its values as text."""
    from trino import dbapi, exceptions  # Only `./dev bench --trino` installs it.

    home, [port], log = Path(os.environ["TRINO_HOME"]), free_ports(1), folder / "trino.log"
    _configure(server, folder, home, port)
    command = ["java", *JVM_FLAGS, "-Dconfig=etc/config.properties", "-cp", f"{home}/lib/*"]
    command.append("io.trino.server.TrinoServer")
    connection = dbapi.connect(HOST, port, user="bench", catalog="lake", schema=NAMESPACE, legacy_primitive_types=True)
    deadline = time.monotonic() + START_TIMEOUT_SECONDS

    def rows(query: str) -> TextRows:
        try:
            found = connection.cursor().execute(query.rstrip("; \n")).fetchall()
        except exceptions.Error as error:
            raise BenchError(f"Trino: {error}") from error
        return [[None if value is None else str(value) for value in row] for row in found]

    def has_started() -> bool:
        """Its node takes on the catalog some seconds after it says so, and only reading a table shows when."""
        if "SERVER STARTED" not in log.read_text():
            return False
        try:
            return bool(rows(f"SELECT * FROM {rows('SHOW TABLES')[0][0]} LIMIT 1"))
        except BenchError as error:
            if "NO_NODES_AVAILABLE" not in str(error):
                raise
            return False

    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=folder, env=server.environment(), stdout=output, stderr=output) as process,
    ):
        try:
            while not has_started():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise BenchError(f"Trino did not start: {log.read_text()[-2000:]}")
                time.sleep(0.5)
            yield rows
        finally:
            process.kill()
