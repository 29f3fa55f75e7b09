"""What PostgreSQL's rows and changes become."""

import datetime
import math
import random
import uuid
from decimal import Decimal

import pytest

from support.ingest import becomes

UTC = datetime.UTC
UUID = "f81d4fae-7dec-11d0-a765-00a0c91e6bf6"
# The type, a literal, and what PyIceberg reads.
VALUES = [
    ("boolean", "t", True),
    ("smallint", "-32768", -32768),
    ("bigint", "9223372036854775807", 2**63 - 1),
    ("real", "1.5", 1.5),
    ("float8", "0.1", 0.1),
    ("float8", "-Infinity", -math.inf),
    ("float8", "5e-324", 5e-324),
    ("numeric(38,10)", "-1234567890123456789012345678.0123456789", Decimal("-1234567890123456789012345678.0123456789")),
    ("numeric", "1e-40", f"0.{'0' * 39}1"),
    ("text", "tab\t\\N\n日本'", "tab\t\\N\n日本'"),
    ("text", "", ""),
    ("char(3)", "a", "a  "),
    ("bytea", "\\x00ff5c", b"\0\xff\\"),
    ("date", "0001-01-01", datetime.date(1, 1, 1)),
    ("time", "23:59:59.999999", datetime.time(23, 59, 59, 999999)),
    ("timestamp", "1969-12-31 23:59:59.5", datetime.datetime(1969, 12, 31, 23, 59, 59, 500000)),
    ("timestamptz", "2026-01-01 09:00+09", datetime.datetime(2026, 1, 1, tzinfo=UTC)),
    ("interval", "1 month 2 seconds", "P1MT2S"),
    ("uuid", UUID, uuid.UUID(UUID)),
    ("json", '{"a":  1}', '{"a":  1}'),
    ("jsonb", '{"a":[1]}', '{"a": [1]}'),
    ("int[]", "{1,NULL}", [1, None]),
    ("text[]", '{"a,b","NULL","\\"",""}', ["a,b", "NULL", '"', ""]),
    ("timestamptz[]", '{"2026-01-01 00:00Z"}', [datetime.datetime(2026, 1, 1, tzinfo=UTC)]),
    ("bigint[]", "{}", []),
    ("mood", "glad", "glad"),
    ("price", "1.5", Decimal("1.50")),
]
MISFITS = [
    ("numeric(5,2)", "NaN"),
    ("date", "infinity"),
    ("date", "0044-03-15 BC"),
    ("timestamptz", "-infinity"),
    ("time", "24:00:00"),
    ("int[]", "{{1},{2}}"),
    ("int[]", "[0:0]={1}"),
]


def copied_and_followed(target, db, cases):
    """A row of these values from the first copy, one from the log, and one of nulls."""
    db.run("CREATE TYPE mood AS ENUM ('glad'); CREATE DOMAIN price AS numeric(9,2)")
    db.run(f"CREATE TABLE t (id int PRIMARY KEY, {', '.join(f'c{n} {case[0]}' for n, case in enumerate(cases))})")
    db.run(f"INSERT INTO t VALUES (1{', %s' * len(cases)})", *(case[1] for case in cases))
    target.follow(db.arn)
    db.run(f"INSERT INTO t VALUES (2{', %s' * len(cases)})", *(case[1] for case in cases))
    db.run("INSERT INTO t VALUES (3)")
    target.shows("SELECT count(*) FROM t", [(3,)])
    return [{name: value for name, value in row.items() if name != "id"} for row in target.scan("t")]


def long_text(seed):
    """Too long and too random to stay in its row."""
    return random.Random(seed).randbytes(8000).hex()


def test_each_type_arrives_alike_by_copy_and_by_log(target, db):
    row = {f"c{n}": case[2] for n, case in enumerate(VALUES)} | {"_rescued": None}
    assert copied_and_followed(target, db, VALUES) == [row, row, dict.fromkeys(row)]


