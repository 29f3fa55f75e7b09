import contextlib
import socket
import subprocess
import time

import trino

from support.checks import eventually
from support.engines.java import JVM_FLAGS, installed
from support.engines.recipes import recipe


class Trino:
    name = "trino"

    def __init__(self, port):
        self.connection = trino.dbapi.connect("127.0.0.1", port, user="tests", catalog="lake", timezone="UTC")

    def sql(self, statement):
        cursor = self.connection.cursor()

        def attempt():
            """Its node takes on the catalog some seconds after the start. Until then, nothing runs."""
            try:
                return [cursor.execute(statement).fetchall()]
            except trino.exceptions.TrinoQueryError as error:
                if error.error_name != "NO_NODES_AVAILABLE":
                    raise
                return None

        [rows] = eventually(attempt)
        return [dict(zip((column.name for column in cursor.description), row, strict=True)) for row in rows]

    def create(self, table, columns, version=2, partitioning=()):
        layout = f"partitioning = ARRAY{list(partitioning)}"
        self.sql(f"CREATE TABLE {table} ({columns}) WITH (format = 'PARQUET', format_version = {version}, {layout})")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def start(server, bucket_arn, folder):
    (folder / "plugin").mkdir()
    (folder / "plugin/iceberg").symlink_to(installed("TRINO_HOME") / "plugin/iceberg")
    (folder / "etc/catalog").mkdir(parents=True)
    (folder / "etc/catalog/lake.properties").write_text(recipe("Trino", server, bucket_arn))
    with launch(folder) as port:
        yield Trino(port)


@contextlib.contextmanager
def launch(folder):
    """Runs Trino with the plugins and catalogs in the folder, and gives its port."""
    home, port, log_file = installed("TRINO_HOME"), free_port(), folder / "trino.log"
    for needed in ("etc", "plugin"):
        (folder / needed).mkdir(exist_ok=True)
    settings = {
        "node.environment": "tests",
        "node.bind-ip": "127.0.0.1",
        "node.internal-address": "127.0.0.1",
        "http-server.http.port": port,
        "discovery.uri": f"http://127.0.0.1:{port}",
        "web-ui.enabled": "false",
        "task.concurrency": 1,
    }
    (folder / "etc/config.properties").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    command = ["java", "-Xmx1500m", *JVM_FLAGS, "-Djdk.attach.allowAttachSelf=true", "-Dconfig=etc/config.properties"]
    command += ["-cp", home / "lib/*", "io.trino.server.TrinoServer"]
    with log_file.open("w") as log, subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process:

        def has_started():
            time.sleep(0.5)  # The log is long.
            assert process.poll() is None, log_file.read_text()[-4000:]
            return "SERVER STARTED" in log_file.read_text()

        try:
            eventually(has_started, patience_seconds=600)
            yield port
        finally:
            process.kill()
