"""Tables that Firn writes, from rows that PyIceberg wrote first."""

import itertools

import pyarrow as pa
import pyarrow.parquet as pq

from support.edit import edit
from support.rest import Rest, column, struct


def columns_of(**types):
    """Optional columns, numbered from 1."""
    return [column(number, name, kind) for number, (name, kind) in enumerate(types.items(), 1)]


def spec_of(*fields):
    """Each field is a source column's id and a transform."""
    return {
        "fields": [
            {"source-id": source, "field-id": 1000 + index, "name": f"part{index}", "transform": transform}
            for index, (source, transform) in enumerate(fields)
        ]
    }


def order_of(*fields):
    """Each field is a source column's id, a transform, a direction and a null order."""
    keys = ("source-id", "transform", "direction", "null-order")
    return {"order-id": 1, "fields": [dict(zip(keys, field, strict=True)) for field in fields]}


def live_files(table):
    """The descriptions of the current snapshot's data and delete files."""
    manifests = table.current_snapshot().manifests(table.io)
    return [entry.data_file for manifest in manifests for entry in manifest.fetch_manifest_entry(table.io)]


def parquet_of(table, file):
    with table.io.new_input(file.file_path).open() as stream:
        return pq.ParquetFile(pa.BufferReader(stream.read()))


def rows_of(table, **scan):
    return table.scan(**scan).to_arrow().sort_by("id").to_pylist()


class Workshop:
    """Works on the table `shop.orders` in one table bucket."""

    def __init__(self, server, lake):
        self.server, self.rest, self.catalog = server, Rest(server, lake), server.catalog(lake)
        self.prefix = f"{lake.split('/')[-1]}.shop."
        self.source_names = (f"source{number}" for number in itertools.count())

    def create(self, columns, version=2, properties=None, **layout):
        self.columns = columns
        properties = {"format-version": str(version)} | (properties or {})
        self.rest.create(schema=struct(*columns), properties=properties, **layout)

    def source(self, rows, columns=None):
        """The name of a new table to which PyIceberg has written the rows: a list of dicts, or a dict of lists."""
        name = next(self.source_names)
        self.rest.create(name, schema=struct(*(columns or self.columns)))
        table = self.load(name)
        convert = pa.Table.from_pydict if isinstance(rows, dict) else pa.Table.from_pylist
        table.append(convert(rows, schema=table.schema().as_arrow()))
        return name

    def append(self, rows):
        return self.edit("copy-from", self.prefix + self.source(rows))

    def edit(self, action, *arguments):
        """Returns the table as PyIceberg then sees it."""
        edit(self.server, self.prefix + "orders", action, *arguments)
        return self.load()

    def refusal(self, action, *arguments):
        done = edit(self.server, self.prefix + "orders", action, *arguments, check=False)
        assert done.returncode == 1
        return done.stderr

    def load(self, name="orders"):
        return self.catalog.load_table(("shop", name))
