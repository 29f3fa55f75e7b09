"""The filter and the columns that a query asks of each table."""

import random
import uuid

import pytest

from support.athena import Athena

VALUES = {
    "n": ["NULL", "-1", "0", "1", "2", "2147483647"],
    "m": ["NULL", "-0.01", "0.00", "1.50", "2.00"],
    "x": ["NULL", "nan()", "-0e0", "0e0", "1.5e0", "infinity()"],
    "r": ["NULL", "CAST(nan() AS real)", "REAL '0.1'", "REAL '1.5'"],
    "s": ["NULL", "''", "'a'", "'ab'", "'a%'", "'b'", "'é'"],
    "d": ["NULL", "DATE '1969-12-31'", "DATE '2025-01-01'", "DATE '2025-01-31'", "DATE '2025-02-01'"],
    "at": [
        "NULL",
        "TIMESTAMP '1969-12-31 23:59:59.999999'",
        "TIMESTAMP '2025-01-01 00:00:00'",
        "TIMESTAMP '2025-01-01 00:00:00.000001'",
        "TIMESTAMP '2025-01-31 23:30:00'",
    ],
    "z": ["NULL", "TIMESTAMP '2025-01-01 08:00:00 Asia/Tokyo'", "TIMESTAMP '2025-01-01 00:00:00 UTC'"],
    "f": ["NULL", "true", "false"],
    "p": ["NULL", "ROW(NULL)", "ROW(1)", "ROW(2)"],
}
COLUMNS = (
    "id int, n int, m decimal(5, 2), x double, r float, s string, d date, at timestamp, z timestamp with time zone,"
    " f boolean, p struct<q: int>"
)
NUMBERS = [*VALUES["n"], *VALUES["m"], *VALUES["x"], *VALUES["r"], "0.1e0", "0.1", "1.505", "3000000000", "1 + 1"]
TIMES = [*VALUES["d"], *VALUES["at"], *VALUES["z"], "DATE '2025-01-31' + INTERVAL '1' DAY"]
SUBJECTS = [
    (["@n", "@m", "@x", "@r", "@p.q", "CAST(@n AS bigint)", "CAST(@m AS integer)", "CAST(@x AS real)"], NUMBERS),
    (["@d", "@at", "@z", "CAST(@at AS date)", "date(@z)", "CAST(@d AS timestamp)", "CAST(@at AS timestamp(0))"], TIMES),
    (["date_trunc('month', @d)", "date_trunc('hour', @at)", "date_trunc('year', @z)"], TIMES),
    (["year(@at)", "extract(year FROM @z)"], ["1969", "2024", "2025", "2024.5"]),
    (["@s", "CAST(@s AS varchar(1))"], VALUES["s"]),
]
# Each gives the columns of a, which {a} and {b} test, like those of b.
SHAPES = [
    "SELECT id FROM {t} a WHERE {a}",
    "SELECT id FROM {t} a WHERE {a} AND {a2}",
    "SELECT a.id + 100 * b.id FROM {t} a JOIN {t} b ON a.n = b.m AND a.at = b.at WHERE {a} OR {b}",
    "SELECT a.id FROM {t} a, {t} b WHERE a.n = b.m AND a.x = b.x AND {a}",
    "SELECT a.id + 100 * b.id FROM {t} a LEFT JOIN {t} b ON a.id = b.id + 1 WHERE {b}",
    "SELECT a.id + 100 * b.id FROM {t} a LEFT JOIN {t} b ON a.n = b.n AND {a} AND {b}",
    "SELECT a.id + 100 * b.id FROM {t} a RIGHT JOIN {t} b ON a.id = b.id + 1 AND {b} WHERE {a}",
    "SELECT a.id + 100 * b.id FROM {t} a FULL JOIN {t} b ON a.id = b.id + 1 AND {a2} WHERE {a} AND {b}",
    "SELECT id FROM (SELECT b.* FROM {t} a LEFT JOIN {t} b ON a.id = b.id + 1 UNION ALL TABLE_T) a WHERE {a}",
    "SELECT id FROM (TABLE_T EXCEPT SELECT * FROM {t} b WHERE {b}) a WHERE {a}",
    "SELECT id FROM (SELECT count(*) id, n, m, x, r, s, d, at, z, f, p FROM {t}"
    " GROUP BY n, m, x, ROLLUP ((r, s, d), (at, z, f, p))) a WHERE {a}",
    "SELECT place FROM (SELECT *, row_number() OVER (ORDER BY id) place FROM {t}) a WHERE {a}",
    "SELECT id FROM (SELECT * FROM {t} ORDER BY id LIMIT 9) a WHERE {a}",
    "WITH c AS (TABLE_T) SELECT a.id + 100 * b.id FROM c a LEFT JOIN c b ON a.id = b.id + 1 AND {b} WHERE {a}",
    "SELECT id FROM {t} a WHERE NOT EXISTS (SELECT 1 FROM {t} b WHERE a.id = b.id + 1 AND {a} AND {b})",
]
UNPRUNED = "(SELECT * FROM whole LIMIT 1000)"