def test_a_value_that_iceberg_cannot_hold_is_rescued(target, db):
    texts = {f"c{n}": text for n, (_, text) in enumerate(MISFITS)}
    row = dict.fromkeys(texts) | {"_rescued": texts}
    assert copied_and_followed(target, db, MISFITS) == [row, row, dict.fromkeys(row)]


def test_unchanged_toast_values_survive_updates_changed_keys_and_compaction(target, db):
    db.run("CREATE TABLE t (id int PRIMARY KEY, n int, body text)")
    db.run("INSERT INTO t VALUES (1, 0, %s), (2, 0, %s)", long_text(1), long_text(2))
    target.follow(db.arn)
    for change in [
        "UPDATE t SET n = 1",
        "UPDATE t SET id = id + 10; UPDATE t SET n = 2",
        "UPDATE t SET id = 0 WHERE id = 11; UPDATE t SET id = 11 WHERE id = 12; UPDATE t SET id = 12 WHERE id = 0",
        f"INSERT INTO t VALUES (3, 0, '{long_text(3)}'); UPDATE t SET n = 3",
    ]:
        db.run(change)
        query = "SELECT id, n, body FROM t ORDER BY id"
        target.shows(query, db.run(query))
        target.athena.run("OPTIMIZE t REWRITE DATA USING BIN_PACK")
    assert target.reloads() == []


def test_a_transaction_appears_at_once_in_all_its_tables(target, db):
    db.run("CREATE TABLE a (id int PRIMARY KEY, n int); CREATE TABLE b (LIKE a INCLUDING ALL)")
    db.run("INSERT INTO a VALUES (1, 0); INSERT INTO b VALUES (1, 0)")
    target.follow(db.arn)
    seen = set()
    while len(seen) < 5:
        db.run("UPDATE a SET n = n + 1; UPDATE b SET n = n + 1")
        for first, second in "ab", "ba":
            earlier, later = (target.athena.value(f"SELECT n FROM {table}") for table in (first, second))
            assert later >= earlier
        [(left, right)] = target.athena.rows("SELECT a.n, b.n FROM a, b")
        assert left == right
        seen.add(left)


def test_a_transaction_larger_than_the_buffer_is_one_snapshot(target, db):
    db.run("CREATE TABLE t (id int PRIMARY KEY, n int, pad text); INSERT INTO t VALUES (0, 0, '')")
    target.follow(db.arn)
    db.run(
        "INSERT INTO t SELECT n, 0, repeat('x', 1000) FROM generate_series(1, 60000) n;"
        " UPDATE t SET n = 1 WHERE id % 2 = 0; DELETE FROM t WHERE id % 3 = 0"
    )
    query = "SELECT count(*), sum(id), sum(n) FROM t"
    target.shows(query, db.run(query))
    assert len(target.table("t").snapshots()) == 2


def test_truncate_and_added_columns_need_no_new_copy(target, db):
    db.run("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2)")
    target.follow(db.arn)
    db.run("INSERT INTO t VALUES (3); TRUNCATE t; INSERT INTO t VALUES (2), (4)")
    target.shows("SELECT id FROM t ORDER BY id", [(2,), (4,)])
    db.run("INSERT INTO t VALUES (5)")
    db.run("""ALTER TABLE t ADD "Note" text; UPDATE t SET "Note" = 'x' WHERE id = 4""")
    target.shows("SELECT id, note FROM t ORDER BY id", [(2, None), (4, "x"), (5, None)])
    assert target.reloads() == []


