"""Runs the `firn` commands that work on a table, and prepares tables for them."""

import json
import os
import subprocess

import pyarrow as pa
import pytest

from support.rest import bucket_and_key, hyphenated
from support.server import BINARY, REPOSITORY

PUBLIC_TABLES = REPOSITORY.parent / "shared/tables"


class Commands:
    """The commands, pointed at one table bucket. `variables` are added to the environment, and None removes one."""

    def __init__(self, server, bucket_arn):
        self.server, self.bucket = server, bucket_arn.split("/")[1]

    def name(self, table):
        return f"{self.bucket}.shop.{table}"

    def environment(self, variables=None):
        merged = os.environ | self.server.client_variables() | (variables or {})
        return {name: str(value) for name, value in merged.items() if value is not None}

    def run(self, *arguments, status=0, variables=None, **options):
        command = [BINARY, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment(variables), capture_output=True, **options)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert done.returncode == status, done.stderr + done.stdout[:1000]
        return done

    def rows(self, table, *flags, **options):
        printed = self.run("cat", self.name(table), *flags, **options).stdout
        return [json.loads(line) for line in printed.split("\n")[:-1]]

    def ids(self, table, *flags, **options):
        return sorted(row["id"] for row in self.rows(table, *flags, **options))

    def check(self, table, status=0):
        return json.loads(self.run("check", self.name(table), "--json", status=status).stdout)

    def import_table(self, metadata_file, table, *flags, **options):
        return json.loads(self.run("import", metadata_file, self.name(table), "--json", *flags, **options).stdout)


def append_ids(table, *ids, **options):
    """Returns the new snapshot's id."""
    table.append(pa.Table.from_pylist([{"id": one} for one in ids], schema=table.schema().as_arrow()), **options)
    return table.snapshots()[-1].snapshot_id


def scan_ids(table, **scan):
    return sorted(table.scan(**scan).to_arrow()["id"].to_pylist())


def files_added_by(table, snapshot_id):
    manifests = table.snapshot_by_id(snapshot_id).manifests(table.io)
    entries = [entry for manifest in manifests for entry in manifest.fetch_manifest_entry(table.io)]
    return [entry.data_file.file_path for entry in entries if entry.snapshot_id == snapshot_id]


def save_table(s3, table, folder):
    """Downloads a table's warehouse, which makes a table that has been moved. Returns its metadata file."""
    bucket = bucket_and_key(table.location())["Bucket"]
    for item in s3.list_objects_v2(Bucket=bucket)["Contents"]:
        (folder / item["Key"]).parent.mkdir(parents=True, exist_ok=True)
        (folder / item["Key"]).write_bytes(s3.get_object(Bucket=bucket, Key=item["Key"])["Body"].read())
    return saved_path(folder, table.metadata_location)


def saved_path(folder, location):
    return folder / bucket_and_key(location)["Key"]


def edit_metadata(file, **members):
    file.write_text(json.dumps(json.loads(file.read_text()) | hyphenated(members)))


def public_table(name):
    """Returns the table's entry in the index of public tables, and its folder."""
    if not PUBLIC_TABLES.exists():
        pytest.skip("the public tables are not at ../shared/tables")
    index = json.loads((PUBLIC_TABLES / "index.json").read_text())
    return next(entry for entry in index if entry["name"] == name), PUBLIC_TABLES / name
