"""Limits past which Firn does less, and those whose size a request cannot state exactly."""

import pytest
import requests

from support.athena import Athena
from support.checks import eventually
from support.rest import Rest
from support.server import Server


def test_a_condition_past_what_prunes_gives_the_same_rows(athena):
    athena.run("CREATE TABLE t (id int) PARTITIONED BY (id)")
    athena.run("INSERT INTO t VALUES 1, 150, 151")
    computed = " OR ".join(f"id = abs({-number})" for number in range(151))
    assert athena.rows(f"SELECT id FROM t WHERE {computed} ORDER BY id") == [(1,), (150,)]
    tables, listed = " UNION ALL ".join(["TABLE t"] * 300), ", ".join(map(str, range(151, 651)))
    assert athena.value(f"SELECT sum(id) FROM ({tables}) WHERE id IN ({listed})") == 300 * 151


def test_a_page_of_wide_rows_ends_early(athena):
    execution = athena.run("SELECT rpad('', 1000000, 'a') FROM UNNEST(sequence(1, 12)) t(n)").execution
    pages = athena.client.get_paginator("get_query_results").paginate(QueryExecutionId=execution["QueryExecutionId"])
    assert [len(page["ResultSet"]["Rows"]) for page in pages] == [1 + 9, 3]


@pytest.mark.slow
def test_a_batch_of_a_result_has_a_size(tmp_path):
    with Server(tmp_path, "--query-memory-mib", "8192") as server:
        sql = "SELECT rpad('', 600000 + n, 'a') FROM UNNEST(sequence(1, 2000)) t(n)"
        assert Athena(server).error(sql).startswith("PAGE_TOO_LARGE")


@pytest.mark.slow
def test_only_the_oldest_tables_have_figures(own_server):
    rest = Rest.in_new_bucket(own_server)
    for number in range(10_001):
        rest.create(f"t{number}")
    own_server.client("s3tables").put_table_bucket_metrics_configuration(tableBucketARN=rest.arn)

    def listed():
        lines = requests.get(f"{own_server.url}/metrics", headers=rest.headers, timeout=60).text.splitlines()
        return {line.split('table="')[1].split('"')[0] for line in lines if line.startswith("firn_table_requests")}

    assert eventually(listed) == {f"t{number}" for number in range(10_000)}
