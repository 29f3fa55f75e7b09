"""What SQL shows to a principal who may see only a part of a table."""

import pytest

from support.access import allow, unique
from support.analysts import Analyst
from support.athena import Athena
from support.checks import refused

EUROPE = [(1, "eu", "10"), (2, "eu", "20")]


def fill(athena, location=""):
    athena.run(f"CREATE TABLE people (id bigint, region string, note string, salary int) {location}")
    athena.run(
        "INSERT INTO people VALUES (1, 'eu', '10', 100), (2, 'eu', '20', 200), (3, 'us', 'classified', 300),"
        " (4, NULL, 'classified', 400)"
    )


@pytest.fixture
def analyst(server, athena):
    fill(athena)
    return Analyst(server, athena)


@pytest.fixture
def european(analyst):
    """The session of one who sees the rows of Europe, without salaries."""
    analyst.show("people", "region = 'eu'", excluding=["salary"])
    return analyst.sql


def head(athena):
    return athena.value("""SELECT snapshot_id FROM "people$refs" WHERE name = 'main'""")


def test_every_part_of_a_query_sees_only_the_visible_cells(european):
    for query, rows in {
        "SELECT * FROM people ORDER BY id": EUROPE,
        "SELECT count(*) FROM people": [(2,)],
        "SELECT count(*) FROM people a, people b": [(4,)],
        "SELECT max(id) FROM people WHERE region <> 'eu' OR true": [(2,)],
        "SELECT x FROM (VALUES 2, 3) t(x) WHERE x IN (SELECT id FROM people)": [(2,)],
        "SELECT x FROM (VALUES 2, 3) t(x) WHERE NOT EXISTS (SELECT 1 FROM people WHERE id = x)": [(3,)],
        "SELECT x, id FROM (VALUES 3) t(x) LEFT JOIN people ON id = x": [(3, None)],
        "WITH p AS (SELECT id FROM people) SELECT max(id) FROM p UNION ALL SELECT count(*) FROM p": [(2,), (2,)],
        "SELECT count(*) FROM people TABLESAMPLE BERNOULLI (100)": [(2,)],
    }.items():
        assert european.rows(query) == rows, query


def test_a_hidden_column_is_like_one_that_does_not_exist(european):
    for name in ("salary", '"$path"', '"$pos"'):
        for query in ("SELECT {} FROM people", "SELECT id FROM people ORDER BY {}", "SELECT count({}) FROM people"):
            absent = european.error(query.format("absent"))
            assert european.error(query.format(name)) == absent.replace("absent", name.strip('"'))
    assert european.error("SELECT 1 FROM people a JOIN people b USING (salary)").startswith("COLUMN_NOT_FOUND")


def test_a_cell_shows_only_if_one_grant_covers_its_row_and_its_column(analyst):
    analyst.show("people", "region = 'eu'", ["id", "note"])
    second = analyst.show("people", "salary BETWEEN 200 AND 300", ["id", "salary"])
    assert analyst.sql.rows("SELECT * FROM people ORDER BY id") == [(1, "10", None), (2, "20", 200), (3, None, 300)]
    assert analyst.sql.rows("SELECT id FROM people WHERE salary IS NULL") == [(1,)]
    assert analyst.sql.rows("SELECT id FROM people WHERE salary = 100 OR note = 'classified'") == []
    assert analyst.sql.value("SELECT sum(CAST(note AS int)) FROM people") == 30

    analyst.lakeformation.revoke_permissions(**second)
    assert analyst.sql.rows("SELECT * FROM people ORDER BY id") == [(1, "10"), (2, "20")]
    analyst.grant("people", "SELECT")
    assert analyst.sql.value('SELECT count("$path") FROM people WHERE salary > 0') == 4


