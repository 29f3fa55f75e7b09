import base64
import hashlib
import re
from urllib.parse import quote

import pytest
import requests
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from support.rest import (
    error_of,
    ok,
    request_token,
)
from support.server import KEY_ID, REGION, SECRET


def test_exactly_the_advertised_endpoints_are_served(rest):
    config = ok(requests.get(f"{rest.root}/config", params={"warehouse": rest.arn}, headers=rest.headers))
    assert config["defaults"]["prefix"] == quote(rest.arn, safe="")
    table = "/v1/{prefix}/namespaces/{namespace}/tables/{table}"
    optional = {f"POST {table}/plan", f"POST {table}/tasks", f"POST {table}/sign", f"GET {table}/credentials"}
    for endpoint in optional | set(config["endpoints"]):
        method, path = endpoint.split(" /v1/{prefix}/")
        reply = rest.send(method, re.sub(r"\{\w+\}", "absent", path))
        assert ("not implemented" not in reply.text) == (endpoint in config["endpoints"]), endpoint
    assert len(config["endpoints"]) == 27


def test_pyiceberg_logs_in_with_a_credential(server, lake):
    login = {
        "rest.sigv4-enabled": "false",
        "credential": f"{KEY_ID}:{SECRET}",
        "oauth2-server-uri": f"{server.url}/iceberg/v1/oauth/tokens",
    }
    assert server.catalog(lake, **login).list_namespaces() == [("shop",)]


def test_a_token_from_basic_credentials_can_be_exchanged(server, rest):
    first = ok(request_token(server, {"grant_type": "client_credentials"}, auth=(KEY_ID, SECRET)))["access_token"]
    exchange = {"grant_type": "urn:ietf:params:oauth:grant-type:token-exchange", "subject_token": first}
    second = ok(request_token(server, exchange))["access_token"]
    assert ok(rest.get("namespaces", {"Authorization": f"Bearer {second}"}))["namespaces"] == [["shop"]]


@pytest.mark.parametrize(
    ("grant", "expected"),
    [("client_credentials", (401, "invalid_client")), ("password", (400, "unsupported_grant_type"))],
)
def test_a_bad_secret_or_grant_gets_an_oauth_error(server, grant, expected):
    reply = request_token(server, {"grant_type": grant, "client_id": KEY_ID, "client_secret": "wrong"})
    assert (reply.status_code, reply.json()["error"]) == expected


@pytest.mark.parametrize("authorization", [None, "Bearer None"])
def test_nothing_is_anonymous(rest, authorization):
    assert error_of(rest.get("namespaces", {"Authorization": authorization})) == (401, "NotAuthorizedException")


def test_javas_base64_body_hash_is_accepted_but_the_body_is_still_signed(rest):
    body = b'{"namespace": ["java"]}'
    digest = hashlib.sha256(body)

    class JavaSigner(SigV4Auth):
        def canonical_request(self, request):
            return super().canonical_request(request).rpartition("\n")[0] + "\n" + digest.hexdigest()

    headers = {"x-amz-content-sha256": base64.b64encode(digest.digest()).decode()}
    request = AWSRequest("POST", f"{rest.url}/namespaces", headers, body)
    JavaSigner(Credentials(KEY_ID, SECRET), "s3tables", REGION).add_auth(request)
    assert (
        rest.post("namespaces", data=body.replace(b"java", b"lava"), headers=dict(request.headers)).status_code == 403
    )
    ok(rest.post("namespaces", data=body, headers=dict(request.headers)))
