"""Stale appends, with firn.commit.rebase-appends and after maintenance."""

from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyiceberg.exceptions import BadRequestError, CommitFailedException
from pyiceberg.types import StringType

from support.table_commands import Commands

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


@pytest.fixture
def compact(server, lake):
    commands = Commands(server, lake)
    return lambda: commands.run("maintain", commands.name("t"))


@pytest.fixture(params=[{}, MERGING, {"format-version": "1"}], ids=["plain", "merging", "v1"])
def writer(request, catalog):
    """A table without the property, with two files to compact."""
    table = catalog.create_table("shop.t", SCHEMA, properties=NO_RETRIES | request.param)
    append(table, 1)
    append(table, 2)
    return table


def operations(table):
    return [snapshot.summary.operation.value for snapshot in table.refresh().snapshots()]


def test_a_writer_never_notices_compaction(writer, compact):
    for number in (3, 4):
        compact()
        append(writer, number)
    append(writer, 5)
    assert operations(writer)[2:] == ["replace", "append", "replace", "append", "append"]
    assert ids(writer) == [1, 2, 3, 4, 5]
    assert len(list(writer.scan().plan_files())) == 3


def test_nor_does_a_transaction_with_several_appends_and_other_changes(writer, compact):
    with writer.transaction() as change:
        append(change, 3)
        change.set_properties(offset="9")
        change.update_schema().add_column("city", StringType()).commit()
        change.append(pa.table({"id": [4], "city": ["Oslo"]}))
        compact()
    assert operations(writer)[2:] == ["replace", "append", "append"]
    assert writer.properties["offset"] == "9"
    assert writer.scan().to_arrow().sort_by("id")["city"].to_pylist() == [None, None, None, "Oslo"]


def test_nor_does_one_that_upgrades_the_table_and_adds_a_file_with_a_name_mapping(writer, compact):
    path = f"{writer.location()}/data/added.parquet"
    with writer.io.new_output(path).create() as output:
        pq.write_table(pa.table({"id": [3]}), output)
    with writer.transaction() as change:
        change.upgrade_table_version(2)
        change.add_files([path])
        compact()
    assert operations(writer)[2:] == ["replace", "append"]
    assert writer.name_mapping() is not None
    assert ids(writer) == [1, 2, 3]


def test_nor_does_a_writer_of_another_branch(catalog, compact):
    table = catalog.create_table("shop.t", SCHEMA, properties=NO_RETRIES)
    append(table, 1)
    append(table, 2)
    table.manage_snapshots().create_branch(table.current_snapshot().snapshot_id, "side").commit()
    compact()
    table.append(pa.table({"id": [3]}), branch="side")
    assert operations(table)[2:] == ["replace", "append"]
    assert sorted(table.scan().use_ref("side").to_arrow()["id"].to_pylist()) == [1, 2, 3]
    assert ids(table) == [1, 2]


def test_a_copy_on_write_delete_that_compaction_overtook_is_a_conflict(writer, compact):
    compact()
    with pytest.raises(CommitFailedException):
        writer.delete("id = 1")
    assert ids(writer) == [1, 2]


def test_a_file_that_was_added_and_compacted_meanwhile_is_not_added_again(catalog, compact):
    table = catalog.create_table("shop.t", SCHEMA, properties=REBASING)
    append(table, 1)
    path = f"{table.location()}/data/added.parquet"
    with table.io.new_output(path).create() as output:
        pq.write_table(pa.table({"id": [2]}), output)
    stale = catalog.load_table("shop.t")
    table.add_files([path])
    compact()
    with pytest.raises(CommitFailedException, match="cannot be rebased"):
        stale.add_files([path])
    assert ids(table) == [1, 2]
