"""The metrics configuration, which puts a bucket's tables on /metrics."""

import re

import pyarrow as pa
import pytest

from support.checks import eventually, refused
from support.rest import bucket_and_key
from support.server import ACCOUNT, REGION
from support.table_commands import Commands, append_ids
from support.wire import Request


@pytest.fixture
def figures(server, lake):
    """Scrapes the figures of one table. A name is followed by the value of its direction or tier."""

    def scrape(table="orders"):
        wanted = {"account": ACCOUNT, "region": REGION, "bucket": lake.split("/")[1], "namespace": "shop"}
        text = Request(server, "GET", "/metrics", service="s3tables").send().body.decode()
        found = {}
        for name, printed, value in re.findall(r"^firn_table_(\w+)\{(.*)\} (\S+)$", text, re.MULTILINE):
            labels = dict(re.findall(r'(\w+)="([^"]*)"', printed))
            if (wanted | {"table": table}).items() <= labels.items():
                found[f"{name} {labels.get('direction', labels.get('tier', ''))}".strip()] = float(value)
        return found

    return scrape


def test_figures_come_and_go_with_the_configuration(s3tables, lake, orders, figures):
    bucket = {"tableBucketARN": lake}
    assert figures() == {}
    s3tables.put_table_bucket_metrics_configuration(**bucket)
    reply = s3tables.get_table_bucket_metrics_configuration(**bucket)
    assert (reply["tableBucketARN"], reply["id"]) == (lake, "EntireBucket")
    eventually(lambda: figures().get("files") == 1)

    s3tables.delete_table_bucket_metrics_configuration(**bucket)
    assert figures() == {}
    for operation in ("get", "delete"):
        with refused("NotFoundException", "no metrics configuration"):
            getattr(s3tables, f"{operation}_table_bucket_metrics_configuration")(**bucket)


def test_traffic_is_counted_from_the_put_on_and_follows_a_rename(s3tables, s3, lake, orders, figures):
    where = bucket_and_key(s3tables.get_table(**orders)["warehouseLocation"] + "/data/file")
    s3.put_object(**where, Body=b"uncounted")
    s3tables.put_table_bucket_metrics_configuration(tableBucketARN=lake)
    s3.put_object(**where, Body=bytes(1000))
    s3.head_object(**where)
    s3.get_object(**where)["Body"].read()
    s3.get_object(**where, Range="bytes=-10")["Body"].read()
    s3tables.rename_table(**orders, newName="sales")
    assert figures("orders") == {}
    assert figures("sales").items() >= {
        ("requests_total read", 2),
        ("transferred_bytes_total read", 1010),
        ("requests_total write", 1),
        ("transferred_bytes_total write", 1000),
    }
    s3tables.delete_table(**orders | {"name": "sales"})
    assert figures("sales") == {}


def test_sizes_are_those_of_the_warehouse(server, s3tables, s3, catalog, lake, figures):
    s3tables.put_table_bucket_metrics_configuration(tableBucketARN=lake)
    table = catalog.create_table("shop.orders", pa.schema([("id", pa.int64())]))
    for row in range(3):
        append_ids(table, row)
    sizes = [task.file.file_size_in_bytes for task in table.scan().plan_files()]
    commands = Commands(server, lake)
    commands.run("maintain", commands.name("orders"))

    stored = s3.list_objects_v2(Bucket=bucket_and_key(table.location())["Bucket"])["Contents"]
    size = sum(one["Size"] for one in stored)
    expected = {
        "files": len(stored),
        "bytes": size,
        "tier_bytes frequent": size,
        "tier_bytes infrequent": 0,
        "tier_bytes archive_instant": 0,
        "snapshots": len(table.refresh().snapshots()),
        "compacted_files_total": 3,
        "compacted_bytes_total": sum(sizes),
    }
    eventually(lambda: figures().items() >= expected.items())


def test_queued_jobs_are_counted(server, orders):
    def ready():
        text = Request(server, "GET", "/metrics", service="s3tables").send().body.decode()
        assert "\nfirn_jobs_running " in text
        assert "\nfirn_jobs_failing " in text
        return float(re.search(r"^firn_jobs_ready (\S+)$", text, re.MULTILINE)[1])

    eventually(ready)
