"""What the parser and the translator refuse, and how far they go before that."""

import pytest

from support.athena import Athena


@pytest.fixture(scope="module")
def session(server):
    return Athena(server)


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("SELECT '東京',\n  '大阪' 1", "SYNTAX_ERROR: line 2:8: mismatched input '1'"),
        ("SELECT 1; SELECT 2", "SYNTAX_ERROR: line 1:11: only one statement"),
        ("SELECT * FROM `t`", "SYNTAX_ERROR: line 1:15: backquoted names"),
        ("SELECT 1,\n nothing", "COLUMN_NOT_FOUND: line 2:2: Column 'nothing'"),
        ("CREATE EXTERNAL TABLE t (a int)", "NOT_SUPPORTED: line 1:1: CREATE EXTERNAL TABLE"),
        ("CREATE TABLE t (a int) STORED AS ORC", "NOT_SUPPORTED: line 1:24: STORED AS"),
        ("CREATE TABLE t (a int) PARTITIONED BY (b int)", "NOT_SUPPORTED: line 1:40: PARTITIONED BY with a type"),
        ("CREATE TABLE t (a int) PARTITIONED BY (bucket(0, a))", "INVALID_TABLE_PROPERTY: line 1:47"),
        ("ALTER TABLE t ADD PARTITION (a = 1)", "NOT_SUPPORTED: line 1:15: ADD PARTITION"),
        ("ALTER TABLE t SET LOCATION 's3://b'", "NOT_SUPPORTED: line 1:15: SET LOCATION"),
        ("UNLOAD (SELECT 1) TO 's3://b'", "NOT_SUPPORTED: line 1:1: UNLOAD"),
        ("MSCK REPAIR TABLE t", "NOT_SUPPORTED: line 1:1: MSCK REPAIR TABLE"),
        ("SHOW PARTITIONS t", "NOT_SUPPORTED: line 1:1: SHOW PARTITIONS"),
        ("CREATE VIEW v AS SELECT ?", "NOT_SUPPORTED: line 1:18: a view cannot have parameters"),
        ("SELECT * FROM a.b FOR TIMESTAMP AS OF 1", "TYPE_MISMATCH: line 1:39"),
        ("SELECT * FROM a.b FOR VERSION AS OF NULL", "INVALID_ARGUMENTS: line 1:37"),
    ],
)
def test_a_refusal_has_a_name_and_a_place(session, sql, reason):
    assert session.error(sql).startswith(reason)


NESTINGS = {
    "brackets": lambda depth: "SELECT " + "(" * depth + "1" + ")" * depth,
    "operators": lambda depth: "SELECT 1" + " * 1" * depth,
    "signs": lambda depth: "SELECT " + "+ " * depth + "1",
    "negations": lambda depth: "SELECT 1 WHERE " + "NOT NOT " * depth + "true",
    "queries": lambda depth: "(" * depth + "SELECT 1" + ")" * depth,
    "sources": lambda depth: "SELECT * FROM (" * depth + "SELECT 1" + ")" * depth,
    "joins": lambda depth: "SELECT 1 FROM (VALUES 1)" + ", (VALUES 1)" * depth,
    "set operations": lambda depth: "VALUES 1" + " UNION VALUES 1 EXCEPT VALUES 2" * (depth // 2),
    "types": lambda depth: "SELECT 1 WHERE CAST(NULL AS " + "array(" * depth + "int" + ")" * depth + ") IS NULL",
}


@pytest.mark.parametrize("kind", NESTINGS)
def test_nesting_is_bounded(session, kind):
    assert session.value(NESTINGS[kind](40)) == 1
    assert "nested more than 256 levels" in session.error(NESTINGS[kind](10_000))


def test_chains_within_chains_count_together(session):
    assert "nested more than 256 levels" in session.error("SELECT " + "(" * 50 + "1" + (" + 1" * 50 + ")") * 50)


def test_subqueries_nest_less_deeply(session):
    assert session.value("SELECT " + "(SELECT " * 16 + "1" + ")" * 16) == 1
    assert "nested more than 16 deep" in session.error("SELECT " + "(SELECT " * 17 + "1" + ")" * 17)


def test_long_lists_are_not_deep(session):
    assert session.value(f"SELECT count(*) FROM ({' UNION ALL '.join(['SELECT 1'] * 1200)})") == 1200
    assert session.value(f"SELECT x FROM (VALUES 7) t(x) WHERE {' OR '.join(f'x = {n}' for n in range(1200))}") == 7


@pytest.mark.parametrize("doubling", ["*, *", "ROW(a, a) a"])
def test_a_short_query_cannot_grow_without_end(session, doubling):
    sql = f"SELECT {doubling} FROM (" * 60 + "SELECT 1 a" + ")" * 60
    assert session.error(sql).startswith("QUERY_TEXT_TOO_LARGE")


def test_recursion_goes_to_a_thousand_steps(session):
    sql = "WITH RECURSIVE r(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM r WHERE n < {}) SELECT max(n) FROM r"
    assert session.value(sql.format(1000)) == 1000
    assert "Recursion depth limit exceeded (1000)" in session.error(sql.format(1001))


def test_views_are_bounded(athena):
    athena.run("CREATE VIEW v0 AS SELECT 1 a")
    for level in range(1, 33):
        athena.run(f"CREATE VIEW v{level} AS TABLE v{level - 1}")
    assert athena.value("TABLE v31") == 1
    assert "nested more than 32 deep" in athena.error("TABLE v32")


def test_a_view_does_not_see_the_query_around_it(athena):
    athena.run("CREATE TABLE t AS SELECT 1 a")
    athena.run("CREATE VIEW v AS SELECT a FROM t")
    assert athena.rows("WITH t AS (SELECT 2 a) SELECT shop.v.a, t.a FROM v, t") == [(1, 2)]


def test_a_parameter_is_one_constant(session):
    sql = "SELECT x * ? FROM (VALUES 1, 2, 3) t(x) ORDER BY x OFFSET ? LIMIT ?"
    assert session.rows(sql, ExecutionParameters=["2 + 3", "1", "2 - 1"]) == [(10,)]
    for value, name in [("x", "COLUMN_NOT_FOUND"), ("(SELECT 1)", "EXPRESSION_NOT_CONSTANT"), ("1, 2", "SYNTAX_ERROR")]:
        assert session.error(sql, ExecutionParameters=[value, "1", "1"]).startswith(name)
    assert session.error(sql, ExecutionParameters=["1", "1", "-1"]).startswith("NUMERIC_VALUE_OUT_OF_RANGE")


def test_ddl_strings_have_backslash_escapes_and_those_of_queries_none(athena):
    athena.run(r"CREATE TABLE `t` (`order` int) TBLPROPERTIES ('a.b' = 'it\'s; \\')")
    assert athena.lines("SHOW TBLPROPERTIES t ('a.b')")[0].endswith("it's; \\")
    athena.run(r"CREATE TABLE u AS SELECT '\' a")
    assert athena.value("TABLE u") == "\\"
