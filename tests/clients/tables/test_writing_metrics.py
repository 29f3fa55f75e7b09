"""The statistics of Firn's files never hide a row, and let PyIceberg skip the files that it can."""

import struct

import pytest
from pyiceberg.expressions import EqualTo, GreaterThan, IsNaN, IsNull, LessThan, NotNull

from support.writing import Workshop, columns_of, live_files, order_of, rows_of

NAN = float("nan")


@pytest.fixture
def shop(server, lake):
    return Workshop(server, lake)


def test_filters_skip_exactly_the_files_without_a_match(shop):
    shop.create(columns_of(id="int", name="string", score="double"))
    # Two scores beside the NaN: PyArrow takes a row group whose bounds are equal to hold only that value.
    shop.append({"id": [0, 1, 2], "name": ["a", "a" * 20, "a" * 19 + "z"], "score": [0.5, NAN, 1.0]})
    shop.append({"id": [3, 4], "name": [None, None], "score": [2.0, None]})
    table = shop.append({"id": [5], "name": ["b"], "score": [-3.0]})

    for row_filter, ids in [
        (EqualTo("name", "a" * 19 + "z"), [2]),
        (IsNull("name"), [3, 4]),
        (IsNaN("score"), [1]),
        (IsNull("score"), [4]),
        (LessThan("score", 0.0), [5]),
        (GreaterThan("id", 4), [5]),
    ]:
        assert len(table.scan(row_filter).plan_files()) == 1
        assert [row["id"] for row in rows_of(table, row_filter=row_filter)] == ids
    assert len(table.scan(NotNull("name")).plan_files()) == 2


@pytest.mark.parametrize(("kind", "form"), [("float", "<f"), ("double", "<d")])
def test_nan_is_counted_apart_and_zeros_keep_their_signs(shop, kind, form):
    values = {"nans": [NAN, NAN, None], "plus": [0.0, NAN, 0.0], "minus": [-0.0, None, -0.0], "both": [0.0, -0.0, 0.0]}
    shop.create(columns_of(**dict.fromkeys(values, kind)))
    [file] = live_files(shop.append(values))

    plus, minus = struct.pack(form, 0.0), struct.pack(form, -0.0)
    assert dict(file.nan_value_counts) == {1: 2, 2: 1, 3: 0, 4: 0}
    assert dict(file.lower_bounds) == {2: plus, 3: minus, 4: minus}
    assert dict(file.upper_bounds) == {2: plus, 3: minus, 4: plus}


def test_bounds_span_all_row_groups_or_are_left_out(shop):
    values = {"gaps": [None, "m", "", None, "z"], "huge": ["b", "z" * 5000, "a", "c", "d"]}
    shop.create(columns_of(gaps="string", huge="string"), properties={"write.parquet.row-group-limit": "1"})
    [file] = live_files(shop.append(values))
    assert len(file.split_offsets) == 5
    assert (dict(file.lower_bounds), dict(file.upper_bounds)) == ({1: b""}, {1: b"z"})


def test_metrics_modes_are_honoured(shop):
    names = ["usual", "hidden", "short", "whole", "sorted"]
    modes = {"default": "counts", "column.hidden": "none", "column.short": "truncate(2)", "column.whole": "full"}
    shop.create(
        columns_of(**dict.fromkeys(names, "string")),
        properties={f"write.metadata.metrics.{name}": mode for name, mode in modes.items()},
        write_order=order_of((5, "identity", "asc", "nulls-first")),
    )
    [file] = live_files(shop.append({name: ["é" * 20] for name in names}))

    assert set(file.value_counts) == {1, 3, 4, 5}
    assert {key: bound.decode() for key, bound in file.lower_bounds.items()} == {3: "éé", 4: "é" * 20, 5: "é" * 16}
    assert {key: bound.decode() for key, bound in file.upper_bounds.items()} == {
        3: "éê",
        4: "é" * 20,
        5: "é" * 15 + "ê",
    }


def test_a_wide_table_has_metrics_for_its_first_hundred_columns(shop):
    names = [f"c{index}" for index in range(103)]
    shop.create(columns_of(**dict.fromkeys(names, "int")), properties={"write.metadata.metrics.column.c102": "full"})
    [file] = live_files(shop.append({name: [1] for name in names}))
    assert set(file.lower_bounds) == {*range(1, 101), 103}
