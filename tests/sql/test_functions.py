"""What recorded answers cannot show about scalar functions: that none is forgotten, limits, and use on tables."""

import re
from pathlib import Path

import pytest

from support.sql_cases import answers_of, cases_of, topics

ROOT = Path(__file__).parents[2]
TAKE_NO_ARGUMENT = {"e", "pi", "infinity", "nan", "uuid"}


def scalar_functions():
    table = "".join(file.read_text() for file in ROOT.glob("src/sql/expressions/functions/*.txt"))
    entries = re.findall(r"^(?:volatile )?([a-z][\w|]*)\(", table, re.MULTILINE)
    return {name for names in entries for name in names.split("|")}


def called_in(text):
    return set(re.findall(r"(\w+)\(", text))


def test_every_function_has_recorded_answers_with_and_without_null():
    answered = []
    for topic in filter(lambda name: name.startswith("function_"), topics()):
        answers = answers_of(topic)
        answered += [answers[case.sql] for case in cases_of(topic) if not case.refused and "rows" in answers[case.sql]]
    with_null = [answer for answer in answered if any(None in row for row in answer["rows"])]

    assert len(scalar_functions()) > 200
    assert scalar_functions() - called_in(" ".join(answer["sql"] for answer in answered)) == set()
    assert scalar_functions() - called_in(" ".join(answer["sql"] for answer in with_null)) <= TAKE_NO_ARGUMENT


def test_the_manual_lists_exactly_the_functions_of_the_table():
    lines = (ROOT / "docs/sql-functions.md").read_text().splitlines()
    first_cells = [line.split("|")[1] for line in lines if line.startswith("| `")]
    assert set(re.findall(r"`(\w+)\(", " ".join(first_cells))) == scalar_functions()


def test_a_function_does_not_fail_on_a_row_that_is_left_out(athena):
    """DuckDB would run a function that it believes safe on a Parquet file's whole dictionary."""
    athena.run(
        "CREATE TABLE days AS SELECT n, if(n = 1, 'none', '2025-01-02') AS day FROM UNNEST(sequence(1, 9000)) t(n)"
    )
    parsed = "from_iso8601_date(day)"

    assert athena.error(f"SELECT count({parsed}) FROM days").startswith("INVALID_FUNCTION_ARGUMENT")
    assert athena.value(f"SELECT count(try({parsed})) FROM days") == 8999
    assert athena.value(f"SELECT count({parsed}) FROM days WHERE n > 1") == 8999
    assert athena.value(f"SELECT count(CASE WHEN n > 1 THEN {parsed} END) FROM days") == 8999
    assert athena.value(f"SELECT count(*) FROM days WHERE n % 9000 <> 1 AND {parsed} > DATE '2025-01-01'") == 8999
    athena.run("DELETE FROM days WHERE n = 1")
    assert athena.value(f"SELECT count({parsed}) FROM days") == 8999


def test_lists_and_nulls_stay_with_their_rows_across_vectors(athena):
    texts = {n: None if n % 7 == 0 else "東" * (n % 20) + f",{n}" * (n % 4) for n in range(1, 5001)}
    rows = athena.rows("""
        SELECT n, array_join(array_distinct(split(text, ',')), '|'),
               array_join(regexp_extract_all(text, '(x)|\\d+', 1), '', '?')
        FROM (SELECT n, if(n % 7 > 0, rpad('', n % 20, '東')
                         || array_join(repeat(format(',%d', n), CAST(n % 4 AS integer)), '')) text
              FROM UNNEST(sequence(1, 5000)) t(n))
        ORDER BY n""")
    assert rows == [
        (n, None, None) if text is None else (n, "|".join(dict.fromkeys(text.split(","))), "?" * (n % 4))
        for n, text in texts.items()
    ]


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("lpad('a', 2000000000, 'b')", "longer than 16777216 bytes"),
        ("rpad(X'00', 2000000000, X'00')", "longer than 16777216 bytes"),
        ("replace(rpad('', 9000, 'a'), 'a', rpad('', 9000, 'b'))", "longer than 16777216 bytes"),
        ("regexp_replace(rpad('', 9000, 'a'), '', rpad('', 9000, 'b'))", "longer than 16777216 bytes"),
        ("array_join(repeat(rpad('', 9000, 'a'), 9000), '')", "longer than 16777216 bytes"),
        ("format('%2000000000d', 1)", "longer than 16777216 bytes"),
        ("json_parse(rpad('', 100000, '['))", "nested more than 1000 deep"),
        ("regexp_like('a', rpad('', 100000, 'a'))", "may have 65536 bytes"),
        ("regexp_like('a', rpad('', 10000, '['))", "nesting of classes"),
        ("regexp_like('a', rpad('', 10000, '('))", "invalid regular expression"),
        ("date_format(DATE '2025-01-01', rpad('', 5000, 'a'))", "may have 4096 bytes"),
        ("date_add('year', 9223372036854775807, DATE '2025-01-01')", "out of range"),
        ("date_add('week', -9223372036854775807, TIMESTAMP '2025-01-01 00:00:00')", "out of range"),
        ("combinations(sequence(1, 1000), 5)", "exceed max size"),
        ("array_sort(sequence(1, 2001), (a, b) -> 0)", "up to 2000 elements"),
    ],
)
def test_a_call_past_a_limit_names_it(athena, expression, cause):
    assert cause in athena.error(f"SELECT {expression}")
