"""The manual's shell commands, page by page, on a server that has what they name."""

import gzip
import os
import re
import subprocess

import pytest

from support.access import allow, make_role, make_user
from support.athena import Athena
from support.ingest import service_role
from support.replication import replicator
from support.server import BINARY, REPOSITORY, Server

REGION = "us-east-1"
# These start a server, name another machine or move a data folder. Other suites do that; here the flags must exist.
NOT_RUN = re.compile(r"firn (serve|backup|restore|recover|import)|example\.com|^export |^cp ")
# The pages that are about the checkout, and those whose commands have a test of their own.
ELSEWHERE = {"compaction", "development", "performance", "iam", "lake-formation"}
# What a reader would have done in between.
BEFORE = {
    "firn load 2026": "firn sql --catalog lake 'CREATE TABLE shop.events (id bigint)'",
    "firn undrop": "aws s3tables delete-table --table-bucket-arn $ARN --namespace shop --name orders",
    "aws glue create-table-optimizer": "firn sql 'CREATE TABLE shop.orders (id bigint)'",
}


def commands_in(page):
    blocks = "".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL))
    return [command.strip() for command in re.split(r"\n(?=\S)", blocks) if command.strip()]


PAGES = [page for page in sorted(REPOSITORY.glob("docs/*.md")) if page.stem not in ELSEWHERE and commands_in(page)]


def prepare(server, folder):
    """Returns the shell's variables, and what stands for each of the manual's made-up values."""
    s3tables = server.client("s3tables", REGION)
    lake, standby = (s3tables.create_table_bucket(name=name)["arn"] for name in ("lake", "standby"))
    athena = Athena.in_bucket(server, lake)
    athena.run("CREATE DATABASE shop")
    athena.run("CREATE TABLE orders AS SELECT BIGINT '1' AS id, 'tea' AS item, 2 AS total")
    orders = server.catalog(lake).load_table("shop.orders")
    snapshot = orders.current_snapshot().snapshot_id
    orders.manage_snapshots().create_branch(snapshot, "audit").commit()
    table = s3tables.get_table(tableBucketARN=lake, namespace="shop", name="orders")["tableARN"]
    athena.run("ALTER TABLE orders ADD COLUMNS (at timestamp)")
    athena.run("ALTER TABLE orders SET TBLPROPERTIES ('firn.record-expiration.column'='at')")
    server.client("s3").create_bucket(Bucket="rejects")
    make_user(server, allow("s3:*"), name="ann")
    make_role(server, name="loader")
    (folder / "report.sql").write_text("SELECT * FROM orders;")
    (folder / "orders.csv").write_text("id,item\n2,rice\n")
    (folder / "2026-01.jsonl.gz").write_bytes(gzip.compress(b'{"id": 1}\n'))
    variables = {"ARN": lake, "lake": lake, "standby": standby, "TABLE_ARN": table, "table": table}
    variables |= {"ROLE": service_role(server, "firehose").arn, "role": replicator(server).arn}
    values = {"5276958600260276572": str(snapshot), "2026-01-31": "2126-01-31", " [--as lake.shop.orders_before]": ""}
    return variables, values | {
        " [--id ID]": "",
        "-id ID": f"-id {athena.run('SELECT 1').execution['QueryExecutionId']}",
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_commands_work_as_typed(page, tmp_path):
    with Server(tmp_path, "--region", REGION, "--cold-storage", tmp_path / "cold") as server:
        variables, values = prepare(server, tmp_path)
        variables |= server.client_variables(REGION) | {"PATH": f"{BINARY.parent}:{os.environ['PATH']}"}
        for command in commands_in(page):
            if NOT_RUN.search(command):
                if command.startswith("firn"):
                    known = server.run(BINARY, command.split()[1], "--help").stdout
                    assert set(re.findall(r"--[\w-]+", command)) <= set(re.findall(r"--[\w-]+", known))
                continue
            for made_up, value in values.items():
                command = command.replace(made_up, value)
            script = "\n".join([*(step for start, step in BEFORE.items() if command.startswith(start)), command])
            done = subprocess.run(
                ["bash", "-ec", script], cwd=tmp_path, env=os.environ | variables, input=b"", capture_output=True
            )
            assert done.returncode == 0, f"{command}\n{done.stderr.decode()}"