def test_no_expression_meets_a_hidden_value(server, athena):
    athena.run(
        "CREATE TABLE mixed AS SELECT id, id % 7 AS kind, word, ARRAY[word, word] AS words,"
        " MAP(ARRAY[word], ARRAY[word]) AS pairs,"
        " CAST(ROW(word, ARRAY[word]) AS row(one varchar, many array(varchar))) AS nested,"
        " IF(id % 7 = 0, -9223372036854775807 - 1, 65) AS number"
        " FROM (SELECT id, IF(id % 7 = 0, 'classified', CAST(id % 5 AS varchar)) AS word"
        " FROM UNNEST(sequence(1, 7000)) t(id))"
    )
    by_rows, by_cells = Analyst(server, athena), Analyst(server, athena)
    for one in (by_rows, by_cells):
        one.show("mixed", "kind > 0 OR id < 0 OR word LIKE '%x%y%'")
    by_cells.show("mixed", columns=["id"])
    for value in (
        "CAST(word AS int)",
        "CAST(words AS array(int))[1]",
        "cardinality(CAST(pairs AS map(int, int)))",
        "CAST(nested AS row(one int, many array(int))).many[1]",
        "transform(words, w -> CAST(w AS int))[2]",
        "1 / kind",
        "abs(number)",
        "-number",
        "number - (id % 5 + 1)",
        "CAST(number AS int)",
        "length(chr(number))",
        "IF(word = 'classified', fail(word), length(word))",
    ):
        for query in (
            f"SELECT count_if({value} > -100) FROM mixed",
            f"SELECT count(*) FROM mixed WHERE {value} > -100",
        ):
            athena.error(query)
            assert by_rows.sql.value(query) == by_cells.sql.value(query) == 6000, query
    join = "SELECT count(*) FROM mixed a JOIN mixed b ON CAST(a.word AS int) + 1 = b.id"
    assert by_rows.sql.value(join) == 6000
    # Nor can a failure tell that a hidden row exists.
    assert by_rows.sql.rows("SELECT id FROM mixed WHERE id = 7 AND IF(random() < 2, fail('there'), true)") == []


def test_filters_prune_files_and_failures_name_none(server, athena):
    athena.run("CREATE TABLE people (id bigint, region string) PARTITIONED BY (region)")
    athena.run("INSERT INTO people VALUES (1, 'eu'), (2, 'us'), (3, 'asia')")
    analyst = Analyst(server, athena)
    analyst.show("people", "region IN ('eu', 'asia')", ["id"])

    def lose(region):
        server.lose(athena.value(f"""SELECT "$path" FROM people WHERE region = '{region}'"""))

    lose("us")
    assert analyst.sql.value("SELECT sum(id) FROM people") == 4
    lose("asia")
    assert analyst.sql.value("SELECT sum(id) FROM people WHERE id < 3") == 1
    reason = analyst.sql.error("SELECT sum(id) FROM people")
    assert reason == "ICEBERG_MISSING_DATA: The query cannot use its files; the server's log has the cause"


def test_a_view_is_no_way_round(athena, analyst, european):
    athena.run("CREATE VIEW notes AS SELECT id, note FROM people")
    athena.run("CREATE VIEW pay AS SELECT sum(salary) AS total FROM people")
    assert european.error("SELECT * FROM notes").startswith("PERMISSION_DENIED")
    analyst.grant("notes", "SELECT")
    analyst.grant("pay", "SELECT")
    assert european.rows("SELECT * FROM notes ORDER BY id") == [(1, "10"), (2, "20")]
    assert european.error("SELECT * FROM pay").startswith("INVALID_VIEW")

    analyst.may_create_tables()
    european.run("CREATE VIEW own AS SELECT count(*) AS n FROM people")
    assert european.value("SELECT * FROM own") == 2


def test_filters_follow_columns_through_time_and_renames(athena, european):
    before = f"people FOR VERSION AS OF {head(athena)}"
    for change in ("region TO area", "note TO region", "salary TO note"):
        athena.run(f"ALTER TABLE people RENAME COLUMN {change}")
    athena.run("INSERT INTO people VALUES (5, 'us', 'eu', 500), (6, 'eu', 'us', 600)")
    now, then = european.run("SELECT * FROM people ORDER BY id"), european.run(f"SELECT * FROM {before} ORDER BY id")
    assert (now.names, now.rows) == (["id", "area", "region"], [*EUROPE, (6, "eu", "us")])
    assert (then.names, then.rows) == (["id", "region", "note"], EUROPE)

    athena.run("ALTER TABLE people DROP COLUMN area")
    athena.run("ALTER TABLE people RENAME COLUMN region TO area")
    athena.run("ALTER TABLE people ADD COLUMNS (region string)")
    athena.run("UPDATE people SET region = 'eu'")
    assert european.rows("SELECT id FROM people") == []


def test_an_old_snapshot_shows_nothing_that_a_filter_cannot_judge(server, athena, analyst):
    before = f"people FOR VERSION AS OF {head(athena)}"
    athena.run("ALTER TABLE people DROP COLUMN salary")
    athena.run("ALTER TABLE people ADD COLUMNS (secret boolean)")
    athena.run("UPDATE people SET secret = true WHERE id > 2")
    analyst.show("people", "secret IS NULL", excluding=["note"])
    assert analyst.sql.value("SELECT count(*) FROM people") == 2
    old = analyst.sql.run(f"SELECT * FROM {before}")
    assert (old.names, old.rows) == (["id", "region"], [])

    other = Analyst(server, athena)
    other.show("people", columns=["secret"])
    assert other.sql.error(f"SELECT count(*) FROM {before}").startswith("PERMISSION_DENIED")


