import pytest

from support.s3_objects import Bucket
from support.server import Server
from support.wire import Request


def test_a_bucket_can_be_named_in_the_host(server, s3, bucket):
    files = Bucket(s3, f"{bucket}.with.dots")
    host = {"host": f"{files.name}.localhost:{server.port}"}
    assert Request(server, "PUT", "/", headers=host).send().status == 200
    assert Request(server, "PUT", "/iceberg/v1/config", b"body", host).send().status == 200
    assert files.read("iceberg/v1/config") == b"body"
    assert b"<Key>iceberg/v1/config</Key>" in Request(server, "GET", "/?list-type=2", headers=host).send().body


@pytest.mark.parametrize("host", ["localhost", "notlocalhost:80", "firn.test", "[::1]:8181"])
def test_any_other_host_means_path_style(server, files, host):
    files.put("key", b"body")
    assert Request(server, "GET", f"/{files.name}/key", headers={"host": host}).send().body == b"body"


def test_the_longest_configured_domain_wins(tmp_path):
    with Server(tmp_path, "--domains", "firn.test,s3.firn.test") as server:
        Bucket.create(server).put("key", b"body")
        for host, path in [("files.firn.test", "/key"), ("files.S3.firn.test", "/key"), ("s3.firn.test", "/files/key")]:
            assert Request(server, "GET", path, headers={"host": host}).send().body == b"body"
