import io
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq
from playwright.sync_api import expect

from support.access import unique
from support.ingest import Lake
from support.replication import FAR
from support.rest import Rest


def test_things_are_created_dropped_and_restored(console, server):
    name = unique("lake")
    console.open("buckets", FAR)
    console.press("Create table bucket")
    console.submit("Create", {"Name": "Bad Name"})
    expect(console.alert).to_contain_text("is not valid")
    console.submit("Create", {"Name": name})
    console.press("Create namespace")
    console.submit("Create", {"Name": "shop"})
    expect(console.page.get_by_role("heading", level=1)).to_have_text("shop")
    console.press("Create table")
    console.dialog.get_by_label("Partition by").select_option("day")
    console.submit("Create", {"Table name": "orders", "Column": "at", "Type": "timestamp"})
    expect(console.fact("Partitioned by")).to_have_text("day(at)")
    catalog = server.catalog(f"arn:aws:s3tables:{FAR}:123456789012:bucket/{name}")
    table = catalog.load_table("shop.orders")

    console.press("Drop table")
    expect(console.dialog.get_by_role("button", name="Drop")).to_be_disabled()
    console.confirm("Drop", "orders")
    console.press("Restore")
    console.submit("Restore", {"Name": "again"})
    expect(console.fact("Partitioned by")).to_be_visible()
    assert catalog.load_table("shop.again").metadata.table_uuid == table.metadata.table_uuid

    catalog.drop_table("shop.again")
    console.follow("shop")
    console.press("Drop namespace")
    console.confirm("Drop", "shop")
    console.press("Drop bucket")
    console.confirm("Drop", name)
    expect(console.page.get_by_role("heading", level=1)).to_have_text("Table buckets")
    assert name not in str(server.client("s3tables", FAR).list_table_buckets())


def test_regions_lead_to_buckets(visit, own_server):
    lake, console = Lake(own_server), visit(own_server).sign_in()
    own_server.client("s3tables", FAR).create_table_bucket(name="standby")
    console.page.goto(f"{own_server.url}/console/regions")
    expect(console.rows("Regions")).to_have_text([f"{FAR}1", "eu-west-11"])
    console.follow(FAR)
    expect(console.rows("Table buckets")).to_contain_text(["standby"])
    console.page.get_by_label("Region", exact=True).select_option("eu-west-1")
    expect(console.rows("Table buckets")).to_contain_text([lake.name])


def test_a_dropped_file_becomes_a_table_even_on_an_empty_server(visit, own_server):
    console, content = visit(own_server).sign_in(), io.BytesIO()
    pq.write_table(pa.table({"id": [2**62 + 1], "city": ["東京"]}), content)
    console.open("buckets")
    console.drop_file("Sales 2026.parquet", content.getvalue())
    console.submit("Load")
    expect(console.dialog).to_contain_text("Loaded 1 row.")
    console.press("Done")
    expect(console.rows("Results")).to_have_text([f"1{2**62 + 1}東京"])
    catalog = own_server.catalog("arn:aws:s3tables:eu-west-1:123456789012:bucket/lake")
    assert catalog.load_table("uploads.sales_2026").scan().to_arrow().to_pylist() == [{"id": 2**62 + 1, "city": "東京"}]


def test_an_ambiguous_file_is_refused_until_an_option_settles_it(console, shop):
    console.open(f"buckets/{shop.name}/namespaces/shop")
    console.press("Load a file")
    file = {"name": "days.csv", "mimeType": "text/csv", "buffer": b"\xef\xbb\xbfid;day\r\n1;01/02/2024\r\n"}
    console.dialog.get_by_label("File", exact=True).set_input_files(file)
    console.submit("Load")
    expect(console.alert).to_contain_text("--date-order")
    assert shop.catalog.list_tables("shop") == []
    console.dialog.get_by_text("Options, for").click()
    console.dialog.get_by_label("--date-order").select_option("dmy")
    console.submit("Load")
    expect(console.dialog).to_contain_text("Loaded 1 row.")
    assert str(shop.scan("days")[0]["day"]) == "2024-02-01"


def test_a_file_may_be_larger_than_other_bodies(console, shop, tmp_path):
    (file := tmp_path / "large.csv").write_text("id,pad\n" + "".join(f"{n},{'x' * 200}\n" for n in range(100_000)))
    console.open(f"buckets/{shop.name}/namespaces/shop")
    for outcome in "Loaded 100,000 rows.", "already exists":
        console.press("Load a file")
        console.dialog.get_by_label("File", exact=True).set_input_files(file)
        console.submit("Load")
        expect(console.dialog).to_contain_text(outcome)
        console.open(f"buckets/{shop.name}/namespaces/shop")


def test_many_tables_are_searched_and_reached_from_the_keyboard(visit, own_server):
    lake, console = Lake(own_server), visit(own_server).sign_in()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(Rest(own_server, lake.bucket_arn).create, [f"t{n:04}" for n in range(1500)]))
    console.open(f"buckets/{lake.name}")
    console.shows("1,500 of 1,500")
    assert console.rows("Tables").count() < 60
    console.page.get_by_role("searchbox").focus()
    console.page.keyboard.type("shop 1499")
    console.page.reload()
    console.shows("1 of 1,500")
    console.page.get_by_role("searchbox").focus()
    for key in "Tab", "Tab", "Enter":
        console.page.keyboard.press(key)
    expect(console.page.get_by_role("heading", level=1)).to_have_text("t1499")
    expect(console.main).to_be_focused()

    drop = console.page.get_by_role("button", name="Drop table")
    drop.press("Enter")
    expect(console.dialog.get_by_role("textbox")).to_be_focused()
    console.page.keyboard.press("Escape")
    expect(drop).to_be_focused()
