from playwright.sync_api import expect

from support.athena import ENDLESS


def test_tables_and_columns_are_completed(console, shop):
    shop.athena.run("CREATE TABLE orders (id int, `order` string, total_price double)")
    console.open_sql(shop)
    keyboard, offered = console.page.keyboard, console.page.locator(".cm-tooltip-autocomplete [aria-selected]")
    console.editor.click()
    for typed, offer in (
        ("SELECT * FROM orde", "orders"),
        (" o WHERE o.tot", "total_price"),
        (" > 0 AND o.ord", "order"),
    ):
        keyboard.type(typed)
        expect(offered).to_contain_text(offer)
        offered.click()
    expect(console.editor).to_have_text('SELECT * FROM orders o WHERE o.total_price > 0 AND o."order"')


def test_an_error_is_marked_in_the_statement_that_ran(console, shop):
    console.open_sql(shop)
    console.run("SELECT 'a;b';\n-- Not this; one\nSELECT 1,\n  '😀😀', missing, 2")
    expect(console.alert).to_contain_text("COLUMN_NOT_FOUND")
    expect(console.page.locator(".cm-lintRange-error")).to_have_text("missing")
    console.page.keyboard.press("Control+Home")
    console.press("Run")
    expect(console.rows("Results")).to_have_text(["1a;b"])
    expect(console.page.locator(".cm-lintRange-error")).to_have_count(0)


def test_a_query_is_cancelled_and_found_in_the_history(console, shop):
    console.open_sql(shop)
    console.run(f"CREATE TABLE t AS SELECT '{shop.name}' AS name")
    console.shows("Changed 1 row.")
    console.run(ENDLESS)
    console.press("Cancel")
    console.shows("Cancelled")
    console.run(f"SELECT name FROM t WHERE name = '{shop.name}'")
    console.shows("1 row")
    console.type_sql("SELECT 'my draft'")
    console.follow("History")
    expect(console.rows("History").nth(1)).to_contain_text("Cancelled")
    console.rows("History").first.get_by_role("link").click()
    expect(console.rows("Results")).to_have_text([f"1{shop.name}"])
    expect(console.editor).to_contain_text("SELECT 'my draft';SELECT name FROM t")


def test_a_link_fills_the_editor_and_runs_nothing(console, shop):
    shop.athena.run("CREATE TABLE t (id int)")
    console.open(f"sql?catalog=s3tablescatalog/{shop.name}&database=shop&sql=DROP TABLE t")
    expect(console.editor).to_have_text("DROP TABLE t")
    console.shows("Results appear here")
    assert shop.scan("t") == []


def test_a_large_result_is_whole_but_drawn_in_part(console, shop):
    console.open_sql(shop)
    console.run("SELECT a * 1000 + b AS n FROM UNNEST(sequence(0, 99)) s(a), UNNEST(sequence(1, 1000)) t(b) ORDER BY 1")
    console.shows("Succeeded100,000 rows")
    console.page.get_by_role("group", name="Results").press("End")
    expect(console.rows("Results").last).to_have_text("100000100000")
    assert console.rows("Results").count() < 60
    with console.page.expect_download() as download:
        console.press("Download CSV")
    assert download.value.path().read_text("utf-8-sig").split() == ['"n"', *map(str, range(1, 100_001))]


def test_a_result_is_drawn_as_a_chart(console, shop):
    console.open_sql(shop)
    console.run("SELECT * FROM (VALUES ('tea', 3), ('rice', 5)) t(item, sold)")
    console.press("Chart")
    console.page.reload()
    expect(console.page.get_by_role("figure", name="sold").locator(".recharts-rectangle")).to_have_count(2)


def test_the_csv_file_holds_no_formula(console, shop):
    console.open_sql(shop)
    texts = "'=1+1', ' @a', '-2', '＋1', 'a\"b,' || chr(10), '', NULL"
    console.run(f'SELECT text AS "=name", -1 AS n FROM UNNEST(ARRAY[{texts}]) t(text)')
    with console.page.expect_download() as download:
        console.press("Download CSV")
    fields = ['"\'=1+1"', '"\' @a"', '"\'-2"', '"\'＋1"', '"a""b,\n"', '""', ""]
    lines = ['\ufeff"\'=name","n"', *(f"{field},-1" for field in fields), ""]
    assert download.value.path().read_bytes().decode() == "\r\n".join(lines)
