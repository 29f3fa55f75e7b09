"""Any node answers any request, and nodes share the jobs."""

import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from support.access import allow, make_user, set_rights
from support.athena import ENDLESS, Athena, QueryError
from support.checks import eventually, refused
from support.ingest import Delivery, Lake, listed
from support.replication import FAR, Site
from support.rest import Rest, ok

ERASE = "--expire-older-than", "0s"


@pytest.fixture
def pair(cluster):
    return cluster.node(), cluster.node()


def sessions(pair):
    lake = Lake(pair[0])
    return lake, lake.athena, Athena.in_bucket(pair[1], lake.bucket_arn)


def test_no_cache_serves_stale_metadata_or_a_revoked_right(pair):
    first, second = pair
    here = Rest.in_new_bucket(first)
    here.create()
    there = Rest(second, here.arn)
    for turn in range(10):
        writer, reader = (here, there) if turn % 2 else (there, here)
        ok(writer.commit({"action": "set-properties", "updates": {"turn": str(turn)}}))
        assert reader.load()["metadata"]["properties"]["turn"] == str(turn)
    user = make_user(first, allow("s3tables:*"))
    s3tables = second.client("s3tables", keys=user.keys)
    assert s3tables.list_table_buckets()["tableBuckets"]
    set_rights(first, user, allow("glue:*"))
    with refused("AccessDeniedException"):
        s3tables.list_table_buckets()


def test_commits_to_one_table_take_turns_across_nodes(pair):
    here = Rest.in_new_bucket(pair[0])
    here.create()
    clients = [here, Rest(pair[1], here.arn)] * 40

    def commit(number):
        ok(clients[number].commit({"action": "set-properties", "updates": {f"p{number}": "set"}}))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(commit, range(len(clients))))
    assert list(here.load()["metadata"]["properties"].values()).count("set") == len(clients)


def test_an_upload_goes_on_at_another_node(pair):
    first, second = (node.client("s3") for node in pair)
    first.create_bucket(Bucket="files")
    named = {"Bucket": "files", "Key": "k"}
    named["UploadId"] = first.create_multipart_upload(**named, ChecksumAlgorithm="CRC32")["UploadId"]
    bodies, parts = [bytes(5 << 20), b"end"], []
    for number, client in enumerate((second, first), 1):
        reply = client.upload_part(**named, PartNumber=number, Body=bodies[number - 1])
        parts.append({"PartNumber": number, "ETag": reply["ETag"], "ChecksumCRC32": reply["ChecksumCRC32"]})
    assert second.complete_multipart_upload(**named, MultipartUpload={"Parts": parts})["ChecksumCRC32"].endswith("-2")
    assert first.get_object(Bucket="files", Key="k")["Body"].read() == b"".join(bodies)


def test_a_query_is_followed_repeated_listed_and_stopped_at_another_node(pair):
    _, here, there = sessions(pair)
    query = here.start("SELECT n FROM UNNEST(sequence(1, 2500)) t(n)")
    assert there.result(query).rows == [(n,) for n in range(1, 2501)]
    here.run("CREATE TABLE t (id int)")
    token = str(uuid.uuid4())
    with ThreadPoolExecutor(6) as pool:
        [insert] = set(
            pool.map(lambda one: one.start("INSERT INTO t VALUES 1", ClientRequestToken=token), [here, there] * 3)
        )
    assert (there.result(insert).update_count, there.value("SELECT count(*) FROM t")) == (1, 1)
    endless = here.start(ENDLESS)
    eventually(lambda: there.state(endless) == "RUNNING")
    there.client.stop_query_execution(QueryExecutionId=endless)
    assert there.wait(endless)["Status"]["State"] == "CANCELLED"
    ids = there.client.list_query_executions()["QueryExecutionIds"]
    assert (len(ids), ids[0], ids[-1]) == (5, endless, query)


def test_a_query_on_one_node_keeps_its_files_from_another_until_that_node_is_gone(cluster, backends, pair):
    lake, here, there = sessions(pair)
    here.run("CREATE TABLE t AS SELECT 1 AS id")
    file = cluster.stored_key(here.value('SELECT "$path" FROM t'))
    query = there.start(f"SELECT x FROM ({ENDLESS}), t")
    eventually(lambda: cluster.query("SELECT 1 FROM pins"))
    here.run("DELETE FROM t")
    lake.firn("maintain", "t", *ERASE)
    assert file in backends.store.keys(file.rpartition("/")[0])
    pair[1].kill()
    with pytest.raises(QueryError, match="SERVER_SHUTTING_DOWN"):
        here.result(query)
    lake.firn("maintain", "t", *ERASE)
    assert file not in backends.store.keys(file.rpartition("/")[0])


def test_an_api_node_queues_the_jobs_that_a_worker_does(cluster):
    api = cluster.node("--roles", "api")
    delivery, source, standby = Delivery(api), Site(api), Site(api, FAR, namespace=False)
    delivery.athena.run("CREATE TABLE t (id bigint)")
    delivery.create(listed("t"))
    delivery.put({"id": 1})
    source.create()
    source.insert(7)
    source.replicate(standby)
    assert (delivery.scan("t"), cluster.query("SELECT count(attempt) FROM jobs")) == ([], [(0,)])

    worker = cluster.node("--roles", "worker")
    delivery.shows("SELECT id FROM t", [(1,)])
    source.replicated()
    assert standby.sql.rows("SELECT id FROM orders") == [(7,)]
    delivery.athena.run("OPTIMIZE t REWRITE DATA USING BIN_PACK")
    assert requests.get(f"{worker.url}/healthz", timeout=60).ok
    with refused("ServiceUnavailableException", "only a worker"):
        worker.client("firehose").list_delivery_streams()


def test_one_compaction_splits_across_workers(cluster):
    flags = "--compaction-share-mib", "0", "--maintenance-workers", "1"
    nodes = [cluster.node(*flags) for _ in range(3)]
    lake = Lake(nodes[0])
    lake.athena.run("CREATE TABLE t (part int, id int) PARTITIONED BY (part)")
    for turn in range(3):
        lake.athena.run(f"INSERT INTO t SELECT n % 60, n + {turn * 600} FROM UNNEST(sequence(0, 599)) s(n)")
    lake.athena.run("DELETE FROM t WHERE id % 7 = 0")
    lake.athena.run("OPTIMIZE t REWRITE DATA USING BIN_PACK")
    assert [row["id"] for row in lake.scan("t")] == [n for n in range(1800) if n % 7]
    assert lake.athena.value('SELECT count(*) FROM "t$files"') == 60
    shares = [str(node.log()).count("compacted a share") for node in nodes]
    assert (sum(shares), sorted(shares)[1] > 0) == (60, True), shares
    assert cluster.query("SELECT count(*) FROM compaction_shares") == [(0,)]
