"""The audit log. That each operation leaves its line is in test_walk.py."""

import json
import re
import resource
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from support.access import ROOT, allow, assume, deny, make_role, make_user
from support.athena import Athena
from support.audit import AuditLog
from support.checks import refused
from support.rest import Rest, change, identifier, ok, request_token, set_properties
from support.server import KEY_ID, SECRET, Server
from support.wire import Request, presign, send_unsigned


@pytest.fixture
def log(server):
    return AuditLog(server)


def outcomes(lines):
    return [(line["outcome"], *line.get("names", [])) for line in lines]


def test_a_change_tells_who_did_what_to_which_resource(server, s3tables, lake, log):
    user, table = (
        make_user(server, allow("s3tables:*")),
        {"tableBucketARN": lake, "namespace": "shop", "name": "orders"},
    )
    arn = s3tables.create_table(**table, format="ICEBERG")["tableARN"]
    log.take()
    as_user = server.client("s3tables", keys=user.keys)
    as_user.get_table(**table)
    reply = as_user.delete_table(**table)
    [line] = log.take()
    assert abs(datetime.fromisoformat(line.pop("time")) - datetime.now(UTC)) < timedelta(minutes=5)
    assert line == {
        "outcome": "done",
        "principal": user.arn,
        "access_key_id": user.keys[0],
        "protocol": "s3tables",
        "operation": "DeleteTable",
        "actions": ["s3tables:DeleteTable"],
        "resources": [arn],
        "names": ["shop.orders"],
        "request_id": reply["ResponseMetadata"]["RequestId"],
        "address": "127.0.0.1",
    }
    with refused("NotFoundException"):
        as_user.delete_table(**table)
    assert [line["outcome"] for line in log.take()] == ["failed"]


def test_a_commit_to_several_tables_is_one_change(server, lake, log):
    rest = Rest(server, lake)
    changes = [change(set_properties(a="b")) | {"identifier": identifier(name)} for name in ("one", "two")]
    for name in ("one", "two"):
        rest.create(name)
    log.take()
    ok(rest.post("transactions/commit", {"table-changes": changes}), 204)
    assert outcomes(log.take()) == [("done", "shop.one", "shop.two")]


def test_each_key_of_a_batch_has_its_line(server, s3, bucket, log):
    user = make_user(server, allow("s3:DeleteObject"), deny("s3:DeleteObject", f"arn:aws:s3:::{bucket}/kept"))
    keys = ["first", "kept", 'line\n"break']
    reply = server.client("s3", keys=user.keys).delete_objects(
        Bucket=bucket, Delete={"Objects": [{"Key": key} for key in keys]}
    )
    assert [error["Key"] for error in reply["Errors"]] == ["kept"]
    lines = log.take(operation="DeleteObjects")
    assert outcomes(lines) == list(zip(["done", "denied", "done"], keys, strict=True))
    assert [line["resources"] for line in lines] == [[f"arn:aws:s3:::{bucket}/{key}"] for key in keys]
    assert "explicit deny" in lines[1]["reason"]


def test_so_has_each_key_in_a_warehouse(server, s3, lake, log):
    bucket, needed = Rest(server, lake).create()["metadata-location"].removeprefix("s3://").split("/", 1)
    s3.put_object(Bucket=bucket, Key="spare")
    s3.delete_objects(Bucket=bucket, Delete={"Objects": [{"Key": "spare"}, {"Key": needed}]})
    lines = log.take(protocol="s3")
    assert lines[0]["path"] == f"/{bucket}/spare"
    assert [(line["outcome"], line["names"][-1]) for line in lines[1:]] == [("done", "spare"), ("denied", needed)]
    assert lines[1]["resources"] == lines[2]["resources"] == lines[0]["resources"]


def test_a_statement_is_audited_when_it_has_run(server, athena, lake, log):
    athena.run("CREATE TABLE orders (id bigint)")
    user = make_user(server, allow("*"), deny("s3tables:DeleteTable"))
    athena.client = server.client("athena", keys=user.keys)
    log.take()
    inserted = athena.run("INSERT INTO orders VALUES (1234567)").execution["QueryExecutionId"]
    athena.run("SELECT * FROM orders")
    athena.error("INSERT INTO orders SELECT CAST('private' || CAST(id AS varchar) AS bigint) FROM orders")
    assert "s3tables:DeleteTable" in athena.error("DROP TABLE orders")

    lines = log.take(principal=user.arn)
    statements = [line for line in lines if line["protocol"] == "sql"]
    assert [(line["operation"], *outcomes([line])[0]) for line in statements] == [
        ("INSERT", "done", "shop.orders"),
        ("INSERT", "failed", "shop.orders"),
        ("DROP_TABLE", "denied", "shop.orders"),
    ]
    assert statements[0]["query_id"] == inserted
    started = [line["request_id"] for line in lines if line["operation"] == "StartQueryExecution"]
    assert [started.index(line["request_id"]) for line in statements] == [0, 2, 3]
    assert not re.search("1234567\\b|private", json.dumps(lines))


