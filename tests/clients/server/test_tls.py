import pytest
from botocore.exceptions import SSLError

from support.s3_objects import SMALLEST_PART, Bucket, Upload, etag
from support.s3_process import refusal_to_serve
from support.server import Server
from support.tls import self_signed
from support.wire import Connection


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    return self_signed(tmp_path_factory.mktemp("pair"))


@pytest.fixture(scope="module")
def secure(tmp_path_factory, pair):
    with Server(tmp_path_factory.mktemp("tls"), "--tls-certificate", pair[0], "--tls-key", pair[1]) as running:
        yield running


def test_objects_pass_over_https(secure, pair):
    files = Bucket.create(secure, verify=pair[0])
    files.put("whole", SMALLEST_PART)
    assert (
        Upload(files, "parts", SMALLEST_PART, b"end").complete()["Location"]
        == f"https://127.0.0.1:{secure.port}/files/parts"
    )
    assert etag(files.read("whole")) == etag(SMALLEST_PART)
    assert files.read("parts", Range="bytes=-200003") == SMALLEST_PART[-200_000:] + b"end"


def test_failed_handshakes_leave_the_server_serving(secure, pair):
    with Connection(secure) as plain:
        assert plain.send(b"GET /healthz HTTP/1.1\r\nhost: x\r\n\r\n").is_closed()
    with pytest.raises(SSLError):
        secure.client("s3").list_buckets()
    assert secure.client("s3tables", verify=pair[0]).list_table_buckets()["tableBuckets"] == []


def test_a_key_of_another_certificate_is_refused(tmp_path, pair):
    _, other_key = self_signed(tmp_path)
    assert other_key in refusal_to_serve(tmp_path / "data", "--tls-certificate", pair[0], "--tls-key", other_key)
