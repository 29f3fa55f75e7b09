"""Random filters and queries, against the same queries on a copy that holds only the visible cells."""

import collections
import operator
import random

import pytest

from support.analysts import Analyst
from support.athena import QueryError

TYPES = {"id": "bigint", "a": "int", "b": "double", "s": "string", "l": "array<int>"}
VALUES = {
    "a": [-2, 0, 1, 2, 3, 5],
    "b": [-1.5, 0.0, 2.5, 7.0],
    "s": ["1", "12", "2", "x", "xy", ""],
    "l": [[], [0], [1, 2]],
}
COMPARISONS = {"=": operator.eq, "<>": operator.ne, "<": operator.lt, ">=": operator.ge}
# A copy of the table stands for {t}, a condition for {p}, and columns for {c} and {d}.
QUERIES = [
    "SELECT * FROM {t} WHERE {p}",
    "SELECT count(*), count({c}), min({d}) FROM {t}",
    "SELECT {c}, count(*) FROM {t} WHERE {p} GROUP BY 1",
    "SELECT x.{c}, y.{d} FROM (SELECT * FROM {t} WHERE {p}) x JOIN {t} y ON x.{c} = y.{c}",
    "SELECT x.{d}, count(y.{d}) FROM {t} x LEFT JOIN (SELECT * FROM {t} WHERE {p}) y ON x.{c} = y.{c} GROUP BY 1",
    "SELECT {c} FROM {t} x FULL JOIN (SELECT DISTINCT {c} FROM {t} WHERE {p}) y USING ({c})",
    "SELECT {d} FROM {t} WHERE {c} IN (SELECT {c} FROM {t} WHERE {p})",
    "SELECT {d} FROM {t} x WHERE NOT EXISTS (SELECT 1 FROM {t} y WHERE y.{c} > x.{c})",
    "WITH w AS (SELECT * FROM {t}) SELECT {c} FROM w EXCEPT SELECT {c} FROM w WHERE {p}",
    "SELECT {c}, rank() OVER (ORDER BY {c}) FROM {t} WHERE {p}",
    "SELECT {c} FROM {t} ORDER BY 1 DESC LIMIT 3",
    "SELECT sum(CAST(s AS int)) FROM {t}",
    "SELECT sum(10 / a) FROM {t}",
    "SELECT sum(10 / e) FROM {t}, UNNEST(l) u(e)",
]


def literal(value):
    return "NULL" if value is None else f"ARRAY{value}" if isinstance(value, list) else repr(value)


def condition(rng, columns, depth=2):
    """Its text, and a function from a row to True, False or None."""
    form = rng.random()
    if depth and form < 0.4:
        (left, first), (right, second) = (condition(rng, columns, depth - 1) for _ in range(2))
        word, decisive = rng.choice([("AND", False), ("OR", True)])

        def joined(row):
            both = first(row), second(row)
            return decisive if decisive in both else None if None in both else not decisive

        return f"({left} {word} {right})", joined
    if depth and form < 0.5:
        text, inner = condition(rng, columns, depth - 1)
        return f"NOT ({text})", lambda row: None if inner(row) is None else not inner(row)
    column = rng.choice(columns)
    if form < 0.6:
        return f"{column} IS NULL", lambda row: row[column] is None
    one, two = sorted(rng.sample(VALUES.get(column, range(60)), 2))
    sign = rng.choice(list(COMPARISONS))
    tests = {
        f"{sign} {one!r}": lambda value: COMPARISONS[sign](value, one),
        f"IN ({one!r}, {two!r})": lambda value: value in (one, two),
        f"BETWEEN {one!r} AND {two!r}": lambda value: one <= value <= two,
    } | ({f"LIKE '{two}%'": lambda value: value.startswith(two)} if column == "s" else {})
    text = rng.choice(list(tests))
    return f"{column} {text}", lambda row: None if row[column] is None else tests[text](row[column])


def store(athena, table, columns, batches, layout=""):
    athena.run(f"CREATE TABLE {table} ({', '.join(f'{name} {TYPES[name]}' for name in columns)}) {layout}")
    for rows in filter(None, batches):
        values = ", ".join(f"ROW({', '.join(literal(row[name]) for name in columns)})" for row in rows)
        athena.run(f"INSERT INTO {table} VALUES {values}")


def outcome(session, query):
    try:
        result = session.run(query)
    except QueryError as error:
        return error.name
    return result.names, result.types, collections.Counter(map(tuple, result.text))


@pytest.mark.parametrize("seed", range(8))
def test_a_filtered_table_acts_as_a_copy_of_its_visible_cells(server, athena, seed):
    rng = random.Random(seed)
    rows = [{"id": n} | {name: rng.choice([None, *values]) for name, values in VALUES.items()} for n in range(60)]
    layout = f"PARTITIONED BY ({rng.choice(['a', 'truncate(1, s)', 'bucket(2, id)'])})"
    store(athena, "whole", list(TYPES), [rows[:30], rows[30:]], layout)
    athena.run("DELETE FROM whole WHERE id % 11 = 0")

    analyst, grants = Analyst(server, athena), []
    for _ in range(1 + seed % 4):
        text, covers = condition(rng, list(TYPES)[:-1]) if rng.random() < 0.9 else (None, lambda _: True)
        shown = rng.sample(list(TYPES), rng.randint(2, 4))
        analyst.show("whole", text, shown)
        grants.append((covers, shown))

    columns = [name for name in TYPES if any(name in shown for _, shown in grants)]
    visible = []
    for row in (row for row in rows if row["id"] % 11):
        if cells := {name for covers, shown in grants if covers(row) for name in shown}:
            visible.append({name: row[name] if name in cells else None for name in columns})
    store(athena, "shown", columns, [visible])

    plain = [name for name in columns if name != "l"]
    for query in ["SELECT * FROM {t}", *QUERIES * 2]:
        parts = {"p": condition(rng, plain)[0], "c": rng.choice(plain), "d": rng.choice(plain)}
        filtered = query.format(t="whole", **parts)
        expected = outcome(athena, query.format(t="shown", **parts))
        assert "{c}" not in query or not isinstance(expected, str), filtered
        assert outcome(analyst.sql, filtered) == expected, filtered