@pytest.mark.parametrize(
    ("change", "query"),
    [
        ("ALTER TABLE t ADD m int DEFAULT 7", "SELECT id, m FROM t"),
        ("ALTER TABLE t ADD m int DEFAULT 7; ALTER TABLE t ALTER m DROP DEFAULT", "SELECT id, m FROM t"),
        ("ALTER TABLE t ALTER n TYPE text USING 'n' || n", "SELECT id, n FROM t"),
        ("ALTER TABLE t ALTER n TYPE int USING n + 1", "SELECT id, n FROM t"),
        ("ALTER TABLE t RENAME n TO m", "SELECT id, m FROM t"),
        ("ALTER TABLE t DROP n; ALTER TABLE t ADD n int", "SELECT id, n FROM t"),
        ("CREATE TABLE u (id int PRIMARY KEY); INSERT INTO u VALUES (5)", "SELECT id FROM u"),
    ],
)
def test_a_change_that_the_log_does_not_carry_causes_a_new_copy(target, db, change, query):
    db.run("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 1)")
    target.follow(db.arn)
    db.run(change)
    db.run("INSERT INTO t VALUES (2)")
    target.shows(f"{query} ORDER BY id", db.run(f"{query} ORDER BY id"))
    assert target.reloads()


def test_rows_without_a_key_are_counted_out_one_by_one(target, db):
    db.run("CREATE TABLE t (n int, x float8, body text); ALTER TABLE t REPLICA IDENTITY FULL")
    db.run("INSERT INTO t SELECT n / 3, 'NaN', %s FROM generate_series(0, 8) n", long_text(1))
    db.run("INSERT INTO t VALUES (NULL), (NULL)")
    target.follow(db.arn)
    for n in "= 0", "IS NULL":
        db.run(f"DELETE FROM t WHERE ctid = (SELECT min(ctid) FROM t WHERE n {n})")
    db.run("UPDATE t SET n = 5 WHERE ctid = (SELECT min(ctid) FROM t WHERE n = 1)")
    query = "SELECT n, body, count(*) FROM t GROUP BY n, body ORDER BY n"
    target.shows(query, db.run(query))


def test_a_partitioned_table_is_one_table_with_partitions_of_its_own(target, db):
    db.run("CREATE TABLE t (id int, day date, PRIMARY KEY (id, day)) PARTITION BY RANGE (id)")
    db.run("CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10); CREATE TABLE high PARTITION OF t DEFAULT")
    db.run("INSERT INTO t VALUES (1, '2026-01-01'), (20, '2026-02-01')")
    target.configure("t", PartitionSpec=[{"FieldName": "day", "FunctionSpec": "month"}])
    target.follow(db.arn)
    query = "SELECT id, day FROM t ORDER BY id"
    for change in "UPDATE t SET id = 30, day = '2026-03-01' WHERE id = 1", "INSERT INTO t VALUES (2, '2026-01-01')":
        db.run(change)
        target.shows(query, db.run(query))
    db.run("TRUNCATE high")
    target.shows(query, db.run(query))
    assert target.athena.lines("SHOW TABLES") == ["t"]
    assert [field.name for field in target.table("t").spec().fields] == ["day_month"]


def test_odd_names_stay_names(target, db):
    table = '''"My ""shop""; --"."a'b"'''
    db.run('CREATE SCHEMA "My ""shop""; --"')
    db.run(f'CREATE TABLE {table} ("Id" int PRIMARY KEY, id text, _rescued int); INSERT INTO {table} VALUES (1)')
    target.follow(db.arn)
    db.run(f"UPDATE {table} SET id = 'x', _rescued = 2")
    becomes(lambda: [list(row.values()) for row in target.scan("my__shop______a_b")], [[1, "x", 2, None]])


def test_a_target_of_version_3_gets_vectors(target, db):
    db.run("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t SELECT n, 0 FROM generate_series(1, 9) n")
    target.follow(db.arn)
    query = "SELECT id, n FROM t ORDER BY id"
    for turn in range(3):
        db.run(f"UPDATE t SET n = n + 1 WHERE id % 4 = {turn}")
        target.shows(query, db.run(query))
        if turn == 0:
            target.athena.run("ALTER TABLE t SET TBLPROPERTIES ('format-version' = '3')")
    assert [(row["id"], row["n"]) for row in target.scan("t")] == db.run(query)
    assert ("PUFFIN",) in target.athena.rows('SELECT file_format FROM "t$files"')
    assert target.table("t").properties["firn.history.max-snapshots"] == "1000"
