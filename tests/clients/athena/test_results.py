import pytest

from support.athena import Athena, QueryError
from support.checks import eventually, refused
from support.rest import bucket_and_key
from support.server import ACCOUNT, Server

UUID = "12151fd2-7586-11e9-8f9e-2a86e4085a59"
FORMS = [
    ("true", "true", "boolean", 0),
    ("TINYINT '-128'", "-128", "tinyint", 3),
    ("SMALLINT '7'", "7", "smallint", 5),
    ("7", "7", "integer", 10),
    ("BIGINT '-9223372036854775808'", "-9223372036854775808", "bigint", 19),
    ("REAL '0.1'", "0.1", "float", 17),
    ("1e7", "1.0E7", "double", 17),
    ("-infinity()", "-Infinity", "double", 17),
    ("CAST(-0.0000000001 AS decimal(38, 12))", "-0.000000000100", "decimal", 38),
    ("DECIMAL '12'", "12", "decimal", 2),
    ("''", "", "varchar", 0),
    ("CAST('雪' AS varchar)", "雪", "varchar", 2147483647),
    ("X'00ff61'", "00 ff 61", "varbinary", 1073741824),
    ("JSON '{\"a\": 1}'", '{"a":1}', "json", 0),
    (f"UUID '{UUID}'", UUID, "uuid", 0),
    ("DATE '0001-01-01'", "0001-01-01", "date", 0),
    ("TIME '01:02:03'", "01:02:03.000", "time", 0),
    ("TIMESTAMP '1969-12-31 23:59:59.5'", "1969-12-31 23:59:59.500", "timestamp", 1),
    ("TIMESTAMP '2020-01-02 03:04:05.000006'", "2020-01-02 03:04:05.000006", "timestamp", 6),
    ("TIMESTAMP '1960-01-02 03:04:05.000000009'", "1960-01-02 03:04:05.000000009", "timestamp", 9),
    ("TIMESTAMP '2020-01-02 03:04:05.000 UTC'", "2020-01-02 03:04:05.000 UTC", "timestamp with time zone", 3),
    (
        "TIMESTAMP '2020-07-01 00:00:00.000 UTC' AT TIME ZONE 'America/New_York'",
        "2020-06-30 20:00:00.000 America/New_York",
        "timestamp with time zone",
        3,
    ),
    ("INTERVAL '-26' HOUR", "-1 02:00:00.000", "interval day to second", 0),
    ("INTERVAL '14' MONTH", "1-2", "interval year to month", 0),
    ("INTERVAL '-14' MONTH", "-1-2", "interval year to month", 0),
    ("DATE '9999-12-31'", "9999-12-31", "date", 0),
    ("date_add('day', 1, DATE '9999-12-31')", "+10000-01-01", "date", 0),
    ("ARRAY[ARRAY['a', NULL], NULL, ARRAY[]]", "[[a, null], null, []]", "array", 0),
    ("MAP(ARRAY['k', 'l'], ARRAY[1.5, NULL])", "{k=1.5, l=null}", "map", 0),
    ("CAST(ROW(1, 'x') AS row(a int, b varchar))", "{a=1, b=x}", "row", 0),
    ("ROW(NULL, DATE '2020-01-02')", "{field0=null, field1=2020-01-02}", "row", 0),
    ("CAST(NULL AS bigint)", None, "bigint", 19),
    ("NULL", None, "unknown", 0),
]


def wide_rows(count):
    """Of about 100 bytes each."""
    return f"SELECT x, lpad('', 100, '.') AS dots FROM UNNEST(sequence(1, {count})) t(x) ORDER BY x"


def test_every_type_has_athenas_text_and_column_info(athena):
    result = athena.run("SELECT " + ", ".join(sql for sql, *_ in FORMS))
    shown = zip(FORMS, result.text[0], result.columns, strict=True)
    assert [(form[0], text, column["Type"], column["Precision"]) for form, text, column in shown] == FORMS
    assert result.names[:2] == ["_col0", "_col1"]


def test_an_empty_result_has_its_header_and_columns(athena):
    result = athena.run("SELECT 1.50 AS Price WHERE false")
    assert (result.names, result.types, result.rows) == (["Price"], ["decimal(3,2)"], [])


