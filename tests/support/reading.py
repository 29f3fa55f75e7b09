"""Puts files of any make into a table, and compares what `firn cat` prints with Python's values."""

import datetime
import decimal
import io
import json
import math
import uuid

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet
from pyiceberg.manifest import DataFile, DataFileContent, FileFormat
from pyiceberg.typedef import Record

from support.athena import Athena
from support.server import BINARY


class Reader:
    """Runs `firn` on the tables of one bucket's namespace `shop`."""

    def __init__(self, server, bucket_arn):
        self.server = server
        self.prefix = f"{bucket_arn.split('/')[-1]}.shop."

    def rows(self, *flags, table="orders"):
        done = self.server.run(BINARY, "cat", self.prefix + table, "--format", "jsonl", *flags)
        return [json.loads(line) for line in done.stdout.split("\n") if line]

    def refusal(self, table="orders"):
        done = self.server.run(BINARY, "cat", self.prefix + table, check=False)
        assert done.returncode == 1
        return done.stderr


class SqlReader(Reader):
    """Also checks that SQL reads the same rows, or refuses the same file."""

    def __init__(self, server, bucket_arn):
        super().__init__(server, bucket_arn)
        self.athena = Athena.in_bucket(server, bucket_arn)

    def rows(self, *flags, table="orders"):
        rows, copy = super().rows(*flags, table=table), f"copy_{uuid.uuid4().hex}"
        described = dict(line.split("\t")[:2] for line in self.athena.lines(f"DESCRIBE {table}") if "\t" in line)
        names = [name for name in (rows[0] if rows else []) if described[name] not in ("variant", "unknown")]
        columns = ", ".join(f'"{name}"' for name in names) or "*"
        self.athena.run(f"CREATE TABLE {copy} WITH (format_version = 3) AS SELECT {columns} FROM {table}")
        assert unordered(super().rows(table=copy)) == unordered({name: row[name] for name in names} for row in rows)
        assert self.athena.value(f"SELECT count(*) FROM {table}") == len(rows)
        return rows

    def refusal(self, table="orders"):
        refusal = super().refusal(table)
        cause = self.athena.error(f"SELECT * FROM {table}").partition(": ")[2]
        assert cause
        assert cause in refusal
        return refusal


def printed(value):
    """A value from PyArrow's `to_pylist(maps_as_pydicts="strict")`, as it comes back from Firn's JSON."""
    match value:
        case dict():
            return {str(printed(key)): printed(member) for key, member in value.items()}
        case list():
            return [printed(member) for member in value]
        case datetime.date() | datetime.time():
            return value.isoformat()
        case decimal.Decimal():
            return format(value, "f")
        case uuid.UUID():
            return str(value)
        case bytes():
            return value.hex()
        case float() if not math.isfinite(value):
            return json.dumps(value)
    return value


def unordered(rows):
    return sorted(rows, key=lambda row: json.dumps(row, sort_keys=True))


def scanned(table):
    """The rows that PyIceberg reads."""
    return unordered(printed(table.scan().to_arrow().to_pylist(maps_as_pydicts="strict")))


def with_ids(field, key):
    """Moves field ids, at every depth, from where Parquet has them to another key."""
    kind = field.type
    if pa.types.is_struct(kind):
        kind = pa.struct([with_ids(child, key) for child in kind])
    elif pa.types.is_map(kind):
        kind = pa.map_(with_ids(kind.key_field, key), with_ids(kind.item_field, key))
    elif pa.types.is_list(kind) or pa.types.is_large_list(kind):
        kind = pa.list_(with_ids(kind.value_field, key))
    elif isinstance(kind, pa.BaseExtensionType):
        kind = kind.storage_type
    number = (field.metadata or {}).get(b"PARQUET:field_id")
    return pa.field(field.name, kind, field.nullable, {key: number} if key and number else None)


def add_bytes(table, content, file_format, rows, partition=()):
    """Commits a data file without looking into it, as PyIceberg's add_files would."""
    path = f"{table.location()}/data/{uuid.uuid4()}"
    with table.io.new_output(path).create() as output:
        output.write(content)
    file = DataFile.from_args(
        content=DataFileContent.DATA,
        file_path=path,
        file_format=FileFormat(file_format),
        partition=Record(*partition),
        record_count=rows,
        file_size_in_bytes=len(content),
    )
    file.spec_id = table.spec().spec_id
    with table.transaction() as change, change.update_snapshot().fast_append() as append:
        append.append_data_file(file)
    return path


def add_parquet(table, rows, partition=(), **options):
    content = io.BytesIO()
    pyarrow.parquet.write_table(rows, content, **options)
    return add_bytes(table, content.getvalue(), "PARQUET", len(rows), partition)


def add_orc(table, rows, partition=(), **options):
    content = io.BytesIO()
    schema = pa.schema(with_ids(field, "iceberg.id") for field in rows.schema)
    pyarrow.orc.write_table(rows.cast(schema), content, **options)
    return add_bytes(table, content.getvalue(), "ORC", len(rows), partition)
