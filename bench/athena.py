"""Runs SQL as a client of Athena does: it starts a query, asks until it has ended, and fetches the result."""

import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bench.catalog import BUCKET, NAMESPACE, Json
from bench.client.connection import Connection
from bench.client.signing import athena_request
from bench.errors import BenchError
from bench.orders import Cost
from bench.run import Run
from bench.servers.server import Server

type TextRows = list[list[str | None]]

CONTEXT = {"Catalog": f"s3tablescatalog/{BUCKET}", "Database": NAMESPACE}
# Asking without a pause would take one of the cores.
SHORTEST_PAUSE_SECONDS = 0.001
PAUSE_SHARE = 0.02


class Athena:
    def __init__(self, server: Server) -> None:
        self.server = server

    def rows(self, statement: str) -> TextRows:
        """Without the header."""
        start = time.perf_counter()
        with Connection(self.server.port, buffer_bytes=256 << 10) as connection:
            request = {
                "QueryString": statement,
                "QueryExecutionContext": CONTEXT,
                "ClientRequestToken": str(uuid.uuid4()),
            }
            query = self._call(connection, "StartQueryExecution", request)
            poll = athena_request(self.server.port, "GetQueryExecution", query)
            while True:
                connection.exchange(poll)
                status = connection.json()["QueryExecution"]["Status"]
                if status["State"] not in ("QUEUED", "RUNNING"):
                    break
                time.sleep(max(SHORTEST_PAUSE_SECONDS, PAUSE_SHARE * (time.perf_counter() - start)))
            if status["State"] != "SUCCEEDED":
                raise BenchError(f"{status['StateChangeReason']}, in: {' '.join(statement.split()):.200}")
            pages = [self._call(connection, "GetQueryResults", query)]
            while token := pages[-1].get("NextToken"):
                pages.append(self._call(connection, "GetQueryResults", query | {"NextToken": token}))
        rows = [row["Data"] for page in pages for row in page["ResultSet"]["Rows"]]
        return [[cell.get("VarCharValue") for cell in row] for row in rows[1:]]

    def _call(self, connection: Connection, operation: str, document: Json) -> Any:
        connection.exchange(athena_request(self.server.port, operation, document))
        return connection.json()


def timed[T](work: Callable[[str], T], statement: str, cpu_seconds: Callable[[], float]) -> tuple[T, Cost]:
    cpu_start, start = cpu_seconds(), time.perf_counter()
    result = work(statement)
    return result, Cost(time.perf_counter() - start, cpu_seconds() - cpu_start)


def create_table(run: Run, server: Server, file: Path) -> None:
    """Loads the file into a new table of the same name."""
    server.run_client(run.firn_binary, "load", file, f"{BUCKET}.{NAMESPACE}.{file.stem}", "--create")
