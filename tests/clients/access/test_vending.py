"""Vended credentials."""

import time
import uuid

import pyarrow as pa
import pytest
import requests
from pyiceberg.catalog.rest import RestCatalog

from support.access import ROOT, allow, assume, catalog_as, deny, make_role, make_user, policy, set_rights, unique
from support.checks import eventually, refused
from support.credentials import VENDING, expiry_in, keys_in, rest_as, vended
from support.rest import ORDERS, SCHEMA, TABLES, Rest, bare_metadata, bucket_and_key, error_of, ok, upload
from support.server import ACCOUNT, REGION, Server
from support.table_commands import append_ids, scan_ids

IDS = pa.schema([("id", pa.int64())])
READ = ["s3tables:GetTableBucket", "s3tables:GetTableMetadataLocation", "s3tables:GetTableData"]


@pytest.fixture
def rest(server, lake):
    return Rest(server, lake)


@pytest.fixture
def file(rest):
    """The metadata file of the table `orders`."""
    return bucket_and_key(rest.create()["metadata-location"])


def catalog_with_one_credential(server, bucket_arn, keys):
    """The keys in the environment are unknown to the server."""
    login = {"credential": ":".join(keys), "oauth2-server-uri": f"{server.url}/iceberg/v1/oauth/tokens"}
    return RestCatalog("firn", uri=f"{server.url}/iceberg", warehouse=bucket_arn, **login)


def can_write(server, reply):
    folder = bucket_and_key(reply["storage-credentials"][0]["prefix"] + "data/probe")
    return "ETag" in server.client("s3", keys=keys_in(reply)).put_object(**folder, Body=b"")


@pytest.mark.parametrize("kind", ["user", "session"])
def test_pyiceberg_needs_only_the_address_and_one_credential(server, lake, catalog, kind):
    rights = allow("s3tables:*", [lake, f"{lake}/*"])
    keys = make_user(server, rights).keys if kind == "user" else assume(server, make_role(server, rights), ROOT.keys)
    own = catalog_with_one_credential(server, lake, keys)
    append_ids(own.create_table("shop.created", IDS), 1)
    append_ids(own.load_table("shop.created"), 2)
    with own.create_table_transaction("shop.staged", IDS) as staged:
        staged.append(pa.table({"id": [3]}))
    assert scan_ids(own.load_table("shop.created")) == [1, 2]
    assert scan_ids(catalog.load_table("shop.staged")) == [3]
    table = own.load_table("shop.staged")
    assert own.load_credentials("shop.staged", table.metadata_location)["s3.access-key-id"].startswith("ASIA")


def test_a_reader_gets_a_key_that_only_reads(server, lake, catalog):
    append_ids(catalog.create_table("shop.t", IDS), 1)
    table = catalog_as(server, lake, make_user(server, allow(READ)).keys).load_table("shop.t")
    assert table.io.properties["s3.access-key-id"].startswith("ASIA")
    assert scan_ids(table) == [1]
    with pytest.raises(OSError, match=r"(?i)access.?denied"):
        append_ids(table, 2)


def test_the_reply_has_the_settings_and_a_refresh_route(server, rest, file):
    reply = rest.get(ORDERS, {"X-Iceberg-Access-Delegation": "other, vended-credentials"})
    table = ok(reply)
    assert reply.headers["Cache-Control"] == "no-store"
    assert table["storage-credentials"] == [{"prefix": f"s3://{file['Bucket']}/", "config": table["config"]}]
    settings = {"s3.endpoint": server.url, "s3.path-style-access": "true", "client.region": REGION}
    assert table["config"].items() >= settings.items()
    assert 42_000 < expiry_in(table) - time.time() <= 43_200
    route = table["config"]["client.refresh-credentials-endpoint"]
    renewed = ok(requests.get(f"{server.url}/iceberg/{route}", headers=rest.headers, timeout=60))
    assert keys_in(renewed) != keys_in(table)
    assert can_write(server, renewed)
    assert keys_in(table)[1] not in server.log_file.read_text()


def test_only_those_who_ask_get_a_key_even_if_the_table_is_unchanged(rest, file):
    plain = rest.get(ORDERS, {"X-Iceberg-Access-Delegation": "other"})
    assert (ok(plain)["config"], "storage-credentials" in ok(plain)) == ({}, False)
    cached = {"If-None-Match": plain.headers["ETag"]}
    assert rest.get(ORDERS, cached).status_code == 304
    assert keys_in(ok(rest.get(ORDERS, cached | VENDING)))
    assert keys_in(ok(rest.get(ORDERS, VENDING, snapshots="refs")))


