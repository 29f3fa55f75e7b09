"""Keys that are no longer in force, and requests that are not as they were signed, on every protocol."""

import hashlib
import hmac
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from unittest import mock
from urllib.parse import quote
from xml.etree import ElementTree

import pytest
import requests
from botocore.auth import S3SigV4Auth, SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from support.access import ROOT, allow, assume, keys_of, make_role, make_user, trust, unique
from support.checks import eventually
from support.credentials import ask_for_token, rest_as, vended
from support.rest import Rest, bucket_and_key, error_of, ok, request_token
from support.server import ACCOUNT, KEY_ID, REGION, SECRET, Server

ARN = f"arn:aws:s3tables:{REGION}:{ACCOUNT}:bucket/signed"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@dataclass
class Protocol:
    """A request that succeeds, and the status and name of each refusal."""

    service: str
    method: str
    path: str
    body: bytes
    headers: dict
    unknown: tuple
    expired: tuple
    old: tuple
    altered: tuple


def json_rpc(service, target):
    headers = {"X-Amz-Target": target, "Content-Type": "application/x-amz-json-1.1"}
    names = ["UnrecognizedClientException", "ExpiredTokenException", *["InvalidSignatureException"] * 2]
    return Protocol(service, "POST", "/", b"{}", headers, *((400, name) for name in names))


def query_rpc(service, action):
    names = ["InvalidClientTokenId", "ExpiredToken", *["SignatureDoesNotMatch"] * 2]
    return Protocol(service, "POST", "/", f"Action={action}".encode(), FORM, *((403, name) for name in names))


def rest_json(service, method, path, body, status):
    names = ["UnrecognizedClientException", "ExpiredTokenException", *["InvalidSignatureException"] * 2]
    return Protocol(service, method, path, body, {}, *((status, name) for name in names))


FORBIDDEN = (403, "ForbiddenException")
S3_NAMES = (403, "InvalidAccessKeyId"), (400, "ExpiredToken"), (403, "RequestTimeTooSkewed")
ICEBERG_PATH = f"/iceberg/v1/{quote(ARN, safe='')}/namespaces/shop/properties"
PROTOCOLS = {
    "s3": Protocol("s3", "PUT", "/signed/key", b"text", {}, *S3_NAMES, (400, "XAmzContentSHA256Mismatch")),
    "s3tables": rest_json("s3tables", "POST", f"/tag/{quote(ARN, safe='')}", b'{"tags": {"a": "b"}}', 403),
    "iceberg": Protocol(
        "s3tables", "POST", ICEBERG_PATH, b"{}", {}, FORBIDDEN, (401, "NotAuthorizedException"), FORBIDDEN, FORBIDDEN
    ),
    "athena": json_rpc("athena", "AmazonAthena.ListWorkGroups"),
    "athena-rest": rest_json("athena", "GET", "/workgroups", b"{}", 400),
    "glue": json_rpc("glue", "AWSGlue.GetDatabases"),
    "lakeformation": rest_json("lakeformation", "POST", "/ListPermissions", b"{}", 403),
    "iam": query_rpc("iam", "ListUsers"),
    "sts": query_rpc("sts", "GetCallerIdentity"),
    "metrics": Protocol("firn", "GET", "/metrics", b"{}", {}, *[(403, None)] * 4),
}
OK = "ok"


@pytest.fixture(scope="module")
def firn(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("signed")) as running:
        running.client("s3").create_bucket(Bucket="signed")
        running.client("s3tables").create_table_bucket(name="signed")
        rest = Rest(running, ARN)
        ok(rest.post("namespaces", {"namespace": ["shop"]}))
        rest.create()
        yield running


@pytest.fixture(params=PROTOCOLS)
def protocol(request):
    return PROTOCOLS[request.param]


