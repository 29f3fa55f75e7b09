"""Runs SQL through the Athena API."""

import datetime
import decimal
import time
from dataclasses import dataclass

from botocore.exceptions import ClientError

from support.server import REGION

# Takes hours, and next to no memory.
ENDLESS = (
    "WITH n AS (SELECT x FROM UNNEST(sequence(1, 10000)) t(x))"
    " SELECT max(a.x * b.x + c.x % a.x) AS x FROM n a, n b, n c"
)

PARSERS = {
    "boolean": lambda text: text == "true",
    **dict.fromkeys(["tinyint", "smallint", "integer", "bigint"], int),
    **dict.fromkeys(["float", "double"], float),
    "decimal": decimal.Decimal,
    "date": datetime.date.fromisoformat,
    "time": datetime.time.fromisoformat,
    "timestamp": datetime.datetime.fromisoformat,
    "varbinary": bytes.fromhex,
}


class QueryError(Exception):
    """A statement was refused when it was submitted, or failed. The text is "TRINO_NAME: line 1:8: reason"."""

    def __init__(self, reason, execution=None):
        super().__init__(reason)
        self.name, self.execution = reason.split(":")[0], execution


@dataclass
class Result:
    execution: dict  # As GetQueryExecution gives it.
    columns: list  # Of ColumnInfo.
    text: list  # Rows in Athena's text form, without the header. NULL is None.
    update_count: int | None

    @property
    def names(self):
        return [column["Name"] for column in self.columns]

    @property
    def types(self):
        """As in ColumnInfo, where real is "float" and containers are bare, but with a decimal's precision and scale."""
        return [
            f"decimal({column['Precision']},{column['Scale']})" if column["Type"] == "decimal" else column["Type"]
            for column in self.columns
        ]

    @property
    def rows(self):
        """Tuples of Python's values. Containers, intervals and zoned timestamps stay text."""
        parsers = [PARSERS.get(column["Type"], str) for column in self.columns]
        return [
            tuple(None if cell is None else parse(cell) for parse, cell in zip(parsers, row, strict=True))
            for row in self.text
        ]


class Athena:
    """A session in one catalog and database. `options` are StartQueryExecution's, such as ExecutionParameters."""

    def __init__(self, server, catalog="AwsDataCatalog", database=None, region=REGION):
        self.client = server.client("athena", region)
        self.catalog, self.database = catalog, database

    @classmethod
    def in_bucket(cls, server, bucket_arn, database="shop"):
        return cls(server, f"s3tablescatalog/{bucket_arn.split('/')[1]}", database, bucket_arn.split(":")[3])

    def start(self, sql, **options):
        context = {"Catalog": self.catalog} | ({"Database": self.database} if self.database else {})
        try:
            started = self.client.start_query_execution(QueryString=sql, QueryExecutionContext=context, **options)
        except ClientError as error:
            if error.response["Error"]["Code"] != "InvalidRequestException":
                raise
            raise QueryError(error.response["Error"]["Message"]) from None
        return started["QueryExecutionId"]

    def execution(self, execution_id):
        return self.client.get_query_execution(QueryExecutionId=execution_id)["QueryExecution"]

    def wait(self, execution_id, patience_seconds=300):
        """Returns the execution once it has ended, in any way. The limit only ends a test that has hung."""
        deadline = time.monotonic() + patience_seconds
        while (execution := self.execution(execution_id))["Status"]["State"] in ("QUEUED", "RUNNING"):
            assert time.monotonic() < deadline, f"still running: {execution['Query']}"
        return execution

    def state(self, execution_id):
        return self.execution(execution_id)["Status"]["State"]

    def result(self, execution_id):
        execution = self.wait(execution_id)
        if execution["Status"]["State"] != "SUCCEEDED":
            raise QueryError(execution["Status"]["StateChangeReason"], execution)
        pages = list(self.client.get_paginator("get_query_results").paginate(QueryExecutionId=execution_id))
        rows = [row["Data"] for page in pages for row in page["ResultSet"]["Rows"]]
        text = [[cell.get("VarCharValue") for cell in row] for row in rows]
        has_header = execution["SubstatementType"] in ("SELECT", "EXPLAIN")
        columns = pages[0]["ResultSet"]["ResultSetMetadata"]["ColumnInfo"]
        return Result(execution, columns, text[has_header:], pages[0].get("UpdateCount"))

    def run(self, sql, **options):
        return self.result(self.start(sql, **options))

    def rows(self, sql, **options):
        return self.run(sql, **options).rows

    def value(self, sql, **options):
        [(value,)] = self.rows(sql, **options)
        return value

    def lines(self, sql, **options):
        """The one column of SHOW, DESCRIBE or EXPLAIN."""
        return [line for [line] in self.run(sql, **options).text]

    def error(self, sql, **options):
        """Expects the statement to fail, and returns the reason."""
        try:
            result = self.run(sql, **options)
        except QueryError as error:
            return str(error)
        raise AssertionError(f"{sql} gave {result.text[:5]}")
