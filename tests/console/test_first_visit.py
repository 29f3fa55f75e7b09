import re
import sys

from playwright.sync_api import expect

from support.access import ROOT
from support.ingest import Lake
from support.server import Server


def test_the_printed_link_signs_in_once_and_shows_how_to_begin(visit, own_server):
    link = re.search(r"Console: (\S+)", own_server.banner)[1]
    console = visit(own_server, permissions=["clipboard-read", "clipboard-write"])
    console.page.goto(link)
    console.shows("Welcome to Firn")
    assert "link" not in console.page.url
    assert console.page.evaluate("document.cookie") == ""

    own_server.client("s3tables", "us-east-1").create_table_bucket(name="lake")
    for client, shell, output in (
        ("AWS CLI", "bash", '"lake"'),
        ("boto3", sys.executable, "'lake'"),
        ("PyIceberg", sys.executable, "[]"),
    ):
        console.press(client)
        console.page.get_by_role("button", name=re.compile("^Cop")).click()
        copied = console.page.evaluate("navigator.clipboard.readText()")
        assert output in own_server.run(shell, "-c", re.sub(r"\bSECRET_ACCESS_KEY", ROOT.keys[1], copied)).stdout

    late = visit(own_server)
    late.page.goto(link)
    late.shows("That link has been used")


def test_signing_in_keeps_the_address_and_signing_out_ends_it(visit, server, shop):
    console = visit(server)
    console.open(f"buckets/{shop.name}")
    console.page.get_by_label("Access key ID").fill(ROOT.keys[0])
    for secret, result in ("wrong", "not an active access key"), (f" {ROOT.keys[1]} ", "No tables yet"):
        console.page.get_by_label("Secret access key").fill(secret)
        console.page.keyboard.press("Enter")
        console.shows(result)
    console.press("Sign out")
    console.shows("Sign in to Firn")
    console.page.reload()
    console.shows("Sign in to Firn")


def test_a_session_that_ends_leads_back_to_the_form(visit, server):
    console = visit(server).sign_in()
    console.open("sql")
    console.editor.wait_for()
    console.context.clear_cookies()
    console.page.get_by_role("link", name="Ingestion").dispatch_event("click")
    console.shows("Your session has ended")


def test_a_server_that_is_away_is_reported_and_tried_again(visit, tmp_path):
    with Server(tmp_path) as server:
        console, lake = visit(server).sign_in(), Lake(server)
        console.open(f"buckets/{lake.name}")
        console.shows("No tables yet")
        server.kill()
        console.follow("Namespaces")
        expect(console.alert).to_contain_text("The server cannot be reached")
        server.start()
        console.press("Try again")
        expect(console.rows("Namespaces")).to_contain_text(["shop"])


def test_language_and_colors_follow_the_browser(visit, server, shop):
    console = visit(server, locale="ja-JP", color_scheme="dark").sign_in()
    console.open(f"buckets/{shop.name}")
    console.shows("テーブルはまだありません")
    expect(console.page.locator("html")).to_have_css("background-color", "rgb(14, 19, 27)")
    console.page.get_by_label("言語").select_option("en")
    console.page.emulate_media(color_scheme="light")
    console.page.reload()
    console.shows("No tables yet")
    expect(console.page.locator("html")).to_have_css("background-color", "rgb(246, 248, 251)")