def outcome_of(reply):
    if reply.ok:
        return OK
    if reply.text.startswith("<"):
        return reply.status_code, ElementTree.fromstring(reply.text).findtext(".//{*}Code")
    body = reply.json() if reply.text.startswith("{") else {}
    name = reply.headers.get("x-amzn-ErrorType") or body.get("__type") or body.get("error", {}).get("type")
    return reply.status_code, name


def send(server, protocol, keys, age=timedelta(), added=b""):
    """`added` joins the body after the signing."""
    request = AWSRequest(protocol.method, server.url + protocol.path, protocol.headers, protocol.body)
    signer = S3SigV4Auth if protocol.service == "s3" else SigV4Auth
    with mock.patch("botocore.auth.get_current_datetime", return_value=datetime.now(UTC) - age):
        signer(Credentials(*keys), protocol.service, REGION).add_auth(request)
    reply = requests.request(
        request.method, request.url, headers=request.headers, data=protocol.body + added, timeout=60
    )
    return outcome_of(reply)


def key_ring(firn):
    """A user's key, and one of each kind of temporary key that stems from it. All may do everything."""
    user = make_user(firn, allow("*"))
    first = make_role(firn, allow("*"))
    session = assume(firn, first, user.keys)
    chained = assume(firn, make_role(firn, allow("*"), trusting=trust(first.arn)), session)
    own = keys_of(firn.client("sts", keys=user.keys).get_session_token()["Credentials"])
    return user, first, [user.keys, own, session, chained]


def set_status(firn, user, status):
    firn.iam().update_access_key(UserName=user.name, AccessKeyId=user.keys[0], Status=status)


def presigned(firn, keys, expires=600):
    """A URL of the table's metadata file."""
    file = bucket_and_key(Rest(firn, ARN).load()["metadata-location"])
    return firn.client("s3", keys=keys, signature_version="s3v4").generate_presigned_url("get_object", file, expires)


def fetch(url):
    return outcome_of(requests.get(url, timeout=60))


def test_an_old_signature_an_altered_body_or_a_wrong_secret_is_refused(firn, protocol):
    for keys in [ROOT.keys, *key_ring(firn)[2]]:
        assert send(firn, protocol, keys) == OK
        assert send(firn, protocol, keys, age=timedelta(minutes=16)) == protocol.old
        assert send(firn, protocol, keys, age=timedelta(minutes=-16)) == protocol.old
        assert send(firn, protocol, keys, added=b" ") == protocol.altered
        wrong = (403, "SignatureDoesNotMatch") if protocol.service == "s3" else protocol.altered
        assert send(firn, protocol, (keys[0], "wrong", *keys[2:])) == wrong


def test_a_disabled_or_deleted_key_stops_at_once_with_its_sessions(firn, protocol):
    user, _, ring = key_ring(firn)
    for status, expected in [("Active", OK), ("Inactive", protocol.unknown), ("Active", OK)]:
        set_status(firn, user, status)
        assert [send(firn, protocol, keys) for keys in ring] == [expected] * len(ring)
    firn.iam().delete_access_key(UserName=user.name, AccessKeyId=user.keys[0])
    assert [send(firn, protocol, keys) for keys in ring] == [protocol.unknown] * len(ring)


def test_so_do_the_bearer_tokens_presigned_urls_and_vended_keys_that_stem_from_it(firn):
    user, _, ring = key_ring(firn)
    clients = [rest_as(firn, ARN, keys) for keys in ring]
    urls = [presigned(firn, keys) for keys in ring + [vended(rest) for rest in clients]]
    assert {fetch(url) for url in urls} == {OK}
    set_status(firn, user, "Inactive")
    assert {fetch(url) for url in urls} == {(403, "InvalidAccessKeyId")}
    for keys, rest in zip(ring, clients, strict=True):
        assert error_of(rest.get("namespaces")) == (401, "NotAuthorizedException")
        assert requests.get(f"{firn.url}/metrics", headers=rest.headers, timeout=60).status_code == 401
        token = rest.headers["Authorization"].split()[1]
        exchange = {"grant_type": "urn:ietf:params:oauth:grant-type:token-exchange", "subject_token": token}
        assert request_token(firn, exchange).json()["error"] == "invalid_client"
        assert ask_for_token(firn, keys).json()["error"] == "invalid_client"


