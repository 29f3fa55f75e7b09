import json
import re
from urllib.parse import urlencode

import pytest

from support.s3_objects import Bucket
from support.server import KEY_ID, SECRET, Server
from support.wire import Request, exchange, presign, send_unsigned


def bearer_token(server):
    form = urlencode({"grant_type": "client_credentials", "client_id": KEY_ID, "client_secret": SECRET}).encode()
    headers = {"content-type": "application/x-www-form-urlencoded"}
    return json.loads(send_unsigned(server, "POST", "/iceberg/v1/oauth/tokens", form, headers).body)["access_token"]


def test_health_needs_no_credentials(server):
    reply = send_unsigned(server, "GET", "/healthz")
    assert (reply.status, reply.body) == (200, b"ok\n")


@pytest.mark.parametrize(("headers", "status"), [({}, 403), ({"authorization": "Bearer made.up.token"}, 401)])
def test_metrics_need_credentials(server, headers, status):
    reply = send_unsigned(server, "GET", "/metrics", headers=headers)
    assert reply.status == status
    assert b"firn_requests_total" not in reply.body


def test_metrics_count_requests_for_a_signature_or_a_token(own_server):
    files = Bucket.create(own_server)
    for key in "abc":
        files.put(key)
    by_signature = Request(own_server, "GET", "/metrics", service="s3tables").send()
    by_token = send_unsigned(
        own_server, "GET", "/metrics", b"", {"authorization": f"Bearer {bearer_token(own_server)}"}
    )
    for reply in [by_signature, by_token]:
        samples = [line for line in reply.body.decode().splitlines() if not line.startswith("#")]
        assert 'firn_requests_total{operation="PutObject",protocol="s3",status="200"} 3' in samples
        assert all(re.fullmatch(r'firn_\w+(\{(\w+="[^"]*",?)+\})? [\d.e+-]+', line) for line in samples)


def test_a_request_is_logged_under_the_id_in_its_reply(own_server):
    reply = Request(own_server, "GET", "/absent/key").send()
    (line,) = [line for line in own_server.log() if line.get("request_id") == reply.headers["x-amz-request-id"]]
    assert {"operation": "GetObject", "path": "/absent/key", "status": 404}.items() <= line.items()
    assert "does not exist" in line["error"]


def test_the_log_holds_no_secrets(own_server):
    token, url, request = bearer_token(own_server), presign(own_server, "GET", "/"), Request(own_server, "GET", "/")
    send_unsigned(own_server, "GET", "/iceberg/v1/config", headers={"authorization": f"Bearer {token}"})
    send_unsigned(own_server, "GET", url)
    request.send()
    assert sum("request_id" in line for line in own_server.log()) == 4
    log = own_server.log_file.read_text()
    assert [secret for secret in [SECRET, token, url[-64:], request.signature] if secret in log] == []


def test_the_log_stays_json_whatever_a_request_holds(own_server):
    exchange(own_server, b'GET /"\\\xff\xfe HTTP/1.1\r\nhost: x\r\n\r\n')
    Request(own_server, "GET", "/%0A%FF%00/key").send()
    assert sum("request_id" in line for line in own_server.log()) == 2


def test_a_higher_log_level_leaves_out_requests(tmp_path):
    with Server(tmp_path, "--log-level", "warning") as server:
        assert Request(server, "GET", "/").send().status == 200
        assert server.log() == []