def test_failed_authentication_is_logged_without_secrets(server, bucket, log):
    user, role = make_user(server, allow("sts:AssumeRole")), make_role(server)
    session = assume(server, role, user.keys)
    token = ok(request_token(server))["access_token"]
    earlier = log.take()

    send_unsigned(server, "GET", f"/{bucket}")
    with refused("InvalidAccessKeyId"):
        server.client("s3", keys=("SECRETINTHEWRONGPLACE", KEY_ID)).list_buckets()
    with refused("SignatureDoesNotMatch"):
        server.client("s3", keys=(session[0], "wrong", session[2])).list_buckets()
    Request(server, "GET", "/", at=datetime.now(UTC) - timedelta(hours=1)).send()
    url = presign(server, "GET", f"/{bucket}/key")
    send_unsigned(server, "PUT", url)
    send_unsigned(server, "GET", "/iceberg/v1/config", headers={"authorization": f"Bearer {token}x"})

    lines = log.take()
    assert {line["outcome"] for line in lines} == {"unauthenticated"}
    assert [(line["reason"], line.get("access_key_id"), line["path"]) for line in lines] == [
        ("no credentials", None, f"/{bucket}"),
        ("unknown or disabled key", None, "/"),
        ("wrong signature", session[0], "/"),
        ("signature out of date", KEY_ID, "/"),
        ("wrong signature", KEY_ID, f"/{bucket}/key"),
        ("wrong token or secret", None, "/iceberg/v1/config"),
    ]
    assert {"CreateAccessKey", "AssumeRole"} <= {line["operation"] for line in earlier}
    written = log.file.read_text() + server.log_file.read_text()
    for secret in (SECRET, user.keys[1], session[1], session[2], token, url.split("=")[-1]):
        assert secret not in written
    assert "SECRETINTHEWRONGPLACE" not in log.file.read_text()


def flood(server, count):
    for number in range(count):
        send_unsigned(server, "GET", f"/bucket/{number:01000}")


def test_the_oldest_lines_make_room(tmp_path):
    with Server(tmp_path, "--audit-log-mib", "1") as server:
        flood(server, 1000)
    files = [server.data / f"audit.log{suffix}" for suffix in (".7", ".6", ".5", ".4", ".3", ".2", ".1", "")]
    assert set(server.data.glob("audit.log*")) == set(files)
    assert sum(file.stat().st_size for file in files) <= 1 << 20
    assert {file.stat().st_mode & 0o777 for file in files} == {0o600}
    numbers = [int(json.loads(line)["path"][8:]) for file in files for line in file.read_text().splitlines()]
    assert numbers == list(range(numbers[0], 1000))
    assert 0 < numbers[0] < 300


def test_it_can_lie_elsewhere_and_goes_on_after_half_a_line(tmp_path):
    file = tmp_path / "elsewhere.log"
    file.write_text('{"time":')
    with Server(tmp_path, "--audit-log", file) as server:
        server.client("s3").create_bucket(Bucket="files")
    assert json.loads(file.read_text().splitlines()[1])["principal"] == ROOT.arn
    assert not (server.data / "audit.log").exists()


def test_it_can_be_off(tmp_path):
    with Server(tmp_path, "--audit-log", "off", cwd=tmp_path) as server:
        server.client("s3").create_bucket(Bucket="files")
        assert Athena(server).value("SELECT 1") == 1
    assert not [*tmp_path.rglob("audit.log*"), *tmp_path.rglob("off")]


def test_a_log_that_cannot_be_opened_stops_the_start(tmp_path):
    with pytest.raises(AssertionError, match=r"cannot open .*absent/audit\.log"):
        Server(tmp_path, "--audit-log", tmp_path / "absent/audit.log").start()


def test_lines_that_cannot_be_written_go_to_the_servers_log(tmp_path):
    file, limit = tmp_path / "audit.log", 64 << 20
    with file.open("wb") as nearly_full:
        nearly_full.seek(limit - 10)
        nearly_full.write(b"\n")
    with Server(tmp_path, "--audit-log", file, "--audit-log-mib", "0") as server:
        s3 = server.client("s3")
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
        s3.create_bucket(Bucket="first")
        [failure] = [line for line in server.log() if line["message"] == "the audit log cannot be written"]
        assert json.loads(failure["lines"])["resources"] == ["arn:aws:s3:::first"]
        assert b"firn_audit_failures 1\n" in Request(server, "GET", "/metrics", service="firn").send().body

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        s3.create_bucket(Bucket="second")
    assert json.loads(file.read_bytes().rsplit(b"\n", 2)[1])["resources"] == ["arn:aws:s3:::second"]


@pytest.mark.embedded
def test_the_servers_paths_are_in_its_log_and_not_in_replies(own_server):
    s3 = own_server.client("s3")
    s3.create_bucket(Bucket="files")
    shutil.rmtree(own_server.data / "spool")
    with refused("InternalError", r"the server's file \w{8}") as failure:
        s3.put_object(Bucket="files", Key="key", Body=b"content")
    assert str(own_server.data) not in str(failure.value)
    [named] = [line for line in own_server.log() if "file" in line]
    assert named["file"] in str(failure.value)
    assert named["path"].startswith(str(own_server.data / "spool"))