@pytest.fixture(scope="module")
def tables(server, s3tables):
    """The same rows three times: in a file each, in partitions that are derived from them, and in one file."""
    arn = s3tables.create_table_bucket(name=f"lake-{uuid.uuid4().hex}")["arn"]
    s3tables.create_namespace(tableBucketARN=arn, namespace=["shop"])
    athena, dice = Athena.in_bucket(server, arn), random.Random(1)
    rows = [", ".join([str(index), *map(dice.choice, VALUES.values())]) for index in range(24)]
    layouts = {"t": "id", "derived": "bucket(2, n), truncate(1, s), month(at), year(d)", "whole": "bucket(1, id)"}
    for name, layout in layouts.items():
        athena.run(f"CREATE TABLE {name} ({COLUMNS}) PARTITIONED BY ({layout})")
        athena.run(f"INSERT INTO {name} VALUES ({'), ('.join(rows)})")
    athena.run("CREATE VIEW renamed AS SELECT n AS number, s, x FROM t")
    return athena


def comparison(dice):
    subjects, constants = dice.choice(SUBJECTS)
    subject, (one, other) = dice.choice(subjects), dice.choices(constants, k=2)
    operator = dice.choice(["=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM"])
    return dice.choice(
        [
            f"{subject} {operator} {one}",
            f"{one} {operator} {subject}",
            f"{subject} BETWEEN {one} AND {other}",
            f"{subject} IN ({one}, {other})",
            f"{subject} IS NULL",
            dice.choice(["@f", "@s LIKE 'a%'", "@s LIKE 'a_'", "@s LIKE 'a'", "starts_with(@s, 'a%')"]),
        ]
    )


def condition(dice, depth=2):
    choice = dice.randrange(5) if depth else 4
    if choice < 2:
        return f"({condition(dice, depth - 1)} {['AND', 'OR'][choice]} {condition(dice, depth - 1)})"
    return f"(NOT {condition(dice, depth - 1)})" if choice == 2 else f"({comparison(dice)})"


def summary(shape, cases, table):
    queries = [shape.replace("TABLE_T", "SELECT * FROM {t}").format(t=table, **case) for case in cases]
    parts = [f"SELECT {index}, count(*), count(v), sum(v) FROM ({query}) q(v)" for index, query in enumerate(queries)]
    return " UNION ALL ".join(parts) + " ORDER BY 1"


@pytest.mark.parametrize("number", range(len(SHAPES)))
def test_pruning_never_changes_a_result(tables, number):
    dice, shape = random.Random(number), SHAPES[number]
    count = 120 if number == 0 else 16
    cases = [{name: condition(dice).replace("@", f"{name[0]}.") for name in ("a", "a2", "b")} for _ in range(count)]
    wanted = tables.rows(summary(shape, cases, UNPRUNED))
    assert any(row[1] for row in wanted)
    for table in ("t", "derived"):
        got = tables.rows(summary(shape, cases, table))
        assert [case for case, ours, theirs in zip(cases, got, wanted, strict=True) if ours != theirs] == []


def explained(athena, query, label):
    """That line of each scan."""
    scans = "\n".join(athena.lines(f"EXPLAIN {query}")).split("Scan ")[1:]
    lines = [dict(line.strip().split(": ", 1) for line in scan.splitlines() if ": " in line) for scan in scans]
    return [scan.get(label) for scan in lines]


