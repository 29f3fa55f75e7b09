"""`firn load` on files given as data, with the table read back by PyIceberg."""

import json

import pyarrow.parquet as pq

from support.server import BINARY


class Loader:
    """Loads into the table shop.loaded of one bucket."""

    def __init__(self, server, lake, folder):
        self.server, self.folder = server, folder
        self.catalog = server.catalog(lake)
        self.name = lake.rpartition("/")[2] + ".shop.loaded"

    def run(self, files, *flags, **options):
        """`files` is the content of data.csv, or contents by name."""
        files = files if isinstance(files, dict) else {"data.csv": files}
        for name, content in files.items():
            (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return self.server.run(BINARY, "load", *files, self.name, *flags, cwd=self.folder, **options)

    def report(self, files, *flags):
        return json.loads(self.run(files, "--json", *flags).stdout)

    def refusal(self, files, *flags, status=1):
        """The message of a load that fails and changes nothing."""
        before = self.state()
        done = self.run(files, *flags, check=False)
        assert (done.returncode, done.stdout, self.state()) == (status, "", before), done.stderr
        return done.stderr

    def state(self):
        return [self.catalog.load_table(name).metadata_location for name in self.catalog.list_tables("shop")]

    def create(self, schema, **options):
        return self.catalog.create_table("shop.loaded", schema, **options)

    def table(self):
        return self.catalog.load_table("shop.loaded")

    def rows(self):
        return self.table().scan().to_arrow().to_pylist()

    def stored_rows(self):
        """Straight from the one data file, because PyIceberg reads a null list of structs as an empty one."""
        table = self.table()
        [task] = table.scan().plan_files()
        with table.io.new_input(task.file.file_path).open() as file:
            return pq.read_table(file).to_pylist()

    def column(self, name):
        return self.table().scan().to_arrow()[name].to_pylist()

    def types(self):
        return {field.name: str(field.field_type) for field in self.table().schema().fields}