@pytest.mark.parametrize("staged", [False, True])
def test_a_new_table_comes_with_a_key_that_can_be_renewed_and_so_does_a_retry(server, rest, staged):
    ok(rest.post("namespaces", {"namespace": ["shop", "north"]}))
    headers = VENDING | {"Idempotency-Key": str(uuid.uuid4())}
    for _ in range(2):
        body = {"name": "t", "schema": SCHEMA, "stage-create": staged}
        table = ok(rest.post("namespaces/shop%1Fnorth/tables", body, headers=headers))
        assert can_write(server, table)
    url = f"{server.url}/iceberg/{table['config']['client.refresh-credentials-endpoint']}"
    assert can_write(server, ok(requests.get(url, headers=rest.headers, timeout=60)))
    stranger = rest_as(server, rest.arn, make_user(server).keys)
    assert error_of(requests.get(url, headers=stranger.headers, timeout=60))[0] == 403


def test_a_key_reaches_one_tables_objects_and_nothing_else(server, rest, file, bucket, s3):
    other = bucket_and_key(rest.create("other")["metadata-location"])
    s3.put_object(Bucket=bucket, Key="k", Body=b"")
    own, mine = server.client("s3", keys=vended(rest)), {"Bucket": file["Bucket"], "Key": "data/mine"}
    own.copy_object(**mine, CopySource=file)
    assert "data/mine" in [one["Key"] for one in own.list_objects_v2(Bucket=file["Bucket"])["Contents"]]
    own.delete_object(**mine)
    for call, arguments in [
        (own.get_object, other),
        (own.put_object, other | {"Key": "data/new"}),
        (own.delete_object, other),
        (own.list_objects_v2, {"Bucket": other["Bucket"]}),
        (own.copy_object, mine | {"CopySource": other}),
        (own.get_object, {"Bucket": bucket, "Key": "k"}),
        (own.list_buckets, {}),
        (own.create_bucket, {"Bucket": unique("new")}),
        (own.put_bucket_policy, {"Bucket": bucket, "Policy": policy(deny("s3:*", Principal="*"))}),
    ]:
        with refused("AccessDenied"):
            call(**arguments)


def test_in_an_ordinary_bucket_it_reaches_only_the_tables_folder(server, rest, bucket, s3):
    location = upload(s3, bare_metadata(f"s3://{bucket}/sales"))
    s3.put_object(Bucket=bucket, Key="sales-private/k", Body=b"")
    body = {"name": "sales", "metadata-location": location}
    table = ok(rest.post("namespaces/shop/register", body, headers=VENDING))
    assert table["storage-credentials"][0]["prefix"] == f"s3://{bucket}/sales/"
    assert can_write(server, table)
    own = server.client("s3", keys=keys_in(table))
    assert own.list_objects_v2(Bucket=bucket, Prefix="sales/data/")["KeyCount"] == 1
    for call, arguments in [
        (own.get_object, {"Key": "sales-private/k"}),
        (own.put_object, {"Key": "sales"}),
        (own.list_objects_v2, {}),
        (own.list_objects_v2, {"Prefix": "sales"}),
        (own.delete_bucket, {}),
        (own.get_bucket_policy, {}),
    ]:
        with refused("AccessDenied"):
            call(Bucket=bucket, **arguments)


def test_pyiceberg_works_in_the_default_catalog_too(server, bucket):
    database = unique("db").replace("-", "_")
    server.client("glue", "us-east-1").create_database(
        DatabaseInput={"Name": database, "LocationUri": f"s3://{bucket}/db"}
    )
    own = catalog_with_one_credential(server, ACCOUNT, ROOT.keys)
    with own.create_table_transaction(f"{database}.t", IDS) as staged:
        staged.append(pa.table({"id": [1]}))
    append_ids(own.load_table(f"{database}.t"), 2)
    assert scan_ids(own.load_table(f"{database}.t")) == [1, 2]