@pytest.mark.parametrize(
    ("where", "found"),
    [
        ("n > 1.5 AND 10 > n", "n >= 2 AND n <= 9"),
        ("n = 1.5", "false"),
        ("n < 3000000000", "n IS NOT NULL"),
        ("n IN (1, 1 + 1, NULL) OR s LIKE 'a%b'", "n IN (1, 2) OR s STARTS WITH 'a'"),
        ("NOT (m <= 1 OR f)", "m >= 1.01 AND f = false"),
        ("NOT x < 1.5", "x >= 1.5 OR x IS NAN"),
        ("date(at) = DATE '2025-01-01'", "at >= 2025-01-01T00:00:00 AND at <= 2025-01-01T23:59:59.999999"),
        ("year(d) > 2024 AND length(s) = 1", "d >= 2025-01-01"),
        ("d < DATE '2025-03-31' - INTERVAL '1' MONTH", "d <= 2025-02-27"),
        ("p.q = 1", "p.q = 1"),
        ("n = 1 OR length(s) = 1", None),
        ("n = 1 / 0", None),
        ("n > random(5)", None),
    ],
)
def test_a_condition_becomes_a_filter(tables, where, found):
    assert explained(tables, f"SELECT id FROM t WHERE {where}", "Filter") == [found]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("SELECT s FROM renamed WHERE number = 1", ["n = 1"]),
        ("SELECT 1 FROM t a JOIN t b ON a.n = b.id WHERE a.n = 1", ["n = 1", "id = 1"]),
        ("SELECT 1 FROM t a JOIN t b USING (n) WHERE n = 1", ["n = 1", "n = 1"]),
        ("SELECT 1 FROM t a LEFT JOIN t b ON a.n = 1 AND b.n = 2", [None, "n = 2"]),
        ("SELECT 1 FROM t a LEFT JOIN t b ON a.id = b.id WHERE a.n IS NULL AND b.n IS NULL", ["n IS NULL", None]),
        ("SELECT * FROM (SELECT n FROM t UNION SELECT id FROM t) WHERE n = 1", ["n = 1", "id = 1"]),
        ("SELECT * FROM (SELECT n, max(id) id FROM t GROUP BY n) WHERE n = 1 AND id = 2", ["n = 1"]),
        ("WITH c AS (TABLE t), unused AS (TABLE t) SELECT 1 FROM c a, c b WHERE a.n = 1 AND b.n = 2", ["n IN (1, 2)"]),
        (f"SELECT 1 FROM {UNPRUNED} WHERE n = 1", [None]),
    ],
)
def test_a_filter_reaches_the_tables_beneath(tables, query, found):
    assert explained(tables, query, "Filter") == found


def test_a_filter_prunes_files(tables):
    assert explained(tables, "SELECT n FROM t WHERE id BETWEEN 3 AND 4", "Files") == ["2 kept, 22 pruned"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("SELECT s FROM renamed ORDER BY number", ["n, s"]),
        ("WITH c AS (TABLE t UNION ALL TABLE t) SELECT max(d) FROM c", ["d", "d"]),
        ("SELECT s FROM (SELECT DISTINCT s, f FROM t)", ["s, f"]),
        ("SELECT id FROM t a WHERE EXISTS (SELECT * FROM t WHERE n = a.m)", ["id, m", "n"]),
    ],
)
def test_only_needed_columns_are_read(tables, query, found):
    assert explained(tables, query, "Columns") == found


@pytest.mark.parametrize(
    ("column_type", "values"),
    [
        ("bigint", ["-9223372036854775808", "9007199254740992", "9007199254740993", "9223372036854775807"]),
        ("decimal(38, 0)", [f"DECIMAL '{text}'" for text in ("-" + "9" * 38, "0", "9" * 38)]),
        ("float", ["-0.1", "0.1", "16777216"]),
        ("timestamp(9)", [f"TIMESTAMP '1969-12-31 23:59:59.{digits}'" for digits in ("999", "999999", "999999001")]),
        ("time", ["TIME '00:00:00'", "TIME '12:00:00.000001'"]),
        ("binary", ["X''", "X'7f'", "X'ff'"]),
        ("string", [f"'{'é' * 20}{end}'" for end in "ab"]),
        ("uuid", [f"UUID '{digit * 8}-0000-0000-0000-000000000000'" for digit in "0f"]),
    ],
)
def test_each_value_finds_its_own_file_and_its_neighbours(athena, column_type, values):
    athena.run(f"CREATE TABLE t (id int, v {column_type}) PARTITIONED BY (id) TBLPROPERTIES ('format_version' = '3')")
    athena.run("INSERT INTO t VALUES " + ", ".join(f"({index}, {value})" for index, value in enumerate(values)))
    cases = [{"a": f"v {op} {value}"} for value in values for op in ("=", "<>", "<", "<=", ">", ">=")]
    wanted = athena.rows(summary(SHAPES[0], cases, "(SELECT * FROM t LIMIT 1000)"))
    assert athena.rows(summary(SHAPES[0], cases, "t")) == wanted
    assert explained(athena, f"SELECT id FROM t WHERE v = {values[0]}", "Filter") != [None]
