import json

from support.proxy import Proxy
from support.table_commands import append_ids, scan_ids


def test_a_rollback_is_seen_by_other_engines_and_can_be_undone(firn, orders):
    first, second = append_ids(orders, 1), append_ids(orders, 2)
    undo = firn.run("rollback", firn.name("orders"), "--to", first).stdout.split("To undo: firn ")[1]
    assert scan_ids(orders.refresh()) == [1]
    result = json.loads(firn.run(*undo.split(), "--json").stdout)
    assert (result["previous_snapshot_id"], result["snapshot_id"]) == (first, second)
    assert scan_ids(orders.refresh()) == [1, 2]


def test_a_branch_goes_back_in_its_own_history(firn, orders):
    orders.manage_snapshots().create_branch(append_ids(orders, 1), "side").commit()
    append_ids(orders, 2, branch="side")
    moment = orders.snapshot_by_id(append_ids(orders, 3)).timestamp_ms
    append_ids(orders, 4, branch="side")
    append_ids(orders, 5)
    firn.run("rollback", firn.name("orders"), "--branch", "side", "--as-of", moment)
    assert (firn.ids("orders", "--snapshot", "side"), firn.ids("orders")) == ([1, 2], [1, 3, 5])
    firn.run("rollback", firn.name("orders"), "--as-of", moment)
    assert firn.ids("orders") == [1, 3]


def test_what_makes_no_sense_changes_nothing(firn, orders):
    first = append_ids(orders, 1)
    orders.manage_snapshots().create_tag(append_ids(orders, 2), "release").commit()
    before = orders.metadata_location
    for flags in (["--to", 12345], ["--to", first, "--branch", "none"], ["--to", first, "--branch", "release"]):
        firn.run("rollback", firn.name("orders"), *flags, status=1)
    assert "already" in firn.run("rollback", firn.name("orders"), "--to", "release").stdout
    assert orders.refresh().metadata_location == before


def test_a_commit_that_came_meanwhile_is_not_discarded(firn, server, orders):
    first, _ = append_ids(orders, 1), append_ids(orders, 2)

    def append_first(request, forward):
        if request.command == "POST":
            append_ids(orders, 3)
        return forward()

    with Proxy(server, append_first) as proxy:
        done = firn.run("rollback", firn.name("orders"), "--to", first, status=1, variables=proxy.variables)
    assert "nothing was rolled back" in done.stderr
    assert firn.ids("orders") == [1, 2, 3]
