import json

import pytest
from playwright.sync_api import expect

from support.access import ROOT, allow, policy
from support.checks import refused


@pytest.fixture
def orders(shop):
    shop.athena.run("CREATE TABLE orders (id int, note string)")
    for first in 1, 3:
        shop.athena.run(f"INSERT INTO orders VALUES ({first}, 'a'), ({first + 1}, NULL)")
    return shop


def named(lake):
    return {"tableBucketARN": lake.bucket_arn, "namespace": "shop", "name": "orders"}


def test_the_schema_has_a_history_and_the_rows_a_preview(console, orders):
    orders.athena.run("ALTER TABLE orders ADD COLUMNS (place struct<city: string>)")
    orders.athena.run("ALTER TABLE orders CHANGE COLUMN id number bigint")
    console.open_table(orders, "orders")
    expect(console.rows("Columns")).to_contain_text(["number", "note", "place", "city"])
    expect(console.fact("Rows")).to_have_text("4")
    for change in "Renamed id to number", "number: int → long", "Added place.city (string)":
        expect(console.card("Schema history")).to_contain_text(change)
    console.follow("Preview")
    expect(console.rows("Results")).to_have_count(4)


def test_snapshots_are_tagged_queried_and_rolled_back_to(console, orders):
    first, second = (snapshot.snapshot_id for snapshot in orders.table("orders").snapshots())
    console.open_table(orders, "orders", "snapshots")
    rows = console.rows("Snapshots")
    expect(rows).to_contain_text([str(second), str(first)])
    console.press("Add a tag or branch", rows.first)
    console.submit("Add", {"Name": "audited"})
    expect(rows.first).to_contain_text("audited")

    console.press("Roll back to here", rows.last)
    orders.athena.run("INSERT INTO orders VALUES (5, 'unseen')")
    console.submit("Roll back")
    expect(console.alert).to_contain_text("main")
    assert len(orders.scan("orders")) == 5
    console.submit("Cancel")
    expect(rows).to_have_count(3)
    console.press("Roll back to here", rows.last)
    console.submit("Roll back")
    expect(rows.last).to_contain_text("main")
    assert {name: ref.snapshot_id for name, ref in orders.table("orders").refs().items()} == {
        "main": first,
        "audited": second,
    }

    console.press("audited")
    console.submit("Remove")
    expect(rows.nth(1)).not_to_contain_text("audited")
    rows.nth(1).get_by_role("link").click()
    console.press("Run")
    console.shows("4 rows")


def test_properties_and_the_policy_are_edited(console, orders, s3tables):
    console.open_table(orders, "orders", "properties")
    console.press("Add")
    console.submit("Save", {"Key": "owner", "Value": "sales"})
    row = console.rows("Properties").filter(has_text="sales")
    console.press("Remove", row)
    assert orders.table("orders").properties["owner"] == "sales"
    console.submit("Remove")
    expect(row).to_have_count(0)

    console.follow("Policy")
    console.press("Edit")
    console.submit("Save", {"JSON": "{"})
    expect(console.alert).to_be_visible()
    wanted = policy(
        allow("s3tables:GetTable", s3tables.get_table(**named(orders))["tableARN"], Principal={"AWS": ROOT.arn})
    )
    console.submit("Save", {"JSON": wanted})
    console.press("Delete", console.main)
    assert json.loads(s3tables.get_table_policy(**named(orders))["resourcePolicy"]) == json.loads(wanted)
    console.submit("Delete")
    console.shows("This table has no policy")
    with refused("NotFoundException"):
        s3tables.get_table_policy(**named(orders))


def test_health_changes_with_maintenance(console, orders, s3, s3tables):
    orders.athena.run("DELETE FROM orders WHERE id = 1")
    s3.put_object(Bucket=orders.table("orders").location().split("/")[2], Key="data/stray", Body=bytes(2048))
    console.open_table(orders, "orders", "health")
    expect(console.card("Deleted rows")).to_contain_text("Deleted1 row25%")
    expect(console.card("Bytes by use")).to_contain_text("Unreferenced2 KiB · 1 file")
    expect(console.card("File sizes").locator(".recharts-rectangle")).to_have_count(1)
    expect(console.fact("Data files")).to_have_text("2")

    console.follow("Maintenance")
    console.press("Edit", console.card("Compaction"))
    console.submit("Save", {"Target file size (MB)": "128"})
    expect(console.fact("Target file size (MB)")).to_have_text("128")
    assert "'targetFileSizeMB': 128" in str(s3tables.get_table_maintenance_configuration(**named(orders)))
    console.press("Run now")
    console.shows("Maintenance has finished.")
    expect(console.rows("Runs").filter(has_text="Compaction").get_by_role("cell").nth(3)).to_contain_text("1 file")
    console.follow("Health")
    expect(console.card("Deleted rows")).to_contain_text("Present3 rows100%")
    expect(console.fact("Data files")).to_have_text("1")


def test_tables_without_a_schema_or_at_all_say_so(console, shop, s3tables):
    s3tables.create_table(**named(shop), format="ICEBERG")
    console.open_table(shop, "orders")
    console.shows("This table has no schema yet")
    console.open_table(shop, "absent")
    expect(console.alert).to_contain_text("absent")
