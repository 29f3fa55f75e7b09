"""Stale appends, with and without firn.commit.rebase-appends."""

from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest
from pyiceberg.exceptions import BadRequestError, CommitFailedException

SCHEMA = pa.schema([("id", pa.int64())])
NO_RETRIES = {"commit.retry.num-retries": "0"}
REBASING = NO_RETRIES | {"firn.commit.rebase-appends": "true"}
MERGING = {"commit.manifest-merge.enabled": "true", "commit.manifest.min-count-to-merge": "2"}


def append(table, *ids):
    table.append(pa.table({"id": ids}, SCHEMA))


def ids(table):
    return sorted(table.refresh().scan().to_arrow()["id"].to_pylist())


@pytest.mark.parametrize("extra", [{}, MERGING, {"format-version": "1"}], ids=["plain", "merging", "v1"])
def test_racing_appends_all_land_in_one_line_of_history(catalog, extra):
    table = catalog.create_table("shop.t", SCHEMA, properties=REBASING | extra)
    stale = [catalog.load_table("shop.t") for _ in range(12)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(append, stale, range(12)))
    assert ids(table) == list(range(12))
    snapshots = table.snapshots()
    assert [one.parent_snapshot_id for one in snapshots] == [None] + [one.snapshot_id for one in snapshots[:-1]]
    assert [one.summary["total-records"] for one in snapshots] == [str(count) for count in range(1, 13)]


def test_a_merging_append_does_not_bring_back_what_was_deleted_meanwhile(catalog):
    table = catalog.create_table("shop.t", SCHEMA, properties=REBASING | MERGING)
    append(table, 1)
    append(table, 2)
    stale = catalog.load_table("shop.t")
    table.delete("id = 1")
    append(stale, 3)
    assert ids(table) == [2, 3]


def test_an_append_racing_a_schema_change_keeps_the_new_schema(catalog):
    table = catalog.create_table("shop.t", SCHEMA, properties=REBASING)
    stale = catalog.load_table("shop.t")
    table.update_schema().rename_column("id", "key").commit()
    table.append(pa.table({"key": [1]}))
    append(stale, 2)
    assert sorted(table.refresh().scan().to_arrow()["key"].to_pylist()) == [1, 2]


@pytest.mark.parametrize(
    ("properties", "change"),
    [(NO_RETRIES, lambda table: append(table, 3)), (REBASING, lambda table: table.delete("id = 1"))],
    ids=["append without the property", "delete with it"],
)
def test_other_stale_commits_are_conflicts(catalog, properties, change):
    table = catalog.create_table("shop.t", SCHEMA, properties=properties)
    append(table, 1)
    stale = catalog.load_table("shop.t")
    append(table, 2)
    with pytest.raises(CommitFailedException):
        change(stale)
    assert ids(table) == [1, 2]


def test_the_property_is_true_or_false(catalog):
    with pytest.raises(BadRequestError, match="rebase-appends must be true or false"):
        catalog.create_table("shop.t", SCHEMA, properties={"firn.commit.rebase-appends": "yes"})
