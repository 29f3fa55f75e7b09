"""Statements that use several catalogs."""

import uuid

from support.athena import Athena
from support.rest import Rest


def test_one_statement_reads_the_default_catalog_and_two_table_buckets(server, athena, bucket):
    other, database = Athena.in_bucket(server, Rest.in_new_bucket(server).arn), f"db_{uuid.uuid4().hex}"
    athena.run(f"CREATE DATABASE AwsDataCatalog.{database} LOCATION 's3://{bucket}/db'")
    # Tables of one name, so that only their catalogs tell them apart.
    athena.run("CREATE TABLE t AS SELECT * FROM (VALUES (1, 'ann'), (2, 'bob'), (3, 'cy')) v(id, name)")
    other.run("CREATE TABLE t AS SELECT * FROM (VALUES (1, 10), (1, 20), (2, 10), (4, 10)) v(id, item)")
    athena.run(f"CREATE TABLE AwsDataCatalog.{database}.t AS SELECT * FROM (VALUES (10, 5), (20, 7)) v(item, price)")

    sales = f'"{other.catalog}".shop.t JOIN AwsDataCatalog.{database}.t USING (item)'
    totals = athena.rows(f"SELECT name, sum(price) FROM {sales} JOIN t USING (id) GROUP BY 1 ORDER BY 1")
    assert totals == [("ann", 12), ("bob", 5)]
    assert athena.run(f"DELETE FROM t WHERE id IN (SELECT id FROM {sales} WHERE price = 7)").update_count == 1
    assert athena.rows("SELECT id FROM t ORDER BY 1") == [(2,), (3,)]
    assert other.value("SELECT count(*) FROM t") == 4
