import itertools
import json

import pytest
import requests

from support.checks import eventually
from support.rest import (
    SCHEMA,
    TABLES,
    append,
    download,
    identifier,
    ok,
    race,
    snapshot_ids,
)


def commit_history(rest, count):
    """Maps the location of each version to the metadata that was returned for it."""
    replies = [rest.create(), *(ok(rest.commit(*append(number))) for number in range(1, count))]
    return {reply["metadata-location"]: reply["metadata"] for reply in replies}


@pytest.mark.parametrize("crash", [False, True])
def test_every_logged_file_is_readable_at_once(own_server, own_rest, crash):
    s3 = own_server.client("s3")
    history = commit_history(own_rest, 40)
    if crash:
        own_server.kill()
        own_server.start()
    assert {location: download(s3, location) for location in reversed(history)} == history
    assert [entry["metadata-file"] for entry in own_rest.load()["metadata"]["metadata-log"]] == list(history)[:-1]


def test_commits_acknowledged_up_to_a_crash_survive(own_server, own_rest):
    acknowledged = {name: [] for name in "abc"}
    for name in acknowledged:
        own_rest.create(name)

    def write_or_kill(number):
        if number == len(acknowledged):
            eventually(lambda: all(len(ids) > 20 for ids in acknowledged.values()))
            return own_server.kill()
        name = list(acknowledged)[number]
        for snapshot in itertools.count(1):
            try:
                ok(own_rest.commit(*append(snapshot), name=name))
            except requests.RequestException:
                return None
            acknowledged[name].append(snapshot)

    race(write_or_kill, len(acknowledged) + 1)
    own_server.start()
    for name, ids in acknowledged.items():
        assert snapshot_ids(own_rest.load(name)["metadata"]) in (ids, [*ids, len(ids) + 1])


@pytest.mark.embedded
def test_a_drained_server_leaves_plain_files_and_each_tables_name(own_server, own_rest):
    history = commit_history(own_rest, 30)
    ok(own_rest.post("tables/rename", {"source": identifier("orders"), "destination": identifier("sales")}), 204)
    assert own_server.stop() == 0
    objects = own_server.data / "objects"
    for location, metadata in history.items():
        assert json.loads((objects / location.removeprefix("s3://")).read_text()) == metadata
    (pointer,) = (json.loads(file.read_text()) for file in objects.glob("_tables/*.json"))
    assert (pointer["namespace"], pointer["name"], pointer["metadata-location"]) == ("shop", "sales", list(history)[-1])


def test_the_deepest_schema_that_is_accepted_loads_after_a_restart(own_server, own_rest):
    for depth in range(260, 0, -1):
        schema = SCHEMA | {"x-deep": json.loads("[" * depth + "]" * depth)}
        if (created := own_rest.post(TABLES, {"name": "orders", "schema": schema})).ok:
            break
    own_server.stop()
    own_server.start()
    assert own_rest.load() == ok(created)
