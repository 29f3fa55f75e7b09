import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from support.checks import refused
from support.server import KEY_ID, SECRET
from support.wire import Request, send_unsigned


@pytest.mark.parametrize("path", ["/", "/bucket/key", "/buckets", "/healthz/more", "/iceberg"])
def test_nothing_is_anonymous(server, path):
    assert send_unsigned(server, "GET", path).error == (403, "AccessDenied")


@pytest.mark.parametrize(
    ("keys", "code"), [(("AKIAUNKNOWN", SECRET), "InvalidAccessKeyId"), ((KEY_ID, "wrong"), "SignatureDoesNotMatch")]
)
def test_a_wrong_key_is_refused(server, keys, code):
    with refused(code):
        server.client("s3", keys=keys).list_buckets()


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        pytest.param(r" .*", "", id="only the algorithm"),
        pytest.param(r"HMAC-SHA256", "ECDSA-P256-SHA256", id="another algorithm"),
        pytest.param(r".+", f"AWS {KEY_ID}:c2lnbmF0dXJl", id="version 2"),
        pytest.param(r"/aws4_request", "", id="short scope"),
        pytest.param(r"/\d{8}/", "/20000101/", id="another day"),
        pytest.param(r"/s3/", "//", id="no service"),
        pytest.param(r"host;", "", id="host not signed"),
        pytest.param(r", Signature=.*", "", id="no signature"),
    ],
)
def test_a_malformed_signature_is_refused(server, pattern, replacement):
    request = Request(server, "GET", "/")
    request.headers["authorization"] = re.sub(pattern, replacement, request.headers["authorization"])
    assert request.send().error == (400, "AuthorizationHeaderMalformed")


@pytest.mark.parametrize(
    ("header", "value", "error"),
    [
        ("x-amz-date", "99999999T999999Z", (400, "AuthorizationHeaderMalformed")),
        ("host", "other.test", (403, "SignatureDoesNotMatch")),
        ("x-amz-content-sha256", "UNSIGNED-PAYLOAD", (403, "SignatureDoesNotMatch")),
        ("x-amz-meta-added", "later", (403, "AccessDenied")),
    ],
)
def test_headers_cannot_change_after_signing(server, header, value, error):
    request = Request(server, "GET", "/")
    request.headers[header] = value
    assert request.send().error == error


@pytest.mark.parametrize("direction", [-1, 1], ids=["behind", "ahead"])
def test_a_clock_may_be_off_by_up_to_15_minutes(server, direction):
    def signed_off_by(minutes):
        return Request(server, "GET", "/", at=datetime.now(UTC) + timedelta(minutes=direction * minutes)).send()

    assert signed_off_by(10).status == 200
    assert signed_off_by(20).error == (403, "RequestTimeTooSkewed")


def test_the_other_apis_refuse_an_old_signature_in_their_own_shape(server):
    signing = {"service": "s3tables", "at": datetime.now(UTC) - timedelta(hours=1)}
    control = Request(server, "GET", "/buckets", **signing).send()
    rest = Request(server, "GET", "/iceberg/v1/config", **signing).send()
    assert (control.status, rest.status) == (403, 403)
    assert control.headers["x-amzn-errortype"]
    assert "expired" in json.loads(control.body)["message"]
    assert "expired" in json.loads(rest.body)["error"]["message"]