def test_sessions_end_with_their_role_and_a_namesake_does_not_revive_them(firn):
    _, role, [_, _, session, chained] = key_ring(firn)
    urls = [presigned(firn, keys) for keys in [session, chained, vended(rest_as(firn, ARN, session))]]
    assert {fetch(url) for url in urls} == {OK}
    firn.iam().delete_role_policy(RoleName=role.name, PolicyName="own")
    firn.iam().delete_role(RoleName=role.name)
    make_role(firn, allow("*"), name=role.name)
    assert {fetch(url) for url in urls} == {(403, "InvalidAccessKeyId")}


def test_a_temporary_key_needs_its_own_unaltered_token(firn, protocol):
    _, _, [_, other, (key_id, secret, token), _] = key_ring(firn)
    assert send(firn, protocol, (key_id, secret, token)) == OK
    altered = token[:60] + ("A" if token[60] != "A" else "B") + token[61:]
    for wrong in [None, other[2], altered, token[:-4], "!"]:
        assert send(firn, protocol, (key_id, secret, wrong)) == protocol.unknown


def test_a_lasting_key_ignores_a_stray_session_token(firn, protocol):
    for keys in [ROOT.keys, make_user(firn, allow("*")).keys]:
        assert send(firn, protocol, (*keys, unique("stray"))) == OK


def test_a_vended_key_is_refused_by_all_but_s3(firn):
    keys = vended(Rest(firn, ARN))
    for name, protocol in PROTOCOLS.items():
        status, error = send(firn, protocol, keys)
        assert (status in (400, 403), error in (None, FORBIDDEN[1]) or "AccessDenied" in error) == (True, True), name
    assert ask_for_token(firn, keys).json()["error"] == "invalid_client"
    assert error_of(Rest(firn, ARN).get("namespaces", bearer(f"{keys[0]}~{keys[2]}", keys[1], 60)))[0] == 401


def test_an_expired_key_is_refused_in_each_protocols_words(tmp_path):
    with Server(tmp_path, "--vended-seconds", "1") as server:
        rest = Rest.in_new_bucket(server)
        file = bucket_and_key(rest.create()["metadata-location"])
        keys = vended(rest)
        url = server.client("s3", keys=keys, signature_version="s3v4").generate_presigned_url("get_object", file)
        eventually(lambda: fetch(url) == (400, "ExpiredToken"))
        for name, protocol in PROTOCOLS.items():
            assert send(server, protocol, keys) == protocol.expired, name
        assert "expired" in ask_for_token(server, keys).json()["error_description"]


def test_a_presigned_url_ends_at_its_own_time_too(firn):
    url = presigned(firn, vended(Rest(firn, ARN)), expires=1)
    eventually(lambda: fetch(url) == (403, "AccessDenied"))


def bearer(key_name, secret, seconds):
    """The header with a token as the first release made them."""
    claims = f"{int(time.time() + seconds) * 1000}.{key_name}"
    seal = hmac.new(f"firn-token{secret}".encode(), claims.encode(), hashlib.sha256).hexdigest()
    return {"Authorization": f"Bearer {claims}.{seal}"}


def test_a_bearer_token_holds_until_its_time(firn):
    rest, user = Rest(firn, ARN), make_user(firn, allow("*"))
    for key_id, secret in [(KEY_ID, SECRET), user.keys]:
        ok(rest.get("namespaces", bearer(key_id, secret, 600)))
        assert "expired" in rest.get("namespaces", bearer(key_id, secret, -1)).text
        assert error_of(rest.get("namespaces", bearer(key_id, "wrong", 600)))[0] == 401
    assert error_of(rest.get("namespaces", bearer(KEY_ID, user.keys[1], 600)))[0] == 401
