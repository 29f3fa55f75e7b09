"""Objects in an S3-compatible store."""

import io
import itertools
import random
import types

import pyarrow as pa
import pytest

from support.checks import eventually, refused
from support.ingest import Lake
from support.proxy import Proxy


def through(backends, meddle=lambda request, forward: forward()):
    return Proxy(types.SimpleNamespace(port=backends.store.weed.port), meddle)


def node_behind(cluster, proxy, *flags):
    return cluster.node("--storage-endpoint", proxy.variables["AWS_ENDPOINT_URL"], *flags)


def test_a_table_is_plain_iceberg_in_the_store_as_soon_as_it_is_committed(cluster, backends):
    lake = Lake(cluster.node())
    lake.athena.run("CREATE TABLE t (id bigint)")
    table = lake.table("t")
    table.append(pa.table({"id": [1, 2]}))
    [task] = table.scan().plan_files()
    stored = backends.store.keys(cluster.stored_key(table.location()))
    assert {cluster.stored_key(table.metadata_location), cluster.stored_key(task.file.file_path)} <= set(stored)
    assert lake.athena.value("SELECT sum(id) FROM t") == 3


def test_throttling_and_lost_replies_are_retried(cluster, backends):
    rng, seen = random.Random(1), set()

    def meddle(request, forward):
        trouble = rng.random() if (request.command, request.path) not in seen else 1
        seen.add((request.command, request.path))
        if trouble < 0.2:
            return 503, {}, b"<Error><Code>SlowDown</Code></Error>"
        answer = forward()
        return None if trouble < 0.5 else answer

    with through(backends, meddle) as proxy:
        node = node_behind(cluster, proxy, "--storage-direct", "false")
        lake, s3 = Lake(node), node.client("s3")
        lake.athena.run("CREATE TABLE t AS SELECT 0 AS id")
        for number in range(1, 5):
            lake.athena.run(f"INSERT INTO t VALUES {number}")
            lake.table("t").append(pa.table({"id": pa.array([-number], pa.int32())}))
        lake.athena.run("OPTIMIZE t REWRITE DATA USING BIN_PACK")
        assert [row["id"] for row in lake.scan("t")] == list(range(-4, 5))
        s3.create_bucket(Bucket="files")
        for key in "abcdefgh":
            s3.put_object(Bucket="files", Key=key, Body=b"first", IfNoneMatch="*")
            with refused("PreconditionFailed"):
                s3.put_object(Bucket="files", Key=key, Body=b"second", IfNoneMatch="*")


def test_a_large_upload_keeps_its_bytes_and_headers(cluster):
    s3, content = cluster.node().client("s3"), random.Random(1).randbytes(20 << 20)
    s3.create_bucket(Bucket="files")
    s3.upload_fileobj(io.BytesIO(content), "files", "big", {"Metadata": {"by": "me"}, "ContentType": "a/b"})
    reply = s3.get_object(Bucket="files", Key="big")
    assert (reply["Body"].read() == content, reply["Metadata"], reply["ContentType"]) == (True, {"by": "me"}, "a/b")
    assert s3.get_object(Bucket="files", Key="big", Range="bytes=-5")["Body"].read() == content[-5:]
    with refused("InvalidArgument", "backslash"):
        s3.put_object(Bucket="files", Key="..\\other")


@pytest.mark.parametrize("cache_mib", [0, 64])
def test_queries_and_compaction_read_through_the_cache(cluster, backends, cache_mib):
    with through(backends) as proxy:
        lake = Lake(node := node_behind(cluster, proxy, "--storage-cache-mib", str(cache_mib)))
        rows = (
            "SELECT a * 1000 + b AS id, uuid() AS pad FROM UNNEST(sequence(1, 100)) s(a), UNNEST(sequence(1, 999)) t(b)"
        )
        lake.athena.run(f"CREATE TABLE t AS {rows}")
        lake.athena.run(f"INSERT INTO t {rows}")
        lake.athena.run("DELETE FROM t WHERE id % 2 = 0")
        lake.athena.run("OPTIMIZE t REWRITE DATA USING BIN_PACK")
        requests = []
        for _ in range(2):
            proxy.requests.clear()
            assert lake.athena.rows("SELECT count(DISTINCT pad), min(id) FROM t") == [(100_000, 1001)]
            requests.append(len([path for _, path in proxy.requests if path.endswith(".parquet")]))
        assert (requests[1] == 1) == (cache_mib > 0), requests
        assert sum(file.stat().st_blocks * 512 for file in (node.data / "cache").iterdir()) <= cache_mib << 20


def test_each_of_a_tables_files_has_its_encryption_and_storage_class(cluster, backends):
    lake = Lake(node := cluster.node())
    s3tables, named = node.client("s3tables"), {"tableBucketARN": lake.bucket_arn, "namespace": "shop", "name": "t"}
    kms = {"sseAlgorithm": "aws:kms", "kmsKeyArn": "arn:aws:kms:eu-west-1:123456789012:key/absent"}
    with refused("BadRequestException", "does not encrypt with aws:kms"):
        s3tables.put_table_bucket_encryption(tableBucketARN=lake.bucket_arn, encryptionConfiguration=kms)
    s3tables.create_table(
        **named,
        format="ICEBERG",
        metadata={"iceberg": {"schema": {"fields": [{"name": "id", "type": "long"}]}}},
        encryptionConfiguration={"sseAlgorithm": "AES256"},
        storageClassConfiguration={"storageClass": "INTELLIGENT_TIERING"},
    )
    lake.athena.run("INSERT INTO t VALUES 1")
    lake.table("t").append(pa.table({"id": [2]}))
    lake.athena.run("CREATE TABLE plain AS SELECT * FROM t")

    def placements(table):
        keys = backends.store.keys(cluster.stored_key(lake.table(table).location()))
        heads = [backends.store.s3.head_object(Bucket="store", Key=key) for key in keys]
        return {(head.get("ServerSideEncryption"), head.get("StorageClass", "STANDARD")) for head in heads}

    assert (placements("t"), placements("plain")) == ({("AES256", "INTELLIGENT_TIERING")}, {(None, "STANDARD")})
    assert lake.scan("plain") == [{"id": 1}, {"id": 2}]


def test_idle_tables_cause_no_request_to_the_store(cluster, backends):
    with through(backends) as proxy:
        lake = Lake(node_behind(cluster, proxy, "--automatic-maintenance", "true"))
        lake.athena.run("CREATE TABLE t AS SELECT 1 AS id")
        soon = "SELECT 1 FROM jobs WHERE kind IN ('review', 'compaction', 'metadata-removal')"
        eventually(lambda: not cluster.query(soon))
        proxy.requests.clear()
        for _ in itertools.repeat(None, 3):
            beat = cluster.query("SELECT alive_until FROM nodes")
            eventually(lambda beat=beat: cluster.query("SELECT alive_until FROM nodes") != beat)
        assert proxy.requests == []
