"""Engines that have only the catalog's address and a user's credential."""

import pytest

from support.access import ROOT, allow, make_user, set_rights, unique
from support.backends import Cluster
from support.engines import duckdb
from support.engines.recipes import recipe
from support.engines.table import on
from support.rest import Rest
from support.server import Server
from support.table_commands import scan_ids

READ = ["s3tables:Get*", "s3tables:List*"]


@pytest.fixture
def firn(tmp_path):
    """Java renews a key in its last five minutes, so here it does from the start."""
    with Server(tmp_path, "--vended-seconds", "299") as running:
        yield running


def work_as(firn, arn, user, sql, create):
    """Writes and reads as the user, who then loses the right to write."""
    sql(f"CREATE TABLE {create} AS SELECT CAST(1 AS BIGINT) AS id")
    table = create.split()[0]
    sql(f"INSERT INTO {table} VALUES (2), (3)")
    sql(f"DELETE FROM {table} WHERE id = 2")
    assert sql(f"SELECT id FROM {table} ORDER BY id") == [{"id": 1}, {"id": 3}]
    set_rights(firn, user, allow(READ))
    with pytest.raises(Exception, match=r"403|not authorized"):
        sql(f"INSERT INTO {table} VALUES (4)")
    assert sql(f"SELECT sum(id) AS total FROM {table}") == [{"total": 4}]
    assert {line["caller"] for line in firn.log() if line.get("protocol") == "s3"} == {user.arn}
    assert scan_ids(firn.catalog(arn).load_table("shop.t")) == [1, 3]


def connect_spark(engine, firn, arn, user, delegation):
    """Returns the name of a new catalog."""
    name = unique("c").replace("-", "_")
    usual = [
        line for line in recipe("Spark", firn, arn).splitlines() if ".catalog.lake" in line and "lake.rest." not in line
    ]
    for line in usual + recipe("Spark with vended keys", firn, arn, user.keys).splitlines():
        setting = line.replace("catalog.lake", f"catalog.{name}").replace("vended-credentials", delegation)
        engine.session.conf.set(*setting.split("=", 1))
    return name


@on("spark")
def test_spark_uses_and_renews_vended_keys(engine, firn):
    arn, user = Rest.in_new_bucket(firn).arn, make_user(firn, allow("s3tables:*"))
    name = connect_spark(engine, firn, arn, user, "vended-credentials")
    work_as(firn, arn, user, engine.sql, f"{name}.shop.t USING iceberg")
    assert {line["status"] for line in firn.log() if line.get("operation") == "loadCredentials"} == {200}


@on("spark")
def test_spark_moves_data_straight_to_the_store_by_remote_signing(engine, backends, tmp_path):
    with Cluster(backends, tmp_path) as cluster:
        firn = cluster.node()
        arn = Rest.in_new_bucket(firn).arn
        name = connect_spark(engine, firn, arn, ROOT, "remote-signing")
        table = f"{name}.shop.t"
        # Parts of the least size, so that this file has two.
        engine.session.conf.set(f"spark.sql.catalog.{name}.s3.multipart.part-size-bytes", 5 << 20)
        engine.sql(f"CREATE TABLE {table} USING iceberg AS SELECT id, uuid() AS pad FROM range(450000)")
        engine.sql(f"DELETE FROM {table} WHERE id >= 3")
        assert engine.sql(f"SELECT sum(id) AS total FROM {table}") == [{"total": 3}]
        through_firn = {line["operation"] for line in firn.log() if line.get("protocol") == "s3"}
        assert through_firn == {"CreateMultipartUpload", "CompleteMultipartUpload"}
        assert scan_ids(firn.catalog(arn).load_table("shop.t")) == [0, 1, 2]


def test_duckdb_uses_vended_keys(firn, tmp_path):
    arn, user = Rest.in_new_bucket(firn).arn, make_user(firn, allow("s3tables:*"))
    with duckdb.start(firn, arn, tmp_path, recipe("DuckDB with vended keys", firn, arn, user.keys)) as engine:
        work_as(firn, arn, user, engine.sql, "t")