def test_pages_hold_every_row_once_and_can_be_read_again(athena, client):
    execution_id = athena.run(wide_rows(2500)).execution["QueryExecutionId"]
    pages = list(client.get_paginator("get_query_results").paginate(QueryExecutionId=execution_id))
    assert [len(page["ResultSet"]["Rows"]) for page in pages] == [1000, 1000, 501]
    firsts = [row["Data"][0]["VarCharValue"] for page in pages for row in page["ResultSet"]["Rows"]]
    assert firsts == ["x", *map(str, range(1, 2501))]

    again = client.get_query_results(QueryExecutionId=execution_id, NextToken=pages[0]["NextToken"], MaxResults=1)
    assert again["ResultSet"]["Rows"] == pages[1]["ResultSet"]["Rows"][:1]
    header = client.get_query_results(QueryExecutionId=execution_id, MaxResults=1)
    after = client.get_query_results(QueryExecutionId=execution_id, NextToken=header["NextToken"], MaxResults=1)
    assert after["ResultSet"]["Rows"] == pages[0]["ResultSet"]["Rows"][1:2]

    other = athena.run("SELECT 1").execution["QueryExecutionId"]
    with refused("InvalidRequestException", "not one of this result"):
        client.get_query_results(QueryExecutionId=other, NextToken=pages[0]["NextToken"])


@pytest.mark.embedded
def test_a_damaged_result_is_an_error_and_not_other_rows(server, athena, client):
    execution_id = athena.run("SELECT 'right'").execution["QueryExecutionId"]
    file = server.data / "query-results" / execution_id
    whole = file.read_bytes()
    for damaged in (whole.replace(b"right", b"wrong"), whole[:-1], bytes(len(whole))):
        file.write_bytes(damaged)
        with refused("InternalServerException", "lost or damaged"):
            client.get_query_results(QueryExecutionId=execution_id)


@pytest.mark.embedded
def test_results_keep_within_their_disk_space(tmp_path):
    with Server(tmp_path, "--query-results-mib", "1") as server:
        athena = Athena(server)
        assert athena.error(wide_rows(9000)).startswith("EXCEEDED_OUTPUT_LIMIT")
        ids = [athena.wait(athena.start(wide_rows(4000)))["QueryExecutionId"] for _ in range(3)]
        eventually(lambda: {file.name for file in (server.data / "query-results").iterdir()} == set(ids[1:]))
        with refused("InvalidRequestException", "no longer stored"):
            athena.result(ids[0])
        assert len(athena.result(ids[2]).rows) == 4000


@pytest.fixture
def to_bucket(bucket):
    return {"ResultConfiguration": {"OutputLocation": f"s3://{bucket}/results"}}


@pytest.fixture
def read(s3):
    return lambda location: s3.get_object(**bucket_and_key(location))["Body"].read().decode()


def output_of(result):
    return result.execution["ResultConfiguration"]["OutputLocation"]


def test_a_query_leaves_a_csv_file(athena, bucket, to_bucket, read):
    result = athena.run('SELECT \'a"b,\nc\' AS "x""", \'\' AS empty, NULL AS absent, 1.50 AS n', **to_bucket)
    assert output_of(result) == f"s3://{bucket}/results/{result.execution['QueryExecutionId']}.csv"
    assert read(output_of(result)) == '"x""","empty","absent","n"\n"a""b,\nc","",,"1.50"\n'
    lines = read(output_of(athena.run(wide_rows(10000), **to_bucket))).splitlines()
    assert lines[1:] == [f'"{number}","{"." * 100}"' for number in range(1, 10001)]


def test_other_statements_leave_text_and_manifests(athena, client, to_bucket, read):
    assert read(output_of(athena.run("CREATE TABLE t (id int) PARTITIONED BY (id)", **to_bucket))) == ""
    listing = output_of(athena.run("SHOW TABLES", **to_bucket))
    assert (listing[-4:], read(listing)) == (".txt", "t\n")

    insert = athena.run("INSERT INTO t VALUES 1, 2", **to_bucket)
    assert (insert.names, insert.rows, insert.update_count) == (["rows"], [], 2)
    files = sorted(athena.lines('SELECT file_path FROM "t$files"'))
    assert sorted(read(insert.execution["Statistics"]["DataManifestLocation"]).splitlines()) == files
    manifest = client.get_query_results(
        QueryExecutionId=insert.execution["QueryExecutionId"], QueryResultType="DATA_MANIFEST"
    )
    assert sorted(row["Data"][0]["VarCharValue"] for row in manifest["ResultSet"]["Rows"]) == files


def test_a_bad_output_location_is_refused_before_anything_runs(athena, catalog, bucket):
    athena.run("CREATE TABLE t (id int)")

    def insert(**configuration):
        athena.run("INSERT INTO t VALUES 1", ResultConfiguration=configuration)

    for location, complaint in {
        "/results": "not of the form",
        "s3://no-such-bucket/": "does not exist",
        f"s3://{bucket}/{'k' * 950}/{'k' * 25}": "key",
        catalog.load_table("shop.t").location(): "warehouse",
    }.items():
        with pytest.raises(QueryError, match=complaint):
            insert(OutputLocation=location)
    with refused("AccessDeniedException", "ExpectedBucketOwner"):
        insert(OutputLocation=f"s3://{bucket}", ExpectedBucketOwner="999999999999")
    insert(OutputLocation=f"s3://{bucket}", ExpectedBucketOwner=ACCOUNT)
    assert athena.value("SELECT count(*) FROM t") == 1
