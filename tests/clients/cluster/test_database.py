"""State in PostgreSQL."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from support.checks import eventually
from support.cutter import Cutter
from support.ingest import Lake
from support.rest import Rest, ok
from support.server import BINARY, ROOT_KEY_VARIABLES, Server


def refusal(folder, variables, *flags):
    command = [BINARY, "serve", "--data", folder, "--listen", "127.0.0.1:0", *flags]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 1
    return done.stderr


def health(node):
    return requests.get(f"{node.url}/healthz", timeout=60).status_code


def test_nodes_that_start_together_migrate_once(cluster):
    with ThreadPoolExecutor(4) as pool:
        nodes = list(pool.map(Server.start, [cluster.new_node() for _ in range(4)]))
    arn = nodes[0].client("s3tables").create_table_bucket(name="lake")["arn"]
    assert [node.client("s3tables").get_table_bucket(tableBucketARN=arn)["name"] for node in nodes] == ["lake"] * 4
    assert cluster.query("SELECT count(*) FROM accounts") == [(1,)]


@pytest.mark.parametrize("delivered", [True, False])
def test_a_commit_whose_connection_is_lost_is_looked_up(cluster, postgres, delivered):
    with Cutter(postgres.port) as cutter:
        url = cluster.variables["FIRN_DATABASE"].replace(str(postgres.port), str(cutter.port))
        rest = Rest.in_new_bucket(cluster.node(FIRN_DATABASE=url, FIRN_LEASE_SECONDS="3600"))
        rest.create()
        eventually(lambda: not cluster.query("SELECT 1 FROM tables WHERE stored_revision < revision"))
        [(writer,)] = cluster.query("SELECT writer FROM last_writes")
        cutter.cut(writer, delivered)  # That id is sent together with each COMMIT.
        reply = rest.commit({"action": "set-properties", "updates": {"a": "1"}})
        assert (cutter.cuts, reply.status_code) == (1, 200 if delivered else 503), reply.text
        assert ("a" in rest.load()["metadata"]["properties"]) == delivered
        ok(rest.commit({"action": "set-properties", "updates": {"b": "2"}}))


def test_readiness_follows_the_database_and_the_store(cluster, backends):
    node = cluster.node()
    lake = Lake(node)
    lake.athena.run("CREATE TABLE t AS SELECT 1 AS id")
    for stop, start in (backends.postgres.crash, backends.postgres.start), (backends.store.kill, backends.store.start):
        assert health(node) == 200
        stop()
        try:
            assert health(node) == 503
        finally:
            start()
        eventually(lambda: health(node) == 200)
        lake.athena.run("INSERT INTO t SELECT max(id) + 1 FROM t")
    assert lake.scan("t") == [{"id": 1}, {"id": 2}, {"id": 3}]


def test_a_node_with_other_settings_than_its_database_is_refused(cluster, tmp_path):
    Lake(cluster.node())
    shared, folder = cluster.variables, tmp_path / "other"
    assert "not in s3://store/elsewhere" in refusal(folder, shared, "--storage", "s3://store/elsewhere")
    assert "not in the data folder" in refusal(folder, {"FIRN_DATABASE": shared["FIRN_DATABASE"]})
    assert "master key is missing" in refusal(folder, shared | {"FIRN_MASTER_KEY": ""})
    assert "with InvalidAccessKeyId" in refusal(folder, shared | {"FIRN_STORAGE_ACCESS_KEY_ID": "unknown"})
    wrong = refusal(folder, shared, "--database", shared["FIRN_DATABASE"].replace("owner:", "owner:hunter2"))
    assert "password authentication failed" in wrong
    assert "hunter2" not in wrong
    assert "go together" in refusal(folder, {}, "--storage", "s3://store")
    assert "needs others" in refusal(folder, {}, "--roles", "api")


def test_an_embedded_folder_is_not_taken_for_an_empty_one(cluster, own_server):
    Lake(own_server)
    own_server.stop()
    assert "has a database of its own" in refusal(own_server.data, cluster.variables)
    remote = {name: value for name, value in cluster.variables.items() if "STORAGE" in name}
    assert "objects are in its own data folder" in refusal(own_server.data, remote)


@pytest.mark.parametrize("part", ["DATABASE", "STORAGE"])
def test_either_backend_works_without_the_other(cluster, tmp_path, part):
    variables = {name: value for name, value in cluster.variables.items() if part in name}
    with Server(tmp_path, variables=ROOT_KEY_VARIABLES | variables) as server:
        lake = Lake(server)
        lake.athena.run("CREATE TABLE t AS SELECT 1 AS id")
        lake.athena.run("UPDATE t SET id = 2")
        server.kill()
        server.start()
        assert lake.scan("t") == [{"id": 2}]
