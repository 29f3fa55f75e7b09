"""PyIceberg agrees on what is left after Firn deletes, overwrites and rewrites."""

import pytest
from pyiceberg.manifest import DataFileContent, FileFormat

from support.rest import ok
from support.writing import Workshop, columns_of, live_files, parquet_of, rows_of, spec_of

PATH_COLUMN = 2147483546


@pytest.fixture
def shop(server, lake):
    return Workshop(server, lake)


def fill(shop, version, **properties):
    """Ids 0 to 19, in two files in each of two partitions, in row groups of two rows."""
    properties["write.parquet.row-group-limit"] = "2"
    shop.create(columns_of(id="long", side="string"), version, properties, partition_spec=spec_of((2, "identity")))
    for first in (0, 10):
        table = shop.append([{"id": n, "side": "odd" if n % 2 else "even"} for n in range(first, first + 10)])
    return table


def missing(table, **scan):
    ids = [row["id"] for row in rows_of(table, **scan)]
    assert len(ids) == len(set(ids))
    return set(range(20)) - set(ids)


def delete_files(table):
    return [file for file in live_files(table) if file.content != DataFileContent.DATA]


@pytest.mark.parametrize("version", [2, 3])
def test_successive_deletes_add_up(shop, version):
    fill(shop, version)
    assert missing(shop.edit("delete", "id", 8, 13)) == {8, 13}
    assert missing(shop.edit("delete", "id", 0)) == {0, 8, 13}
    table = shop.edit("delete", "id", 6, 8)
    assert missing(table) == {0, 6, 8, 13}
    assert table.current_snapshot().summary.operation.value == "delete"

    found = sorted((file.file_format, file.partition[0], file.record_count) for file in delete_files(table))
    if version == 2:
        assert found == [(FileFormat.PARQUET, "even", 1)] * 3 + [(FileFormat.PARQUET, "odd", 1)]
    else:
        assert found == [(FileFormat.PUFFIN, "even", 3), (FileFormat.PUFFIN, "odd", 1)]


def test_a_delete_file_for_a_partition_is_sorted_and_has_whole_path_bounds(shop):
    fill(shop, 2, **{"write.delete.granularity": "partition"})
    table = shop.edit("delete", "id", 18, 8, 2, 12)
    assert missing(table) == {2, 8, 12, 18}

    [file] = delete_files(table)
    paths = sorted(data.file_path for data in live_files(table) if data != file and data.partition[0] == "even")
    rows = parquet_of(table, file).read().to_pylist()
    assert rows == [{"file_path": path, "pos": position} for path in paths for position in (1, 4)]
    assert [file.lower_bounds[PATH_COLUMN].decode(), file.upper_bounds[PATH_COLUMN].decode()] == paths


@pytest.mark.parametrize("version", [2, 3])
def test_deletes_are_written_under_the_spec_of_their_data_file(shop, version):
    fill(shop, version)
    ok(shop.rest.commit({"action": "add-spec", "spec": {"fields": []}}, {"action": "set-default-spec", "spec-id": -1}))
    table = shop.edit("delete", "id", 3)
    assert missing(table) == {3}
    assert [(file.spec_id, file.partition[0]) for file in delete_files(table)] == [(0, "odd")]


@pytest.mark.parametrize(("granularity", "deletes_left_in_parquet"), [("file", 1), ("partition", 2)])
def test_a_vector_absorbs_the_position_deletes_of_version_2(shop, granularity, deletes_left_in_parquet):
    fill(shop, 2, **{"write.delete.granularity": granularity})
    shop.edit("delete", "id", 2, 12)
    ok(shop.rest.commit({"action": "upgrade-format-version", "format-version": 3}))
    table = shop.edit("delete", "id", 4)

    assert missing(table) == {2, 4, 12}
    found = sorted((file.file_format, file.record_count) for file in delete_files(table))
    assert found == [(FileFormat.PARQUET, deletes_left_in_parquet), (FileFormat.PUFFIN, 2)]


def test_version_1_has_no_delete_files(shop):
    fill(shop, 1)
    assert "format version 1" in shop.refusal("delete", "id", 1)
    assert missing(shop.load()) == set()


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_overwrite_replaces_only_the_files_with_a_match(shop, version):
    before = {file.file_path for file in live_files(fill(shop, version))}
    shop.edit("tag", "full")
    table = shop.edit("overwrite", "id", 3, 5)

    assert missing(table) == {3, 5}
    assert len(before - {file.file_path for file in live_files(table)}) == 1
    assert missing(table, snapshot_id=table.snapshot_by_name("full").snapshot_id) == set()
    assert missing(shop.edit("overwrite", "side", "even")) == {3, 5, *range(0, 20, 2)}


@pytest.mark.parametrize("version", [2, 3])
def test_an_overwrite_does_not_bring_deleted_rows_back(shop, version):
    fill(shop, version)
    shop.edit("delete", "id", 1, 2)
    assert missing(shop.edit("overwrite", "id", 3)) == {1, 2, 3}


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_rewrite_leaves_one_file_in_each_partition_and_no_deletes(shop, version):
    fill(shop, version)
    shop.edit("delete" if version > 1 else "overwrite", "id", 4, 15)
    table = shop.edit("rewrite")

    assert missing(table) == {4, 15}
    assert table.current_snapshot().summary.operation.value == "replace"
    assert sorted((file.partition[0], file.record_count) for file in live_files(table)) == [("even", 9), ("odd", 9)]


def test_rewrites_keep_row_ids_and_sequence_numbers(shop):
    shop.create(columns_of(id="long"), 3)
    shop.append({"id": [0, 1, 2]})
    shop.append({"id": [3, 4]})
    shop.edit("delete", "id", 1)
    shop.edit("rewrite")
    table = shop.edit("overwrite", "id", 3)

    stored = parquet_of(table, *live_files(table)).read().sort_by("id").to_pydict()
    assert stored == {"id": [0, 2, 4], "_row_id": [0, 2, 4], "_last_updated_sequence_number": [1, 1, 2]}