def test_a_key_has_its_holders_rights_as_they_are_now(server, lake, file):
    user = make_user(server, allow(READ))
    own = server.client("s3", keys=vended(rest_as(server, lake, user.keys)))
    new = file | {"Key": "data/new"}
    own.get_object(**file)
    with refused("AccessDenied", user.arn):
        own.put_object(**new)
    set_rights(server, user, allow("s3tables:PutTableData"))
    own.put_object(**new)
    with refused("AccessDenied"):
        own.get_object(**file)


def test_a_key_keeps_its_sessions_policy_and_ends_with_it(server, lake, file):
    role = make_role(server, allow("s3tables:*"))
    request = {"RoleArn": role.arn, "RoleSessionName": "ab", "DurationSeconds": 900, "Policy": policy(allow(READ))}
    session = server.client("sts").assume_role(**request)["Credentials"]
    rest = rest_as(server, lake, (session["AccessKeyId"], session["SecretAccessKey"], session["SessionToken"]))
    for reply in [ok(rest.get(ORDERS, VENDING)), ok(rest.get(f"{ORDERS}/credentials"))]:
        assert expiry_in(reply) == pytest.approx(session["Expiration"].timestamp(), abs=0.001)
        server.client("s3", keys=keys_in(reply)).get_object(**file)
        with refused("AccessDenied"):
            can_write(server, reply)


def test_a_key_gives_no_further_keys(server, rest, file):
    keys, role = vended(rest), make_role(server)
    sts = server.client("sts", keys=keys)
    for call in [sts.get_session_token, lambda: assume(server, role, keys), server.iam(keys).create_access_key]:
        with refused("AccessDenied", "vended key"):
            call()
    with pytest.raises(Exception, match="vended key"):
        catalog_as(server, rest.arn, keys)


def test_a_key_follows_a_rename_and_does_not_pass_to_a_namesake(server, rest, file, s3tables):
    own = server.client("s3", keys=vended(rest))
    s3tables.rename_table(tableBucketARN=rest.arn, namespace="shop", name="orders", newName="old")
    own.get_object(**file)
    with refused("AccessDenied"):
        own.get_object(**bucket_and_key(rest.create()["metadata-location"]))


def test_who_may_not_read_the_files_gets_no_key(server, lake, file):
    rest = rest_as(server, lake, make_user(server, allow("s3tables:*"), deny("s3tables:GetTableData")).keys)
    assert error_of(rest.get(ORDERS, VENDING))[0] == error_of(rest.get(f"{ORDERS}/credentials"))[0] == 403
    assert error_of(Rest(server, lake).get(f"{TABLES}/absent/credentials")) == (404, "NoSuchTableException")


def test_pyiceberg_gets_a_new_key_by_loading_the_table_again(tmp_path):
    with Server(tmp_path) as server:
        arn = Rest.in_new_bucket(server).arn
        append_ids(server.catalog(arn).create_table("shop.t", IDS), 1)
        server.stop()
        server.flags = ("--vended-seconds", "1")
        own = catalog_with_one_credential(server.start(), arn, ROOT.keys)
        stale = own.load_table("shop.t")
        eventually(lambda: time.time() * 1000 > int(stale.config["s3.session-token-expires-at-ms"]))
        with pytest.raises(OSError, match=r"(?i)expired|HTTP status 400"):
            scan_ids(stale)
        server.stop()
        server.flags = ()
        server.start()
        assert scan_ids(own.load_table("shop.t")) == [1]


def test_vending_can_be_turned_off(tmp_path):
    with Server(tmp_path, "--vended-credentials", "false") as server:
        rest = Rest.in_new_bucket(server)
        table = server.catalog(rest.arn).create_table("shop.orders", IDS)
        append_ids(table, 1)
        assert (scan_ids(table), table.config) == ([1], {})
        assert "storage-credentials" not in ok(rest.get(ORDERS, VENDING))
        assert error_of(rest.get(f"{ORDERS}/credentials")) == (501, "UnsupportedOperationException")
        config = ok(
            requests.get(f"{rest.root}/config", params={"warehouse": rest.arn}, headers=rest.headers, timeout=60)
        )
        assert not [endpoint for endpoint in config["endpoints"] if "credentials" in endpoint]


def test_a_client_can_keep_to_its_own_key_to_reach_other_files(server, lake, bucket):
    own = server.catalog(lake, **{"header.X-Iceberg-Access-Delegation": "none"})
    table = own.create_table("shop.t", IDS)
    with table.io.new_output(f"s3://{bucket}/elsewhere").create() as output:
        output.write(b"x")
    assert table.config == {}
