"""SQL and the Athena API."""

from support.athena import Athena
from support.limits.cases import KIB, MIB, about, count, size


def run(world, sql, **options):
    Athena.in_bucket(world.server, world.lake, world.space).run(sql, **options)


def selecting(expression):
    """`expression` takes the size."""
    return lambda world, number: run(world, f"SELECT {expression(number)}")


def text(length):
    return f"rpad('', {length}, 'a')"


def numbers(many):
    return f"slice(flatten(repeat(sequence(1, 10000), {many // 10_000 + 1})), 1, {many})"


def view_on_view(world, number):
    run(world, f"CREATE VIEW v{number} AS {f'TABLE v{number - 1}' if number > 1 else 'SELECT 1 a'}")
    run(world, f"TABLE v{number}")


def merge(world, clauses):
    cases = "".join(f" WHEN MATCHED AND t.id = {one} THEN DELETE" for one in range(clauses))
    run(world, f"MERGE INTO {world.table} t USING (VALUES 1) s(id) ON t.id = s.id{cases}")


def recursion(world, steps):
    run(
        world, f"WITH RECURSIVE r(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM r WHERE n < {steps}) SELECT max(n) FROM r"
    )


def prepare(world, number):
    text = {"WorkGroup": "$workgroup", "QueryStatement": "SELECT 1"}
    world.do("athena", "create_prepared_statement", StatementName=f"n{number}", **text)


def save(world, number):
    saved = {"WorkGroup": "$workgroup", "Database": "any", "QueryString": "SELECT 1"}
    world.do("athena", "create_named_query", Name=f"n{number}", **saved)


def parameters(world, number):
    run(world, f"SELECT 1 IN ({', '.join('?' * number)})", ExecutionParameters=["1"] * number)


def grouping_sets(world, number):
    run(world, f"SELECT count(*) FROM (VALUES 1) t(a) GROUP BY GROUPING SETS ({', '.join(['(a)'] * number)}) LIMIT 1")


LIMITS = [
    size("A statement", 262_144, lambda w, n: run(w, "SELECT 1 -- ".ljust(n, "あ"))),
    count("Views within views", 32, view_on_view),
    size("Subqueries within", 16, selecting(lambda n: "(SELECT " * n + "1" + ")" * n)),
    size("Grouping sets", 2048, grouping_sets),
    size("Steps of a recursive", 1000, recursion),
    size("Text made by", 16 * MIB, selecting(lambda n: f"length(lpad('', {n}, 'x'))")),
    size("`sequence` and", 10_000, selecting(lambda n: f"cardinality(sequence(1, {n}))")),
    size("`sequence` and", 10_000, selecting(lambda n: f"cardinality(repeat(1, {n}))")),
    size("`array_sort`", 2000, selecting(lambda n: f"array_sort(sequence(1, {n}), (a, b) -> 0)[1]")),
    size("`combinations`", 100_000, selecting(lambda n: f"cardinality(combinations({numbers(n)}, 1))")),
    about("`levenshtein", 10**6, selecting(lambda n: f"levenshtein_distance({text(n // 1000)}, {text(1000)})")),
    size("A regular expression", 64 * KIB, selecting(lambda n: f"regexp_like('a', rpad('', {n}, 'a'))")),
    size("A date pattern", 4 * KIB, selecting(lambda n: f"date_format(DATE '2025-01-01', rpad('', {n}, 'a'))")),
    size("JSON nesting | 1,000", 1000, selecting(lambda n: f"json_parse('{'[' * n}{']' * n}')")),
    size("`WHEN` clauses", 100, merge),
    size("A pattern of SHOW", 1024, lambda w, n: run(w, f"SHOW TABLES '{'*a' * (n // 2)}{'*' * (n % 2)}'")),
    size("Parameters of a statement", 10_000, parameters),
    size("Parameters of a statement", 1024, lambda w, n: run(w, "SELECT ?", ExecutionParameters=["1".rjust(n)])),
    about("A result, as text", 32 * MIB, selecting(lambda n: ", ".join([text(n // 4)] * 4))),
    count("Workgroups in an", 1000, lambda w, n: w.do("athena", "create_work_group", Name=f"n{n}")),
    count("Workgroups in an", 1000, prepare),
    count("Named queries", 10_000, save),
]
