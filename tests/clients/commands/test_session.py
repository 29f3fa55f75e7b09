"""How the commands find the server, and what they do when replies are lost."""

import json
import socket

import pytest

from support.proxy import Proxy
from support.server import KEY_ID, REGION, SECRET, Server
from support.table_commands import Commands, append_ids
from support.tls import self_signed

UNSET = dict.fromkeys(
    ["AWS_ENDPOINT_URL", "AWS_REGION", "AWS_DEFAULT_REGION", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"]
)


@pytest.mark.parametrize(
    ("variables", "complaint"),
    [
        ({"AWS_ENDPOINT_URL": None}, "set AWS_ENDPOINT_URL"),
        ({"AWS_ENDPOINT_URL": "127.0.0.1:1"}, "must be http://HOST"),
        ({"AWS_SECRET_ACCESS_KEY": None}, "AWS_SECRET_ACCESS_KEY"),
        ({"AWS_SECRET_ACCESS_KEY": "wrong"}, "check the secret key"),
        ({"AWS_REGION": None, "AWS_DEFAULT_REGION": None}, "set AWS_REGION"),
        ({"AWS_PROFILE": "absent"}, "the profile absent"),
        ({}, "shop.none"),
    ],
)
def test_a_failure_names_its_cause(firn, variables, complaint):
    assert complaint in firn.run("cat", firn.name("none"), status=1, variables=variables).stderr


def test_a_server_that_is_down_is_named(firn):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        assert f"cannot reach {url}" in firn.run("cat", "a.b.c", status=1, variables={"AWS_ENDPOINT_URL": url}).stderr


def test_a_profile_gives_what_the_variables_leave_open(firn, server, orders, tmp_path):
    append_ids(orders, 1)
    config, credentials = tmp_path / "config", tmp_path / "credentials"
    config.write_text(
        f"[default]\nregion = us-east-2\n# Ours.\n[profile lake]\r\nregion={REGION}\r\nendpoint_url = {server.url}/\n"
        "s3 =\n  region = us-east-2\n[profile role]\nrole_arn = arn:aws:iam::123456789012:role/reader\n"
    )
    credentials.write_text(f"[lake]\naws_access_key_id = {KEY_ID}\naws_secret_access_key = {SECRET}\n")
    files = UNSET | {"AWS_CONFIG_FILE": config, "AWS_SHARED_CREDENTIALS_FILE": credentials, "AWS_PROFILE": "lake"}
    assert firn.ids("orders", variables=files) == [1]
    firn.run("cat", firn.name("orders"), status=1, variables=files | {"AWS_DEFAULT_REGION": "us-east-2"})
    role = files | {"AWS_PROFILE": "role", "AWS_ENDPOINT_URL": server.url}
    assert "role_arn is not supported" in firn.run("cat", firn.name("orders"), status=1, variables=role).stderr


def test_a_certificate_is_trusted_only_through_the_bundle(tmp_path):
    certificate, key = self_signed(tmp_path)
    with Server(tmp_path, "--tls-certificate", certificate, "--tls-key", key) as secure:
        firn = Commands(secure, secure.client("s3tables", verify=certificate).create_table_bucket(name="lake")["arn"])
        assert "certificate" in firn.run("cat", "lake.shop.none", status=1).stderr
        assert "shop" in firn.run("cat", "lake.shop.none", status=1, variables={"AWS_CA_BUNDLE": certificate}).stderr


def test_a_redirect_is_not_followed(firn, server):
    with Proxy(server, lambda request, forward: (307, {"Location": "/elsewhere"}, b"")) as proxy:
        assert "307" in firn.run("cat", firn.name("orders"), status=1, variables=proxy.variables).stderr
    assert len(proxy.requests) == 1


def test_a_connection_is_used_again(firn, server, orders):
    first, _ = append_ids(orders, 1), append_ids(orders, 2)
    with Proxy(server) as proxy:
        firn.run("rollback", firn.name("orders"), "--to", first, variables=proxy.variables)
    assert (len(proxy.requests), proxy.connections) == (2, 1)


def losing_first_reply(loss=None, later=None):
    """Each change reaches the server, but its first reply is replaced by `loss`, and the others by any `later`."""
    seen = set()

    def meddle(request, forward):
        if request.command == "GET":
            return forward()
        if (request.path, request.body) in seen:
            return later or forward()
        seen.add((request.path, request.body))
        forward()
        return loss

    return meddle


@pytest.mark.parametrize("loss", [None, (502, {}, b"Bad Gateway")])
def test_a_commit_whose_reply_is_lost_lands_once(firn, server, orders, loss):
    first, _ = append_ids(orders, 1), append_ids(orders, 2)
    with Proxy(server, losing_first_reply(loss)) as proxy:
        firn.run("rollback", firn.name("orders"), "--to", first, variables=proxy.variables)
    assert [entry.snapshot_id == first for entry in orders.refresh().history()] == [True, False, True]


@pytest.mark.parametrize("loss", [None, (504, {}, b"")])
def test_a_conflict_after_a_lost_reply_is_not_believed(firn, server, orders, loss):
    first, _ = append_ids(orders, 1), append_ids(orders, 2)
    conflict = json.dumps({"error": {"type": "CommitFailedException", "message": "main has moved", "code": 409}})
    with Proxy(server, losing_first_reply(loss, later=(409, {}, conflict.encode()))) as proxy:
        done = firn.run("rollback", firn.name("orders"), "--to", first, status=1, variables=proxy.variables)
    assert "may or may not have landed" in done.stderr
    assert firn.ids("orders") == [1]


def test_an_import_survives_the_loss_of_every_first_reply(firn, server, orders):
    append_ids(orders, 1)
    with Proxy(server, losing_first_reply()) as proxy:
        firn.import_table(orders.metadata_location, "copy", variables=proxy.variables)
    assert firn.ids("copy") == [1]


def test_an_upload_that_is_changed_on_the_way_is_refused(firn, server, catalog, orders):
    append_ids(orders, 1)

    def flip_a_bit(request, forward):
        if request.command == "PUT":
            request.body = bytes([request.body[0] ^ 1]) + request.body[1:]
        return forward()

    with Proxy(server, flip_a_bit) as proxy:
        done = firn.run("import", orders.metadata_location, firn.name("copy"), status=1, variables=proxy.variables)
    assert "BadDigest" in done.stderr
    assert not catalog.table_exists("shop.copy")


@pytest.fixture
def two_rows(tmp_path):
    (tmp_path / "rows.csv").write_text("id\n1\n2\n")
    return tmp_path / "rows.csv"


@pytest.mark.parametrize("arguments", [("orders",), ("new", "--create")])
def test_a_load_lands_once_although_every_first_reply_is_lost(firn, server, orders, two_rows, arguments):
    table, *flags = arguments
    with Proxy(server, losing_first_reply()) as proxy:
        firn.run("load", two_rows, firn.name(table), *flags, variables=proxy.variables)
    assert firn.ids(table) == [1, 2]


def test_a_load_does_not_land_in_a_table_that_took_the_name_meanwhile(firn, server, catalog, orders, two_rows):
    def replace_the_table(request, forward):
        if request.command == "PUT" and ".parquet" in request.path:
            catalog.drop_table("shop.orders")
            catalog.create_table("shop.orders", orders.schema())
        return forward()

    with Proxy(server, replace_the_table) as proxy:
        done = firn.run("load", two_rows, firn.name("orders"), status=1, variables=proxy.variables)
    assert "another table has its name" in done.stderr
    assert firn.ids("orders") == []
