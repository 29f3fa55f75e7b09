"""The schema that --create chooses."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

DAY = date(2024, 1, 31)
# Each column: its texts, its type, and its values unless they stay as written.
COLUMNS = {
    "flags": (["true", "FALSE"], "boolean", [True, False]),
    "longs": (["-9223372036854775808", " 12 "], "long", [-(2**63), 12]),
    "thousands": (["1,234,567", "1\u00a0000"], "long", [1234567, 1000]),
    "signs": (["\u22125", "１２-"], "long", [-5, -12]),
    "doubles": (["1", "1.5E+3"], "double", [1, 1500]),
    "printed_doubles": (["0.30000000000000004", "0.10000000000000001"], "double", [0.1 + 0.2, 0.1]),
    "infinite": (["-inf", "1.5"], "double", [float("-inf"), 1.5]),
    "precise": (["9007199254740993", "0.5"], "decimal(38, 1)", [Decimal(2**53 + 1), Decimal("0.5")]),
    "zip": (["12345", "01234"], "string", None),
    "phone": (["+4930123456", "+4930123457"], "string", None),
    "long_digits": (["1", "12345678901234567890"], "string", None),
    "address": (["192.168.100.200", "172.217.168.142"], "string", None),
    "mixed_marks": (["1.5", "2,5"], "string", None),
    "iso": (["2024-01-31", "2024/1/31"], "date", [DAY, DAY]),
    "named": (["31-Jan-2024", "Wed, January 31, 2024"], "date", [DAY, DAY]),
    "japanese": (["2024年1月31日", "31.01.2024"], "date", [DAY, DAY]),
    "no_such_day": (["2024-01-31", "2024-02-30"], "string", None),
    "mixed_orders": (["31/01/2024", "01/31/2024"], "string", None),
    "short_years": (["31/01/24", "01/02/24"], "string", None),
    "local": (["2024-01-31", "1/31/2024 12:05 AM"], "timestamp", [datetime(2024, 1, 31), datetime(2024, 1, 31, 0, 5)]),
    "zoned": (
        ["1969-12-31T23:59:59.999999Z", "2024-01-31 09:00 +0900"],
        "timestamptz",
        [datetime(1969, 12, 31, 23, 59, 59, 999999, UTC), datetime(2024, 1, 31, tzinfo=UTC)],
    ),
    "half_zoned": (["2024-01-31T00:00Z", "2024-01-31T00:00"], "string", None),
    "nanoseconds": (["2024-01-31T00:00:00.123456789", "2024-01-31T00:00"], "string", None),
    "blank": (["", ""], "string", [None, None]),
}


def test_each_column_gets_a_type_that_holds_all_its_values(loader):
    lines = [COLUMNS, *zip(*(texts for texts, _, _ in COLUMNS.values()), strict=True)]
    loader.run({"data.tsv": "".join("\t".join(line) + "\n" for line in lines)}, "--create")
    assert loader.types() == {name: kind for name, (_, kind, _) in COLUMNS.items()}
    read = loader.table().scan().to_arrow().to_pydict()
    assert read == {name: values or texts for name, (texts, _, values) in COLUMNS.items()}


@pytest.mark.parametrize(
    ("usual", "late", "kind", "first", "last"),
    [
        ("1", "1.0", "double", 1, 1),
        ("1", "007", "string", "1", "007"),
        ("1.50", "n/a", "string", "1.50", "n/a"),
        ("true", "yes", "string", "true", "yes"),
        ("", "5", "long", None, 5),
        ("1.234", "1.234,5", "double", 1234, 1234.5),
        ("01/02/2024", "01/31/2024", "date", date(2024, 1, 2), DAY),
        ("2024-01-31", "2024-01-31 00:00", "timestamp", datetime(2024, 1, 31), datetime(2024, 1, 31)),
    ],
)
def test_the_last_row_counts_as_much_as_the_first(loader, usual, late, kind, first, last):
    loader.run("filler\tv\n" + f"{'x' * 100}\t{usual}\n" * 25_000 + f"x\t{late}\n", "--create")
    assert loader.types()["v"] == kind
    assert loader.column("v") == [first] * 25_000 + [last]


def test_names_are_snake_case_and_never_collide(loader):
    given = [
        "Unit Price (€)",
        "unit_price",
        "unitPrice",
        "HTTPStatus",
        "Größe",
        "売上 金額",
        "ＩＤ",
        "Cafe\u0301",
        "%",
        "",
    ]
    content = ",".join(given) + "\n" + ",".join(map(str, range(len(given)))) + "\n"
    loader.run(content, "--create")
    loader.run(content)
    names = ["unit_price_2", "unit_price", "unit_price_3", "http_status", "größe", "売上_金額", "id", "café"]
    row = {name: place for place, name in enumerate([*names, "column_9", "column_10"])}
    assert loader.rows() == [row, row]


def test_files_of_different_forms_share_one_schema_and_one_commit(loader):
    files = {"a.csv": "ID,Price\n1,2\n", "b.csv": "price;id;note\n2,5;2;x\n", "c.jsonl": '{"id": 3}\n'}
    loader.run(files, "--create")
    assert loader.rows() == [
        {"id": 1, "price": 2, "note": None},
        {"id": 2, "price": 2.5, "note": "x"},
        {"id": 3, "price": None, "note": None},
    ]
    assert len(loader.table().snapshots()) == 1


def test_a_column_that_one_value_turns_into_text_is_explained(loader):
    done = loader.run("v,cost\n1,$5\n2,$6\nn/a,$7\n", "--create")
    assert 'column cost is text because line 2 has "$5"' in done.stderr
    assert 'column v is text because line 4 has "n/a"' in done.stderr


def test_options_steer_the_types(loader):
    content = "Price,N,Day,At,Junk\n1.5,n/a,31/01/24,2024-01-31 09:00,x\n2,3,,,y\n"
    flags = ["--type", "price=decimal(9,2)", "--null", "n/a", "--ignore", "junk", "--date-order", "dmy"]
    loader.run(content, "--create", "--timezone", "+09:00", *flags)
    assert loader.rows() == [
        {"price": Decimal("1.50"), "n": None, "day": DAY, "at": datetime(2024, 1, 31, tzinfo=UTC)},
        {"price": Decimal("2.00"), "n": 3, "day": None, "at": None},
    ]


def test_a_header_alone_makes_an_empty_table(loader):
    assert loader.report("a,b", "--create")["snapshot_id"] is None
    assert (loader.types(), loader.rows()) == ({"a": "string", "b": "string"}, [])


def test_json_keeps_its_structure_and_its_digits(loader):
    lines = [
        '{"ID": 9007199254740993, "zip": "123", "at": "2024-01-31", "User": {"Tags": ["a"]}, "any": {"k": 1.10}}',
        '{"User": null, "ID": 2, "any": 5, "items": [{"n": 1}, null, {"n": 2.5}]}',
    ]
    loader.run({"data.jsonl": "\r\n\r\n".join(lines)}, "--create")
    assert loader.stored_rows() == [
        {"id": 2**53 + 1, "zip": "123", "at": DAY, "user": {"tags": ["a"]}, "any": '{"k":1.10}', "items": None},
        {"id": 2, "zip": None, "at": None, "user": None, "any": "5", "items": [{"n": 1}, None, {"n": 2.5}]},
    ]


def test_late_json_keys_and_types_are_not_lost(loader):
    usual, late = {"n": 1, "o": {}, "l": [], "pad": "x" * 100}, {"n": "2", "o": {"a": 1}, "l": [True], "new": 3}
    loader.run({"data.jsonl": f"{json.dumps(usual)}\n" * 10_000 + json.dumps(late)}, "--create")
    rows = loader.rows()
    assert (len(rows), rows[-1]) == (10_001, late | {"pad": None})
