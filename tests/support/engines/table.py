import tempfile

import pyarrow.parquet as pq
import pytest

from support.edit import edit
from support.engines.values import canonical, parse_lines
from support.server import BINARY

EVERY_ENGINE = ["duckdb", "spark", "trino"]


def on(*engines):
    """Runs a test on each of these engines."""
    return pytest.mark.parametrize("engine", engines, indirect=True)


def on_each(parameter, **values):
    """Runs a test on each named engine, once for each of its values of the parameter."""
    cases = [(engine, value) for engine in values for value in values[engine]]
    return pytest.mark.parametrize(("engine", parameter), cases, indirect=["engine"], scope="session")


class Table:
    """A table with a unique column `id`, as both Firn and an engine see it. In a string it is its name in SQL."""

    def __init__(self, server, rest, engine, name):
        self.server, self.rest, self.engine, self.name = server, rest, engine, name
        self.full_name = f"{rest.arn.rpartition('/')[2]}.{self}"

    def __str__(self):
        return f"shop.{self.name}"

    def metadata(self):
        return self.rest.load(self.name)["metadata"]

    def schema(self):
        metadata = self.metadata()
        return next(one for one in metadata["schemas"] if one["schema-id"] == metadata["current-schema-id"])

    def summary(self):
        metadata = self.metadata()
        summaries = {one["snapshot-id"]: one["summary"] for one in metadata["snapshots"]}
        return summaries[metadata["current-snapshot-id"]]

    def in_order(self, rows):
        schema = self.schema()
        return sorted((canonical(schema, row) for row in rows), key=lambda row: row["id"])

    def firn(self, command, *flags):
        return self.server.run(BINARY, command, self.full_name, *flags).stdout

    def load(self, rows, *flags):
        """Has Firn append an Arrow table."""
        with tempfile.NamedTemporaryFile(suffix=".parquet") as file:
            pq.write_table(rows, file.name)
            self.server.run(BINARY, "load", file.name, self.full_name, *flags)

    def edit(self, *arguments):
        edit(self.server, self.full_name, *arguments)

    def firn_rows(self):
        self.firn("check")
        return self.in_order(parse_lines(self.firn("cat", "--format", "jsonl")))

    def agreed_rows(self):
        """The rows by id, after asserting that the table is sound and that Firn and the engine read the same."""
        rows = self.in_order(self.engine.sql(f"SELECT * FROM {self}"))
        assert self.firn_rows() == rows
        return rows

    def agreed(self, column="id"):
        return [row[column] for row in self.agreed_rows()]

    def ids_where(self, condition):
        return [row["id"] for row in self.engine.sql(f"SELECT id FROM {self} WHERE {condition} ORDER BY id")]