def test_a_statement_copies_only_visible_cells(athena, analyst, european):
    analyst.may_create_tables()
    european.run("CREATE TABLE copy AS SELECT * FROM people")
    european.run("INSERT INTO copy SELECT id + 10, region, note FROM people")
    european.run(
        "MERGE INTO copy USING people p ON copy.id = p.id + 20"
        " WHEN NOT MATCHED THEN INSERT VALUES (p.id + 20, p.region, p.note)"
    )
    expected = [(number + more, region, note) for more in (0, 10, 20) for number, region, note in EUROPE]
    assert athena.rows("SELECT * FROM copy ORDER BY id") == expected


def test_descriptions_and_statistics_tell_nothing_of_the_rest(european):
    assert european.lines("SHOW COLUMNS IN people") == ["id", "region", "note"]
    assert european.lines("DESCRIBE people") == ["id\tbigint\t", "region\tstring\t", "note\tstring\t"]
    assert european.error("DESCRIBE people salary").startswith("COLUMN_NOT_FOUND")
    columns = "SELECT column_name, ordinal_position FROM information_schema.columns ORDER BY 2"
    assert european.rows(columns) == [("id", 1), ("region", 2), ("note", 3)]
    plan = ["Scan s3tablescatalog", "  Columns: id", "  Limited by Lake Formation"]
    assert [line.split("/")[0] for line in european.lines("EXPLAIN SELECT id FROM people WHERE id > 0")] == plan
    assert european.lines("EXPLAIN ANALYZE SELECT id FROM people")[3:5] == ["Rows: 2", "Bytes scanned: 0"]
    assert european.run("SELECT * FROM people").execution["Statistics"]["DataScannedInBytes"] == 0

    metadata = ("files", "snapshots", "partitions", "manifests", "history", "refs")
    for statement in (
        *(f'SELECT count(*) FROM "people${kind}"' for kind in metadata),
        "SHOW CREATE TABLE people",
        "SHOW TBLPROPERTIES people",
        "DESCRIBE FORMATTED people",
    ):
        assert european.error(statement).startswith("PERMISSION_DENIED"), statement


def test_listings_leave_out_tables_without_a_grant(athena, european):
    athena.run("CREATE TABLE other (x int)")
    assert european.lines("SHOW TABLES") == ["people"]
    assert european.rows("SELECT DISTINCT table_name FROM information_schema.columns") == [("people",)]
    assert european.error("DESCRIBE other").startswith("PERMISSION_DENIED")


def test_filters_hold_in_the_default_catalog(server, bucket):
    athena = Athena(server, database=unique("db").replace("-", "_"))
    athena.run(f"CREATE DATABASE {athena.database}")
    fill(athena, f"LOCATION 's3://{bucket}/people'")
    analyst = Analyst(server, athena, allow(["athena:*", "glue:Get*", "lakeformation:GetDataAccess"]))
    assert analyst.sql.error("SELECT id FROM people").startswith("PERMISSION_DENIED")
    analyst.show("people", "region = 'eu'", excluding=["salary"])
    assert analyst.sql.rows("SELECT * FROM people ORDER BY id") == EUROPE
    assert analyst.sql.lines("SHOW COLUMNS IN people") == ["id", "region", "note"]
    assert analyst.sql.error('SELECT * FROM "people$files"').startswith("PERMISSION_DENIED")


def test_a_filter_takes_struct_fields_and_typed_constants(server, athena):
    athena.run("CREATE TABLE events (id int, day date, place struct<land:string>, tags array<string>)")
    athena.run(
        "INSERT INTO events VALUES (1, DATE '2025-01-01', ROW('it''s'), NULL),"
        " (2, DATE '2024-01-01', ROW('it''s'), NULL),"
        " (3, DATE '2025-01-01', ROW('IT''S'), NULL), (4, DATE '2025-01-01', NULL, NULL)"
    )
    analyst = Analyst(server, athena)
    analyst.show("events", """"Place".land = 'it''s' AND NOT DATE '2025-01-01' > day AND id != -1""")
    assert analyst.sql.rows("SELECT id, place, tags FROM events") == [(1, "{land=it's}", None)]
    for expression in (
        "id = id",
        "abs(id) = 1",
        "id = NULL",
        "id IN (SELECT 1)",
        "id = ?",
        "id = 'one'",
        "absent = 1",
        "tags IS NULL",
        "place IS NULL",
        "id = 1; DROP TABLE events",
        "id = 1" + " OR id = 1" * 205,
    ):
        with refused("InvalidInputException"):
            analyst.show("events", expression)
