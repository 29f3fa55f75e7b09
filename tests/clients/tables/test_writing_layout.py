"""Rows go to the partitions that PyIceberg would choose, in the table's order, in files of the size asked for."""

import random
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import pairwise
from urllib.parse import quote
from uuid import UUID

import pytest
from pyiceberg.expressions import EqualTo
from pyiceberg.partitioning import _to_partition_representation as internal_form

from support.rest import column, struct
from support.writing import Workshop, columns_of, live_files, order_of, parquet_of, rows_of, spec_of

MOMENTS = [datetime(1970, 1, 1) + timedelta(microseconds=n) for n in (-1, 0, -(10**15), 1_700_000_000_123_456)]
TIME_TRANSFORMS = ["identity", "bucket[7]", "year", "month", "day"]
CUTTING_TRANSFORMS = ["identity", "bucket[1000]", "truncate[3]"]
PARTITIONINGS = {
    "boolean": ([True, False], ["identity"]),
    "int": ([-4, -3, -1, 0, 2**31 - 1], [*CUTTING_TRANSFORMS, "void"]),
    "long": ([-(2**62), -1, 0, 2**63 - 1], CUTTING_TRANSFORMS),
    "double": ([-1.5, 0.0, float("inf")], ["identity"]),
    "decimal(9, 2)": ([Decimal(text) for text in ("-1.28", "-0.01", "0.00", "1.28")], CUTTING_TRANSFORMS),
    "decimal(30, 0)": ([Decimal(-1), Decimal(10**25)], CUTTING_TRANSFORMS),
    "date": ([date(1969, 12, 31), date(1970, 1, 1), date(2024, 2, 29)], TIME_TRANSFORMS),
    "time": ([time(0), time(23, 59, 59, 999999)], ["identity", "bucket[7]"]),
    "timestamp": (MOMENTS, [*TIME_TRANSFORMS, "hour"]),
    "timestamptz": ([moment.replace(tzinfo=UTC) for moment in MOMENTS], [*TIME_TRANSFORMS, "hour"]),
    "string": (["", "ab", "abcd", "東京都港区", "😀😀😀😀"], CUTTING_TRANSFORMS),
    "binary": ([b"", b"\0", b"\0\0", b"\xff\xfe\xfd\xfc"], CUTTING_TRANSFORMS),
    "fixed[2]": ([b"\0\1", b"\xff\xff"], ["identity", "bucket[7]"]),
    "uuid": ([UUID(int=1).bytes, UUID(int=2**127).bytes], ["bucket[1000]"]),
}


@pytest.fixture
def shop(server, lake):
    return Workshop(server, lake)


@pytest.mark.parametrize("kind", PARTITIONINGS)
def test_partition_values_are_those_of_pyiceberg(shop, kind):
    values, transforms = PARTITIONINGS[kind]
    values = [*values, None]
    # A column for each, since one column may have only one transform of time.
    names = [f"c{index}" for index in range(len(transforms))]
    spec = spec_of(*enumerate(transforms, 2))
    shop.create(columns_of(id="int", **dict.fromkeys(names, kind)), partition_spec=spec)
    table = shop.append({"id": range(2 * len(values)), **dict.fromkeys(names, values * 2)})

    source_type = table.schema().fields[1].field_type
    functions = [field.transform.transform(source_type) for field in table.spec().fields]
    files = live_files(table)
    assert len(files) == len(values)
    for file in files:
        first, second = parquet_of(table, file).read()["id"].to_pylist()
        assert second == first + len(values)
        value = values[first] if kind == "uuid" else internal_form(source_type, values[first])
        assert [file.partition[i] for i in range(len(functions))] == [function(value) for function in functions]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_awkward_partition_values_are_escaped_and_found_again(shop, version):
    cities = ["a/b", "#1", "100%", "%2F", "a+b", "a b", "..", "", "null", None, "a=b?c", "São Paulo", "長" * 2000]
    shop.create(columns_of(id="int", city="string"), version, partition_spec=spec_of((2, "identity")))
    rows = [{"id": number, "city": city} for number, city in enumerate(cities)]
    table = shop.append(rows)

    assert rows_of(table) == rows
    paths = {file.partition[0]: file.file_path for file in live_files(table)}
    assert paths.keys() == set(cities)
    for city in cities[:6]:
        assert f"/data/part0={quote(city, safe='')}/" in paths[city]
        assert rows_of(table, row_filter=EqualTo("city", city)) == [rows[cities.index(city)]]


def test_a_field_of_a_null_struct_is_in_the_null_partition(shop):
    columns = columns_of(id="int", place=struct(column(3, "zip", "int", required=True)))
    shop.create(columns, partition_spec=spec_of((3, "bucket[1]")))
    table = shop.append({"id": [1, 2], "place": [{"zip": 0}, None]})
    assert {file.partition[0] for file in live_files(table)} == {0, None}


