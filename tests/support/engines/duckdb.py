import contextlib
from importlib.resources import files

import duckdb

from support.engines.recipes import recipe


class DuckDb:
    name = "duckdb"

    def __init__(self, connection):
        self.connection = connection

    def sql(self, statement):
        rows = self.connection.execute(statement).fetchall()
        return [dict(zip((column[0] for column in self.connection.description), row, strict=True)) for row in rows]

    def create(self, table, columns, version=2, partitioning=()):
        layout = f"PARTITIONED BY ({', '.join(partitioning)})" if partitioning else ""
        self.sql(f"CREATE TABLE {table} ({columns}) {layout} WITH ('format-version' = {version})")


@contextlib.contextmanager
def start(server, bucket_arn, folder, setup=None):
    settings = {"autoinstall_known_extensions": False, "autoload_known_extensions": False, "threads": 1}
    with duckdb.connect(config=settings | {"extension_directory": str(folder)}) as connection:
        for name in ["httpfs", "avro", "iceberg"]:
            path = files(f"duckdb_extension_{name}") / f"extensions/v{duckdb.__version__}/{name}.duckdb_extension"
            connection.execute(f"LOAD '{path}'")
        connection.execute("SET TimeZone = 'UTC'")
        connection.execute(setup or recipe("DuckDB", server, bucket_arn))
        yield DuckDb(connection)
