from support.proxy import Proxy
from support.rest import Rest, ok, update
from support.table_commands import append_ids, files_added_by


def test_a_sound_table_has_each_file_read_once(firn, server, orders):
    for one in range(3):
        append_ids(orders, one)
    with Proxy(server) as proxy:
        printed = firn.run("check", firn.name("orders"), variables=proxy.variables).stdout
    assert printed == f"Checked 9 files of 3 snapshots in {firn.name('orders')}: no problems.\n"
    assert len(proxy.requests) == len(set(proxy.requests)) == 1 + 9


def test_all_problems_are_listed(firn, server, lake, orders):
    snapshots = [append_ids(orders, *range(start, start + 100)) for start in range(0, 500, 100)]
    gone, short, garbled, retired, _ = (files_added_by(orders, snapshot)[0] for snapshot in snapshots)
    old_list = orders.snapshot_by_id(snapshots[0]).manifest_list
    orders.delete("id >= 300 and id < 400")
    statistics = {
        "snapshot-id": snapshots[0],
        "statistics-path": f"{orders.location()}/metadata/gone.stats",
        "file-size-in-bytes": 9,
    }
    ok(Rest(server, lake).commit(update("set-partition-statistics", partition_statistics=statistics)))

    def on_disk(location):
        """The S3 API would refuse this damage."""
        return server.data / "objects" / location.removeprefix("s3://")

    def rewrite(location, change):
        on_disk(location).write_bytes(change(on_disk(location).read_bytes()))

    on_disk(gone).unlink()
    on_disk(retired).unlink()
    rewrite(short, lambda content: content[:-10])
    rewrite(garbled, lambda content: content[:4] + b"\xff" * 60 + content[64:])
    rewrite(old_list, lambda content: b"")

    problems = firn.check("orders", status=1)["problems"]
    assert {(one["kind"], one["path"], one["in_current_snapshot"]) for one in problems} == {
        ("missing", gone, True),
        ("wrong-size", short, True),
        ("unreadable", short, True),
        ("unreadable", garbled, True),
        ("missing", retired, False),
        ("unreadable", old_list, False),
        ("missing", statistics["statistics-path"], False),
    }
    assert all(one["path"] in one["message"] for one in problems)
    assert firn.run("check", firn.name("orders"), status=1).stdout.endswith(": 7 problems.\n")
