"""What recorded answers cannot show about expressions: their use on tables, their messages and their limits."""

import re
from decimal import Decimal
from pathlib import Path

import pytest

from support.sql_cases import answers_of, cases_of, topics

ROOT = Path(__file__).parents[2]


def test_every_aggregate_and_window_function_has_answers_and_is_in_the_manual():
    table = (ROOT / "src/sql/expressions/aggregates.txt").read_text()
    names = set("|".join(re.findall(r"^(?:aggregate|window) ([\w|]+)", table, re.MULTILINE)).split("|"))
    answered = " ".join(sql for sql, answer in answers_of("aggregates").items() if "rows" in answer)
    manual = (ROOT / "docs/sql-expressions.md").read_text().partition("## Aggregates")[2]
    listed = " ".join(line.split("|")[1] for line in manual.splitlines() if line.startswith("| `"))

    assert names - set(re.findall(r"(\w+)\(", answered)) == set()
    assert set(re.findall(r"\w+", listed)) == names


def test_a_row_that_is_left_out_fails_no_cast_division_or_subscript(athena):
    athena.run("CREATE TABLE t AS SELECT n % 3 AS n, if(n % 3 = 0, 'x', '7') AS s FROM UNNEST(sequence(1, 9000)) u(n)")
    for risky in ("CAST(s AS integer)", "6 / n", "ARRAY[1, 2][n]", "1.0 / n"):
        assert athena.error(f"SELECT count({risky}) FROM t")
        assert athena.value(f"SELECT count(TRY({risky})) FROM t") == 6000
        assert athena.value(f"SELECT count(IF(n > 0, {risky})) FROM t") == 6000
        assert athena.value(f"SELECT count(*) FROM t WHERE n <> 0 AND {risky} > 0") == 6000
        assert athena.value(f"SELECT count(*) FROM t WHERE NOT (n <> 0 AND {risky} > 0)") == 3000
        assert athena.value(f"SELECT count(*) FILTER (WHERE n <> 0 AND {risky} > 0) FROM t") == 6000
        counts = f"count_if(n <> 0 AND {risky} > 0), count_if(n = 0 OR {risky} < 0)"
        assert athena.rows(f"SELECT {counts} FROM t") == [(6000, 3000)]


def test_try_gives_null_for_the_recorded_errors_of_the_kinds_that_it_catches(athena):
    caught = ("DIVISION_BY_ZERO", "INVALID_CAST_ARGUMENT", "INVALID_FUNCTION_ARGUMENT", "NUMERIC_VALUE_OUT_OF_RANGE")
    refused = {case.sql for topic in topics() for case in cases_of(topic) if case.refused}
    not_caught = r" FROM |TRY|rand|OMIT QUOTES|^SELECT (concat\('a'|map_concat\(map\(\))\)$"  # Three fail at once.
    failing = [
        sql.removeprefix("SELECT ")
        for topic in ("arithmetic", "casts", *(name for name in topics() if name.startswith("function_")))
        for sql, answer in answers_of(topic).items()
        if answer.get("error") in caught and not re.search(not_caught, sql) and sql not in refused
    ]
    assert len(failing) > 100
    for start in range(0, len(failing), 20):
        some = failing[start : start + 20]
        [row] = athena.run("SELECT " + ", ".join(f"TRY({expression})" for expression in some)).text
        assert dict(zip(some, row, strict=True)) == dict.fromkeys(some)


def test_a_sum_of_products_is_exact_where_some_pass_64_bits(athena):
    athena.run("""
        CREATE TABLE sales AS
        SELECT n % 2 AS g, CAST(if(n % 1000 = 0, 9999999999999, n) + 0.25 AS decimal(15, 2)) AS price
        FROM UNNEST(sequence(1, 5000)) u(n)""")
    cents = {n: (9999999999999 if n % 1000 == 0 else n) * 100 + 25 for n in range(1, 5001)}
    sums = [sum(price * (100 - price) for n, price in cents.items() if n % 2 == g) for g in (0, 1)]

    rows = athena.rows("SELECT sum(price * (1 - price)) FROM sales GROUP BY g ORDER BY g")
    assert rows == [(Decimal(f"{total}e-4"),) for total in sums]


def test_nan_in_a_table_matches_no_filter_or_join(athena):
    athena.run("CREATE TABLE t AS SELECT * FROM (VALUES nan(), 1e0, 3e0) u(x)")
    assert athena.rows("SELECT x FROM t WHERE x > 2") == [(3,)]
    assert athena.value("SELECT count(*) FROM t WHERE NOT x > 2") == 2
    assert athena.value("SELECT count(*) FROM t WHERE x <> 1") == 2
    assert athena.rows("SELECT a.x FROM t a JOIN t b ON a.x = b.x ORDER BY 1") == [(1,), (3,)]


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("1 + 'a'", "TYPE_MISMATCH: line 1:10: Cannot apply operator + to integer and varchar(1)"),
        ("CAST('z' AS bigint)", "INVALID_CAST_ARGUMENT: Cannot cast 'z' to bigint"),
        ("DATE '2025-13-01'", "INVALID_LITERAL: line 1:8: '2025-13-01' is not a valid DATE literal"),
        ("error('a')", "FUNCTION_NOT_FOUND: line 1:8: Function 'error' not registered"),
        ("_finite(1e0)", "FUNCTION_NOT_FOUND: line 1:8: Function '_finite' not registered"),
        (f"sum(x) FROM (VALUES {'9' * 38}., 1) t(x)", "NUMERIC_VALUE_OUT_OF_RANGE: Decimal overflow"),
    ],
)
def test_an_error_names_its_cause(athena, expression, message):
    assert athena.error(f"SELECT {expression}") == message


def test_lambdas_that_are_typed_again_and_again_are_refused(athena):
    body = "s + x"
    for _ in range(25):
        body = f"reduce(ARRAY[1e0], 0, (s, x) -> {body}, s -> s)"
    assert athena.error(f"SELECT {body}").startswith("QUERY_TEXT_TOO_LARGE")


def nested(form, innermost, levels):
    for _ in range(levels):
        innermost = form.format(innermost)
    return innermost


# Each level repeats its comparator.
DOUBLED_TEXT = nested("array_sort(ARRAY[1], (a, b) -> {})[1]", "0", 12)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        pytest.param(nested("any_match(ARRAY[ROW(x, x)], x -> {})", "true", 40), "a type has more", id="wide type"),
        pytest.param(nested(f"any_match({nested('ARRAY[{}]', 'x', 100)}, x -> {{}})", "x = x", 60), "deep", id="deep"),
        pytest.param(f"ARRAY[{', '.join([DOUBLED_TEXT] * 500)}]", "too large", id="long text"),
        pytest.param(", ".join([f"typeof({DOUBLED_TEXT})"] * 500), "exceeds 128 MiB", id="discarded text"),
    ],
)
def test_a_short_expression_cannot_exhaust_the_server(athena, expression, cause):
    assert cause in athena.error(f"SELECT {expression} FROM (VALUES 1) t(x)")


def test_multimap_agg_takes_many_keys(athena):
    """Work that grew with the keys times the rows would pass the query's memory."""
    pairs = "SELECT a * 1000 + b / 2 AS k, b FROM UNNEST(sequence(1, 200)) t(a), UNNEST(sequence(0, 999)) u(b)"
    summary = f"SELECT cardinality(m), array_sort(m[7001]) FROM (SELECT multimap_agg(k, b) AS m FROM ({pairs}))"
    assert athena.rows(summary) == [(100_000, "[2, 3]")]
