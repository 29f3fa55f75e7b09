"""Between two servers."""

import os
import shutil
import subprocess
import threading
import time
from types import SimpleNamespace

import pytest

from support.checks import eventually
from support.reading import add_bytes
from support.replication import FAR, Site, assert_mirrors, peer_variables, statuses, two_servers
from support.rest import bucket_and_key, ok, update
from support.server import BINARY, Server
from support.tls import self_signed

MIB = 1 << 20


def test_an_outage_only_delays_and_the_source_keeps_what_is_owed(pair):
    near, far = pair.near, pair.far
    near.create()
    near.replicate(far)
    near.replicated()
    pair.cut()
    history = {}
    for row in (1, 2, 3):
        near.sql.run("DELETE FROM orders")
        near.insert(row)
        assert near.status()["replicationStatus"] == "pending"
        history[near.snapshots()[-1]] = [row]
        report = near.expire()
    assert "wait until a replica has them" in report
    near.insert(4)
    ok(near.rest.commit(update("remove-snapshots", snapshot_ids=near.snapshots()[:1])))
    near.failure("no whole reply", state="pending")
    near.server.kill()
    near.server.start()

    pair.mend()
    near.replicated()
    assert {snapshot: far.ids(f"orders FOR VERSION AS OF {snapshot}") for snapshot in history} == history
    assert [entry["snapshot-id"] for entry in far.metadata()["snapshot-log"]] == far.snapshots()
    assert "wait" not in near.expire()
    assert len(list(near.server.data.glob("**/*.parquet"))) <= 2


def test_deleting_the_rule_lets_the_files_go(pair):
    near = pair.near
    pair.cut()
    near.create()
    token = near.replicate(pair.far)
    near.insert(1)
    near.sql.run("DELETE FROM orders")
    near.expire()
    assert list(near.server.data.glob("**/*.parquet"))
    near.s3tables.delete_table_bucket_replication(**near.bucket, versionToken=token)
    near.expire()
    assert not list(near.server.data.glob("**/*.parquet"))


@pytest.mark.parametrize("restart", [False, True])
def test_a_commit_costs_the_same_however_large_the_table(pair, restart):
    near = pair.near
    near.create()
    near.replicate(pair.far)
    for row in range(20):
        near.insert(row)
    near.replicated()
    if restart:
        near.server.stop()
        near.server.start()
    pair.proxy.requests.clear()
    sizes = []
    pair.proxy.meddle = lambda request, forward: (
        sizes.append(("Advance" in request.path) * len(request.body)),
        forward(),
    )[1]
    near.insert(20)
    near.replicated()
    assert len(pair.files_put()) == 3
    assert max(sizes) < 3000
    assert_mirrors(pair.far, near)


def test_a_large_file_resumes_and_damage_on_the_way_is_caught(pair):
    near, content = pair.near, os.urandom(40 * MIB)
    near.create()
    key = bucket_and_key(add_bytes(near.load(), content, "PARQUET", 1))["Key"]
    parts = []

    def meddle(request, forward):
        if len(request.body) < MIB:
            return forward()
        parts.append(content.index(request.body[:64]) // MIB)
        if len(parts) == 2:
            return None
        if len(parts) == 4:
            request.body = bytes([request.body[0] ^ 1]) + request.body[1:]
        return forward()

    pair.proxy.meddle = meddle
    near.replicate(pair.far)
    near.replicated()
    assert parts == [0, 16, 16, 32, 32]
    copy = bucket_and_key(f"{pair.far.metadata()['location']}/{key}")
    assert pair.far.s3.get_object(**copy)["Body"].read() == content


def test_a_rate_limit_holds_transfers_back(tmp_path):
    with two_servers(tmp_path, "--replication-kib-per-second", "1024") as pair:
        pair.near.create()
        for _ in range(3):
            add_bytes(pair.near.load(), os.urandom(MIB // 2), "PARQUET", 1)
        started = time.monotonic()
        pair.near.replicate(pair.far)
        pair.near.replicated()
        # A slow machine can only make this truer.
        assert time.monotonic() - started >= 1.4


def test_a_peers_certificate_is_verified(tmp_path):
    certificate, key = self_signed(tmp_path)
    (tmp_path / "near").mkdir()
    with Server(tmp_path, "--tls-certificate", certificate, "--tls-key", key) as far:
        s3tables = far.client("s3tables", FAR, verify=certificate)
        standby = SimpleNamespace(arn=s3tables.create_table_bucket(name="standby")["arn"])
        with Server(tmp_path / "near", "--peer", f"{FAR}={far.url}", variables=peer_variables()) as server:
            near = Site(server)
            near.create()
            near.replicate(standby)
            near.failure("certificate", state="pending")
            server.stop()
            server.flags += ("--peer-ca-bundle", certificate)
            server.start()
            assert s3tables.get_table(tableArn=near.replicated()[0]["destinationTableArn"])["metadataLocation"]


def test_a_peer_that_stalls_holds_up_neither_other_destinations_nor_shutdown(tmp_path):
    with two_servers(tmp_path, "--replication-workers", "1") as pair:
        near, released = pair.near, threading.Event()
        pair.proxy.meddle = lambda *_: released.wait() and None
        local = Site(near.server, "us-west-2", namespace=False)
        near.create()
        near.replicate(pair.far, local)
        eventually(lambda: pair.proxy.requests)
        near.insert(1)
        eventually(lambda: statuses(near.s3tables, near.table_arn())[1]["replicationStatus"] == "completed")
        assert near.server.stop() == 0
        released.set()


def test_a_cycle_through_a_peer_is_refused(pair):
    pair.near.replicate(pair.far)
    pair.far.replicate(pair.near)
    pair.near.create()
    pair.near.failure("cycle")


def test_a_source_restored_from_a_backup_does_not_undo_its_replica(pair, tmp_path):
    near, far = pair.near, pair.far
    near.create()
    near.replicate(far)
    near.insert(1)
    near.replicated()
    near.server.stop()
    shutil.copytree(near.server.data, tmp_path / "backup")
    near.server.start()
    near.insert(2)
    near.replicated()
    near.server.stop()
    shutil.rmtree(near.server.data)
    shutil.move(tmp_path / "backup", near.server.data)
    near.server.start()
    for row in (3, 4):
        near.insert(row)
    near.failure("no record of")
    assert far.ids() == [1, 2]


@pytest.mark.parametrize(
    ("peers", "variables", "reason"),
    [
        (["nowhere"], peer_variables(), "not REGION=URL"),
        ([f"{FAR}=ftp://127.0.0.1"], peer_variables(), "must be http"),
        ([f"{FAR}=http://127.0.0.1:1", f"{FAR}=http://127.0.0.1:2"], peer_variables(), "given twice"),
        ([f"{FAR}=http://127.0.0.1:1"], {}, "FIRN_PEER_ACCESS_KEY_ID"),
    ],
)
def test_a_bad_peer_stops_the_start(tmp_path, peers, variables, reason):
    command = [BINARY, "serve", "--data", tmp_path, "--listen", "127.0.0.1:0", *(f"--peer={peer}" for peer in peers)]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert reason in done.stderr
