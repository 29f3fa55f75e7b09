"""A real server with a cold store. Its clock cannot be moved, so files are made older while it is stopped."""

import json
import os
import random
import shutil
import subprocess
import time

import pyarrow as pa
import pytest

from support.athena import Athena
from support.checks import eventually
from support.rest import bucket_and_key
from support.s3_process import refusal_to_serve
from support.server import Server
from support.table_commands import Commands, scan_ids
from support.wire import Request
from support.workers import paused_statement

pytestmark = pytest.mark.embedded

TIERING = {"storageClass": "INTELLIGENT_TIERING"}
IDS = sorted(random.Random(1).sample(range(2**62), 40_000))


def storage_status(server, bucket="lake"):
    reply = Request(server, "GET", f"/firn/tables/{bucket}/shop/orders/storage", service="s3tables").send()
    assert reply.status == 200, reply.body
    return json.loads(reply.body)


def data_files(folder):
    return list(folder.glob("objects/*/data/*.parquet"))


@pytest.fixture
def cold(tmp_path):
    return tmp_path / "cold"


@pytest.fixture
def tiered_server(tmp_path, cold):
    with Server(tmp_path, "--cold-storage", cold) as running:
        s3tables = running.client("s3tables")
        running.lake = s3tables.create_table_bucket(name="lake", storageClassConfiguration=TIERING)["arn"]
        s3tables.create_namespace(tableBucketARN=running.lake, namespace=["shop"])
        yield running


@pytest.fixture
def table(tiered_server):
    rows = pa.table({"id": IDS})
    table = tiered_server.catalog(tiered_server.lake).create_table("shop.orders", rows.schema)
    table.append(rows)
    return table


@pytest.fixture
def cold_file(tiered_server, cold, table):
    """The table's one data file, after 40 idle days."""
    assert tiered_server.stop() == 0
    [file] = data_files(tiered_server.data)
    os.utime(file, (time.time() - 40 * 86_400,) * 2)
    tiered_server.change_database("UPDATE jobs SET kind = 'tiering', ready_at = 0 WHERE kind = 'review'")
    tiered_server.flags = [*tiered_server.flags, "--automatic-maintenance", "true"]
    tiered_server.start()
    eventually(lambda: not file.exists())
    [moved] = data_files(cold)
    return moved


def test_the_status_says_that_nothing_moves_without_a_cold_store(server, s3tables, lake, create_table):
    bucket = lake.split("/")[1]
    orders = create_table()
    assert "note" not in storage_status(server, bucket)
    s3tables.delete_table(**orders)
    s3tables.create_table(**orders, format="ICEBERG", storageClassConfiguration=TIERING)
    status = storage_status(server, bucket)
    assert status["storage_class"] == "INTELLIGENT_TIERING"
    assert status["note"] == "nothing moves, because the server has no cold store; see --cold-storage"


def test_the_status_says_that_nothing_moves_without_automatic_maintenance(tiered_server, table):
    assert storage_status(tiered_server)["note"] == "nothing moves, because automatic maintenance is off"


def test_pyiceberg_reads_a_cold_file_and_that_brings_it_back(tiered_server, cold, table, cold_file):
    size, status = cold_file.stat().st_size, storage_status(tiered_server)
    assert (status["tiers"]["infrequent"], status.get("note")) == ({"files": 1, "bytes": size}, None)
    commands = Commands(tiered_server, tiered_server.lake)
    eventually(lambda: "tiering: moved 1 file" in commands.run("maintain", "lake.shop.orders", "--history").stdout)

    s3 = tiered_server.client("s3")
    [task] = table.scan().plan_files()
    where = bucket_and_key(task.file.file_path)
    before = s3.head_object(**where, ChecksumMode="ENABLED")
    assert scan_ids(table) == IDS
    eventually(lambda: not data_files(cold))
    after = s3.head_object(**where, ChecksumMode="ENABLED")
    assert after | {"ResponseMetadata": None} == before | {"ResponseMetadata": None}
    assert storage_status(tiered_server)["tiers"]["infrequent"]["files"] == 0
    assert scan_ids(table) == IDS


def test_a_query_reads_a_cold_file_and_that_brings_it_back(tiered_server, cold, cold_file):
    athena = Athena.in_bucket(tiered_server, tiered_server.lake)
    assert athena.rows("SELECT count(id), max(id) FROM orders") == [(len(IDS), IDS[-1])]
    eventually(lambda: not data_files(cold))
    assert athena.rows("SELECT count(id), max(id) FROM orders") == [(len(IDS), IDS[-1])]


def test_a_running_query_keeps_a_file_that_moves(tiered_server, cold, cold_file):
    athena = Athena.in_bucket(tiered_server, tiered_server.lake)
    with paused_statement(tiered_server, athena, "SELECT count(id), max(id) FROM orders") as query:
        eventually(lambda: not data_files(cold))
        assert athena.state(query) == "RUNNING"
    assert athena.result(query).rows == [(len(IDS), IDS[-1])]


def test_a_start_without_the_cold_files_is_refused(tiered_server, tmp_path, cold, table, cold_file):
    tiered_server.kill()
    assert "are in a cold store, and none is configured" in refusal_to_serve(tiered_server.data)
    assert "is its volume mounted?" in refusal_to_serve(tiered_server.data, "--cold-storage", tmp_path / "empty")
    tiered_server.flags = ["--cold-storage", cold.rename(tmp_path / "elsewhere")]
    tiered_server.start()
    assert scan_ids(table) == IDS


def test_a_cold_store_is_given_up_as_the_manual_says(tiered_server, cold, table, cold_file):
    assert tiered_server.stop() == 0
    objects = tiered_server.data / "objects"
    subprocess.run(["cp", "-an", *cold.glob("objects/*--table-s3"), objects], check=True)
    shutil.rmtree(objects / "_cold")
    shutil.rmtree(cold)
    tiered_server.flags = []
    tiered_server.start()
    assert scan_ids(table) == IDS


def test_a_cold_store_is_a_folder_of_its_own(tiered_server, tmp_path, cold):
    data = tmp_path / "second"
    assert "already in use" in refusal_to_serve(data, "--cold-storage", cold)
    assert "it is a data folder" in refusal_to_serve(data, "--cold-storage", data)
    assert "is not a folder" in refusal_to_serve(data, "--cold-storage", "s3://cold")
