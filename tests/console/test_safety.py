"""A user with few rights, and text that looks like markup."""

from playwright.sync_api import expect

from support.access import allow, make_user

MARKUP = "<img src=x onerror=alert(1)><b>&amp;"


def test_a_reader_sees_everything_and_changes_nothing(visit, server, shop):
    shop.athena.run("CREATE TABLE t AS SELECT 1 AS id")
    shop.athena.run("INSERT INTO t VALUES 2")
    reader = make_user(server, allow(["s3tables:Get*", "s3tables:List*", "athena:*"]))
    console, before = visit(server).sign_in(reader.keys), shop.table("t").metadata_location

    def is_denied(action):
        expect(console.alert).to_contain_text(f"{reader.arn} is not authorized to perform: s3tables:{action}")

    console.open_table(shop, "t", "preview")
    expect(console.rows("Results")).to_have_count(2)
    console.follow("Health")
    expect(console.fact("Data files")).to_have_text("2")
    console.follow("Snapshots")
    console.press("Roll back to here", console.rows("Snapshots").last)
    console.submit("Roll back")
    is_denied("UpdateTableMetadataLocation")
    console.submit("Cancel")
    console.press("Drop table")
    console.confirm("Drop", "t")
    is_denied("DeleteTable")
    console.submit("Cancel")
    console.drop_file("new.csv", b"id\n1\n")
    console.submit("Load")
    is_denied("CreateTable")
    console.open_table(shop, "t", "maintenance")
    console.press("Run now")
    is_denied("UpdateTableMetadataLocation")
    console.open_sql(shop)
    console.run("DELETE FROM t")
    expect(console.alert).to_contain_text("PERMISSION_DENIED")
    assert (shop.table("t").metadata_location, len(shop.catalog.list_tables("shop"))) == (before, 1)


def test_a_user_without_rights_is_told_which_is_missing(visit, server):
    console = visit(server).sign_in(make_user(server).keys)
    console.page.goto(f"{server.url}/console/")
    expect(console.alert).to_contain_text("s3tables:ListTableBuckets")


def test_names_values_and_errors_stay_text(console, shop):
    shop.athena.run(f"CREATE TABLE t (`{MARKUP}` string COMMENT '{MARKUP}', n int)")
    shop.athena.run(f"INSERT INTO t VALUES ('{MARKUP}', 1)")
    table = shop.table("t")
    table.transaction().set_properties({MARKUP: MARKUP}).commit_transaction()
    table.manage_snapshots().create_tag(table.current_snapshot().snapshot_id, MARKUP).commit()

    def is_text(where):
        expect(where).to_contain_text(MARKUP)
        assert console.page.locator("img[src=x], b").count() == 0

    for tab in "", "preview", "snapshots", "properties":
        console.open_table(shop, "t", tab)
        is_text(console.main)
    console.drop_file(f"{MARKUP}.csv", b"PK\x03\x04")
    console.submit("Load", {"Table name": "new"})
    is_text(console.alert)
    console.open_sql(shop)
    console.run(f"SELECT CAST('{MARKUP}' AS int)")
    is_text(console.alert)
    console.run("SELECT * FROM t")
    console.press("Chart")
    console.page.locator(".recharts-rectangle").hover()
    is_text(console.page.get_by_role("figure"))
    console.follow("History")
    is_text(console.main)
