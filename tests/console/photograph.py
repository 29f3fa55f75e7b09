"""Photographs every view of the console on generated data.

PYTHONPATH=.:tests ./dev run python tests/console/photograph.py FOLDER
"""

import re
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

from bench.client.browser import chromium
from examples.demo import Demo
from support.access import ROOT
from support.browser import Console
from support.dynamodb import FakeTable
from support.ingest import Target, server_reading
from support.server import REGION

QUERY = """SELECT city, count(*) AS orders, sum(quantity * price) AS revenue
FROM orders
WHERE ordered_at >= localtimestamp - INTERVAL '7' DAY
GROUP BY city
ORDER BY revenue DESC"""
LAKE = SimpleNamespace(name="lake")


def fill(server, items):
    demo = Demo(server.url, *ROOT.keys, REGION)
    demo.fill(pause_seconds=3)
    demo.click()
    demo.sql("CREATE TABLE returns AS SELECT 1 AS id")
    demo.sql("DROP TABLE returns")
    items.write("a", 1)
    Target(server).follow(items.arn, IntegrationName="catalogue")


def views(console):
    """Opens each in turn, and yields its name."""
    for path in (
        "buckets",
        "buckets/lake",
        "buckets/lake/dropped",
        "buckets/lake/replication",
        "replication",
        "ingestion",
        "connect",
    ):
        console.open(path)
        yield path.replace("/", "-")
    for tab in "", "preview", "snapshots", "health", "maintenance", "replication", "properties", "policy":
        console.open_table(LAKE, "orders", tab)
        yield f"table-{tab or 'overview'}"
    console.open_sql(LAKE)
    console.type_sql(QUERY)
    console.page.keyboard.press("Control+Enter")
    console.page.wait_for_url(re.compile("/sql/"))
    yield "sql"
    console.page.locator(".segments button").last.click()
    yield "sql-chart"
    console.open("sql/history")
    yield "sql-history"
    console.open("buckets/lake")
    console.page.locator(".page-header .primary").click()
    yield "create-table"
    console.open("buckets", "us-west-2")
    yield "welcome"
    console.drop_file("sales.csv", b"id\n1\n")
    yield "upload"
    console.context.clear_cookies()
    console.open("buckets")
    yield "sign-in"


def main(folder):
    with (
        tempfile.TemporaryDirectory() as data,
        FakeTable() as items,
        server_reading(items.url, data) as server,
        chromium() as browser,
    ):
        fill(server, items)
        for scheme, locale in ("light", "en-US"), ("dark", "ja-JP"):
            console = Console(browser, server, color_scheme=scheme, locale=locale).sign_in()
            for name in views(console):
                time.sleep(1.5)
                console.page.screenshot(path=folder / f"{name}-{scheme}.png")
            assert console.faults == []


if __name__ == "__main__":
    main(Path(sys.argv[1]))
