"""`firn backup`, `firn restore` and `firn recover`."""

import os
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.access import allow, make_user
from support.athena import Athena
from support.checks import eventually
from support.ingest import Delivery, Lake, listed
from support.server import BINARY, ROOT_KEY_VARIABLES, Server


def firn(*arguments, variables=None, fails=False):
    environment = os.environ | (variables or {})
    done = subprocess.run([BINARY, *arguments], env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == fails, done.stdout + done.stderr
    return done.stdout + done.stderr


def settings(cluster, *parts):
    return ROOT_KEY_VARIABLES | {n: value for n, value in cluster.variables.items() if any(part in n for part in parts)}


@pytest.mark.parametrize("parts", [(), ("DATABASE", "STORAGE")], ids=["embedded", "cluster"])
def test_a_backup_under_load_restores_whole(own_server, cluster, tmp_path, parts):
    delivery, stop, user = Delivery(own_server), threading.Event(), make_user(own_server, allow("s3:*"))
    delivery.athena.run("CREATE TABLE t AS SELECT 0 AS id, 0 AS turn UNION ALL SELECT 1, 0")
    delivery.athena.run("CREATE VIEW v AS SELECT count(*) AS n, count(DISTINCT turn) AS turns FROM t")
    delivery.athena.run("CREATE TABLE events (id bigint)")
    delivery.create(listed("events"), BufferingHints={"SizeInMBs": 1, "IntervalInSeconds": 900})
    delivery.put({"id": 5})
    delivery.s3.put_object(Bucket=delivery.name, Key="dir/../note", Body=b"text", Metadata={"by": "me"})

    def churn():
        while not stop.is_set():
            delivery.athena.run("UPDATE t SET turn = turn + 1")
            own_server.run(BINARY, "maintain", f"{delivery.name}.shop.t", "--expire-older-than", "0s", check=False)

    with ThreadPoolExecutor(1) as pool:
        churning = pool.submit(churn)
        try:
            eventually(lambda: delivery.athena.value("SELECT max(turn) FROM t") > 1)
            assert "Backed up" in firn("backup", tmp_path / "copy", "--data", own_server.data)
        finally:
            stop.set()
        churning.result()

    (tmp_path / "new").mkdir()
    restored = Server(tmp_path / "new", variables=settings(cluster, *parts))
    firn("restore", tmp_path / "copy", "--data", restored.data, variables=restored.variables)
    assert "is in use" in firn(
        "restore", tmp_path / "copy", "--data", restored.data, variables=restored.variables, fails=True
    )
    with restored:
        athena = Athena.in_bucket(restored, delivery.bucket_arn)
        restored.run(BINARY, "check", f"{delivery.name}.shop.t")
        athena.run("UPDATE t SET turn = turn + 1")
        assert athena.rows("SELECT * FROM v") == [(2, 1)]
        note = restored.client("s3", keys=user.keys).get_object(Bucket=delivery.name, Key="dir/../note")
        assert (note["Body"].read(), note["Metadata"]) == (b"text", {"by": "me"})
        restored.client("firehose").delete_delivery_stream(**delivery.stream)
        assert athena.rows("SELECT id FROM events") == [(5,)]


def test_no_file_is_erased_while_a_backup_copies(own_server, tmp_path):
    lake, s3, copy = Lake(own_server), own_server.client("s3"), tmp_path / "copy"
    lake.athena.run("CREATE TABLE t AS SELECT 1 AS id")
    s3.create_bucket(Bucket="bulk")
    s3.put_object(Bucket="bulk", Key="big", Body=bytes(200 << 20))
    with subprocess.Popen([BINARY, "backup", copy, "--data", own_server.data]) as backup:
        eventually((copy / "objects").exists)
        backup.send_signal(signal.SIGSTOP)
        try:
            lake.athena.run("DELETE FROM t")
            held = own_server.run(BINARY, "maintain", f"{lake.name}.shop.t", "--expire-older-than", "0s", check=False)
            assert "while a backup is being taken" in held.stdout + held.stderr
            assert "not a complete backup" in firn("restore", copy, "--data", tmp_path / "early", fails=True)
        finally:
            backup.send_signal(signal.SIGCONT)
    assert backup.returncode == 0
    lake.firn("maintain", "t", "--expire-older-than", "0s")
    assert "is not empty" in firn("backup", copy, "--data", own_server.data, fails=True)
    (tmp_path / "new").mkdir()
    firn("restore", copy, "--data", tmp_path / "new/data")
    with Server(tmp_path / "new") as restored:
        assert Athena.in_bucket(restored, lake.bucket_arn).rows("SELECT id FROM t") == [(1,)]


def test_a_damaged_file_stops_a_restore_by_name(own_server, tmp_path):
    Lake(own_server).athena.run("CREATE TABLE t AS SELECT 1 AS id")
    firn("backup", tmp_path / "copy", "--data", own_server.data)
    [file] = (tmp_path / "copy").rglob("*.parquet")
    with file.open("r+b") as content:
        content.write(b"XXXX")
    assert f"{file.name}: it does not match" in firn(
        "restore", tmp_path / "copy", "--data", tmp_path / "new", fails=True
    )


def test_tables_are_registered_again_from_the_store_alone(cluster, backends, tmp_path):
    lake = Lake(node := cluster.node())
    node.client("s3").create_bucket(Bucket="files")
    node.client("glue").create_database(DatabaseInput={"Name": "plain", "LocationUri": "s3://files/plain"})
    for statement in [
        "CREATE TABLE old AS SELECT 1 AS id",
        "ALTER TABLE old RENAME TO t",
        "INSERT INTO t VALUES 2",
        "CREATE VIEW v AS SELECT sum(id) AS total FROM t",
        "CREATE TABLE awsdatacatalog.plain.p AS SELECT 3 AS id",
        "CREATE TABLE gone AS SELECT 4 AS id",
        "DROP TABLE gone",
    ]:
        lake.athena.run(statement)
    later = f"{lake.table('t').location()}/metadata/00099-a.metadata.json"
    node.stop()
    backends.store.s3.put_object(Bucket="store", Key=cluster.stored_key(later))

    node = cluster.new_node(FIRN_DATABASE=backends.variables_for("new")["FIRN_DATABASE"])
    told = firn("recover", "--data", node.data, variables=node.variables)
    assert (told.count("registered"), told.count(f"{later} may be a later commit")) == (3, 1)
    assert firn("recover", "--data", node.data, variables=node.variables).count("is there already") == 3
    athena = Athena.in_bucket(node.start(), lake.bucket_arn)
    athena.run("INSERT INTO t SELECT id FROM awsdatacatalog.plain.p")
    assert (athena.value("SELECT total FROM v"), athena.lines("SHOW TABLES")) == (6, ["t", "v"])
