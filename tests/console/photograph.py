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
from support.athena import Athena
from support.browser import Console
from support.dynamodb import FakeTable
from support.ingest import Delivery, Target, listed, server_reading
from support.replication import FAR, replicator, rule

ORDERS = """INSERT INTO orders
SELECT {first} + a * 100 + b, TIMESTAMP '2026-03-01 00:00:00' + CAST(random(86400 * 9) AS bigint) * INTERVAL '1' SECOND,
  ARRAY['Tokyo', 'Tokyo', 'Tokyo', 'Osaka', 'Osaka', 'Sapporo', 'Fukuoka', 'Nagoya', 'Nagoya', 'Kyoto'][1 + random(10)],
  ARRAY['green tea', 'rice', 'miso', 'soba', 'yuzu'][1 + random(5)], 1 + random(5), CAST(random() * 90 AS decimal(9, 2))
FROM UNNEST(sequence(0, {hundreds})) s(a), UNNEST(sequence(0, 99)) t(b)"""
QUERY = """SELECT city, count(*) AS orders, sum(quantity * price) AS revenue
FROM orders
WHERE ordered_at >= TIMESTAMP '2026-03-02 00:00:00'
GROUP BY city
ORDER BY revenue DESC"""
LAKE = SimpleNamespace(name="lake")


def fill(server, items):
    s3tables = server.client("s3tables")
    arn = s3tables.create_table_bucket(name="lake")["arn"]
    standby = server.client("s3tables", FAR).create_table_bucket(name="standby")["arn"]
    s3tables.put_table_bucket_replication(tableBucketARN=arn, configuration=rule(replicator(server).arn, standby))
    run = Athena.in_bucket(server, arn).run
    run("CREATE DATABASE shop")
    for name in "customers", "products", "returns", "gone":
        run(f"CREATE TABLE {name} AS SELECT 1 AS id")
    run("DROP TABLE gone")
    columns = (
        "id bigint, ordered_at timestamp COMMENT 'In UTC', city string, item string, quantity int, price decimal(9, 2)"
    )
    run(f"CREATE TABLE orders ({columns}) PARTITIONED BY (day(ordered_at))")
    for turn, hundreds in enumerate([9000, 30, 900, 4, 2000, 60, 300, 5, 1200, 90, 10, 400]):
        run(ORDERS.format(first=turn * 10**6, hundreds=hundreds))
        if turn == 2:
            run("OPTIMIZE orders REWRITE DATA USING BIN_PACK")
            table = server.catalog(arn).load_table("shop.orders")
            table.manage_snapshots().create_tag(table.current_snapshot().snapshot_id, "month-end").commit()
        time.sleep(3)
    run("DELETE FROM orders WHERE id % 12 = 0")
    run("ALTER TABLE orders ADD COLUMNS (shipping struct<carrier: string, days: int>)")
    items.write("a", 1)
    Target(server).follow(items.arn, IntegrationName="catalogue")
    delivery = Delivery(server)
    delivery.athena.run("CREATE TABLE clicks (id bigint)")
    delivery.create(listed("clicks"))
    delivery.put(*({"id": number} for number in range(400)), b"not JSON")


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
