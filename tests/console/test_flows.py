"""Replication and ingestion."""

from playwright.sync_api import expect

from support.dynamodb import FakeTable
from support.ingest import Delivery, Target, listed, server_reading
from support.replication import FAR, Site, replicator


def test_a_rule_is_set_up_and_its_replica_promoted(console, server):
    source, standby = Site(server), Site(server, FAR, namespace=False)
    source.create()
    source.insert(1)
    console.open("replication")
    console.page.get_by_role("searchbox").fill(source.name)
    console.follow(source.name)
    console.press("Set up a rule")
    console.dialog.get_by_label(standby.name).check()
    console.submit("Save")
    expect(console.rows("Tables")).to_contain_text(["Up to date"])
    assert standby.ids() == [1]
    console.follow("shop.orders")
    expect(console.fact("Commits behind")).to_have_text("0")
    expect(console.page.get_by_role("figure", name="Lag").locator(".recharts-dot").first).to_be_visible()

    console.open_table(standby, "orders", "replication", FAR)
    console.press("Promote")
    console.confirm("Promote", "orders")
    console.shows("This table is not replicated")
    standby.insert(2)
    assert standby.ids() == [1, 2]


def test_a_failing_destination_shows_its_cause(console, server):
    source, standby = Site(server), Site(server, FAR)
    for site in source, standby:
        site.create()
    source.replicate(standby, table="orders", role=replicator(server))
    cause = source.failure("orders")
    console.open_table(source, "orders", "replication")
    expect(console.alert).to_have_text(cause)
    expect(console.fact("Commits behind")).to_have_text("1")
    console.press("Delete")
    console.submit("Delete")
    console.shows("This table is not replicated")


def test_integrations_and_streams_show_their_figures_across_a_restart(visit, tmp_path):
    with FakeTable() as items, server_reading(items.url, tmp_path) as server:
        console, target, delivery = visit(server).sign_in(), Target(server), Delivery(server)
        console.open("ingestion")
        console.shows("None in this region")
        for key in "abc":
            items.write(key, 1)
        target.follow(items.arn, IntegrationName="copy")
        delivery.athena.run("CREATE TABLE events (id bigint)")
        delivery.create(listed("events"))
        delivery.put({"id": 1}, {"id": 2}, b"not JSON")
        delivery.rejects(1)
        server.stop()
        server.start()
        cells = console.rows("Firehose streams").get_by_role("cell")
        console.page.reload()
        expect(cells).to_have_text([delivery.name, "Active", delivery.role.name, "shop.events", "0 ms", "2", "1", "0"])
        expect(console.rows("Integrations")).to_contain_text([f"copyActive{target.role.name}shop."])
        assert int(console.rows("Integrations").get_by_role("cell").nth(5).inner_text()) >= 3

        server.iam().delete_role_policy(RoleName=delivery.role.name, PolicyName="own")
        delivery.put({"id": 3})
        expect(console.card("Firehose streams")).to_contain_text("not authorized")
        expect(cells.nth(1)).to_have_text("Needs attention")
        for figure in 4, 7:
            expect(cells.nth(figure)).not_to_have_text(["0 ms", "0"][figure == 7])