def test_each_partition_is_sorted_by_the_order_of_the_table(shop):
    dice = random.Random(1)
    names, scores = ["b", "a", "ab", "a\0", "", None], [float("nan"), float("inf"), 1.0, 0.0, -0.0, -2.0, None]
    order = order_of(
        (2, "identity", "desc", "nulls-last"),
        (3, "identity", "desc", "nulls-first"),
        (1, "truncate[100]", "asc", "nulls-first"),
    )
    columns = columns_of(id="int", name="string", score="double")
    shop.create(columns, partition_spec=spec_of((1, "bucket[2]")), write_order=order)
    ids = dice.sample(range(-500, 500), 1000)
    table = shop.append([{"id": n, "name": dice.choice(names), "score": dice.choice(scores)} for n in ids])

    name_ranks = ["b", "ab", "a\0", "a", "", None]
    score_ranks = ["None", "nan", "inf", "1.0", "0.0", "-0.0", "-2.0"]
    files = live_files(table)
    assert [file.sort_order_id for file in files] == [1, 1]
    assert [row["id"] for row in rows_of(table)] == sorted(ids)
    for file in files:
        rows = parquet_of(table, file).read().to_pylist()
        keys = [(name_ranks.index(r["name"]), score_ranks.index(str(r["score"])), r["id"] // 100) for r in rows]
        assert keys == sorted(keys)


def test_files_and_row_groups_come_near_their_target_sizes(shop):
    target, group_bytes = 400_000, 100_000
    properties = {"write.target-file-size-bytes": str(target), "write.parquet.row-group-size-bytes": str(group_bytes)}
    order = order_of((1, "identity", "asc", "nulls-first"))
    shop.create(columns_of(id="long", noise="binary"), properties=properties, write_order=order)
    dice = random.Random(2)
    table = shop.append(
        {"id": dice.sample(range(20_000), 20_000), "noise": [dice.randbytes(90) for _ in range(20_000)]}
    )

    files = sorted(live_files(table), key=lambda file: file.file_path)
    assert len(files) >= 4
    assert all(0.9 * target <= file.file_size_in_bytes <= 1.15 * target for file in files[:-1])
    assert [n for file in files for n in parquet_of(table, file).read()["id"].to_pylist()] == list(range(20_000))
    footer = parquet_of(table, files[0]).metadata
    first_chunks = [footer.row_group(index).column(0) for index in range(footer.num_row_groups)]
    assert files[0].split_offsets == [chunk.dictionary_page_offset for chunk in first_chunks]
    assert all(0.5 * group_bytes < end - start < 1.2 * group_bytes for start, end in pairwise(files[0].split_offsets))


@pytest.mark.parametrize("codec", ["zstd", "snappy", "GZIP", "brotli", "lz4", "uncompressed"])
def test_the_codec_is_honoured(shop, codec):
    shop.create(columns_of(id="int"), properties={"write.parquet.compression-codec": codec})
    table = shop.append({"id": [1]})
    assert rows_of(table) == [{"id": 1}]
    assert parquet_of(table, *live_files(table)).metadata.row_group(0).column(0).compression == codec.upper()


@pytest.mark.parametrize(
    ("name", "larger", "smaller"),
    [
        ("write.parquet.compression-level", "-5", "19"),
        ("write.parquet.page-size-bytes", "100", "1000000"),
        ("write.parquet.page-row-limit", "100", "20000"),
        ("write.parquet.row-group-limit", "100", "20000"),
        ("write.parquet.bloom-filter-enabled.column.id", "true", "false"),
    ],
)
def test_encoding_properties_take_effect(shop, name, larger, smaller):
    shop.create(columns_of(id="long"), properties={name: larger})
    [before] = live_files(shop.append({"id": [n % 1000 for n in range(20_000)]}))
    shop.load().transaction().set_properties({name: smaller}).commit_transaction()
    [after] = live_files(shop.edit("rewrite"))
    assert after.file_size_in_bytes < before.file_size_in_bytes - 500


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("write.format.default", "orc"),
        ("write.parquet.compression-codec", "lzo"),
        ("write.parquet.compression-level", "23"),
        ("write.target-file-size-bytes", "0"),
        ("write.parquet.page-size-bytes", "1MB"),
        ("write.metadata.metrics.default", "truncate(0)"),
        ("write.metadata.metrics.column.id", "all"),
        ("encryption.key-id", "main"),
    ],
)
def test_a_property_that_cannot_be_honoured_is_refused_by_name(shop, name, value):
    shop.create(columns_of(id="int"), properties={name: value})
    assert name in shop.refusal("copy-from", shop.prefix + shop.source({"id": [1]}))
