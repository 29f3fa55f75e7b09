import json

import pytest

from support.rest import (
    COLUMNS,
    EXISTS,
    ORDERS,
    TABLES,
    add_snapshot,
    append,
    bare_metadata,
    column,
    error_of,
    main_is,
    ok,
    parse_metadata,
    race,
    set_properties,
    snapshot_ids,
    struct,
    update,
    upload,
)
from support.server import REPOSITORY

PUBLIC = REPOSITORY.parent / "shared/tables"
INDEX = PUBLIC / "index.json"
ABSENT = pytest.param(None, marks=pytest.mark.skip(reason="the public tables are not in ../shared/tables"))
PUBLIC_TABLES = (
    [pytest.param(one, id=one["name"]) for one in json.loads(INDEX.read_text())] if INDEX.exists() else [ABSENT]
)


def assert_kept(old, new, path=""):
    """Everything in `old` is in `new`, which may have more members and longer lists."""
    if isinstance(old, dict):
        for name, value in old.items():
            if value not in (None, [], {}):
                assert name in new, f"{path}/{name}"
                assert_kept(value, new[name], f"{path}/{name}")
    elif isinstance(old, list):
        assert len(new) >= len(old), path
        for one, other in zip(old, new, strict=False):
            assert_kept(one, other, path)
    else:
        assert old == new, path


def assert_a_commit_loses_nothing(rest, location, metadata):
    ok(rest.register(location))
    after = ok(rest.commit(set_properties(touched="yes")))["metadata"]
    assert_kept(metadata | {"last-updated-ms": None}, after)


@pytest.mark.parametrize("table", PUBLIC_TABLES)
def test_another_engines_table_takes_a_commit_and_loses_nothing(rest, s3, bucket, table):
    metadata = parse_metadata((PUBLIC / table["name"] / table["current_metadata"]).read_bytes())
    metadata["location"] = f"s3://{bucket}/table"
    assert_a_commit_loses_nothing(rest, upload(s3, metadata), metadata)


def test_unknown_members_survive_at_every_level(rest, s3, bucket):
    def marked(value, name=""):
        if isinstance(value, list):
            return [marked(item) for item in value]
        if not isinstance(value, dict) or name == "summary":
            return value
        members = {key: marked(member, key) for key, member in value.items()}
        return members if name == "refs" else members | {"x-future": [2**63 - 1, 0.1, {"é": True}]}

    source = {"source-id": 1, "transform": "identity"}
    metadata = marked(
        bare_metadata(
            f"s3://{bucket}/table",
            last_sequence_number=1,
            schemas=[struct(COLUMNS[0], column(2, "nested", struct()), **{"schema-id": 0})],
            partition_specs=[{"spec-id": 0, "fields": [source | {"name": "id", "field-id": 1000}]}],
            last_partition_id=1000,
            sort_orders=[{"order-id": 1, "fields": [source | {"direction": "asc", "null-order": "nulls-last"}]}],
            snapshots=[add_snapshot(1)["snapshot"]],
            refs={"main": {"snapshot-id": 1, "type": "branch"}},
            snapshot_log=[{"snapshot-id": 1, "timestamp-ms": 1}],
            metadata_log=[{"metadata-file": "s3://unused/0.metadata.json", "timestamp-ms": 1}],
            partition_statistics=[{"snapshot-id": 1, "statistics-path": "s3://unused/s", "file-size-in-bytes": 1}],
        )
    )
    assert_a_commit_loses_nothing(rest, upload(s3, metadata), metadata)


@pytest.mark.parametrize("members", [{}, {"current_snapshot_id": None}, {"current_snapshot_id": -1}])
def test_each_spelling_of_no_snapshot_is_understood(rest, s3, bucket, members):
    ok(rest.register(upload(s3, bare_metadata(f"s3://{bucket}/table", **members))))
    ok(rest.commit(*append(1), requires=[main_is(None)]))


def test_a_format_1_table_without_a_uuid_has_one_after_an_upgrade(rest, s3, bucket):
    metadata = bare_metadata(f"s3://{bucket}/table", format_version=1)
    del metadata["table-uuid"]
    ok(rest.register(upload(s3, metadata)))
    assert "table-uuid" in ok(rest.commit(update("upgrade-format-version", format_version=2)))["metadata"]


@pytest.mark.parametrize("how", ["drop", "purge", "unregister"])
def test_a_warehouse_has_one_owner_at_a_time(rest, orders, how):
    last = ok(rest.commit(*append(1)))
    assert error_of(rest.register(last["metadata-location"], "twin")) == EXISTS
    if how == "unregister":
        assert ok(rest.post(f"{ORDERS}/unregister")) == last
    else:
        ok(rest.delete(ORDERS, purgeRequested=how == "purge"), 204)
    statuses = race(lambda number: rest.register(last["metadata-location"], f"heir{number}").status_code)
    assert sorted(statuses) == [200] + [409] * 7
    assert snapshot_ids(ok(rest.commit(*append(2), name=f"heir{statuses.index(200)}"))["metadata"]) == [1, 2]


def test_whoever_loses_a_race_to_register_hears_of_a_conflict(rest, s3, bucket, orders):
    """Not of a missing table: the one that they would have replaced is none that they named."""
    location, name = orders["metadata-location"], "orders"
    for turn in range(20):
        ok(rest.delete(f"{TABLES}/{name}"), 204)
        names = [f"heir{turn}_{number}" for number in range(8)]
        statuses = race(lambda number, names=names: rest.register(location, names[number]).status_code)
        assert sorted(statuses) == [200] + [409] * 7
        name = names[statuses.index(200)]
    files = [upload(s3, bare_metadata(f"s3://{bucket}/t{number}")) for number in range(8)]
    for _ in range(5):
        statuses = race(lambda number: rest.register(files[number], name, overwrite=True).status_code)
        assert 200 in statuses
        assert set(statuses) <= {200, 409}


@pytest.mark.parametrize("folder", ["a", "a/b", "a/b/c"])
def test_locations_in_an_ordinary_bucket_may_not_overlap(rest, s3, bucket, folder):
    ok(rest.register(upload(s3, bare_metadata(f"s3://{bucket}/a/b"))))
    ok(rest.register(upload(s3, bare_metadata(f"s3://{bucket}/a/b2")), "beside"))
    assert error_of(rest.register(upload(s3, bare_metadata(f"s3://{bucket}/{folder}")), "other")) == EXISTS


def test_overwriting_moves_a_name_to_an_old_file_or_another_table(rest, s3, bucket, orders):
    ok(rest.commit(*append(1)))
    for location in (orders["metadata-location"], upload(s3, bare_metadata(f"s3://{bucket}/table"))):
        assert error_of(rest.register(location)) == EXISTS
        ok(rest.register(location, overwrite=True))
        assert rest.load()["metadata-location"] == location
