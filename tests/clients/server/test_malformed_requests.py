import json
from urllib.parse import quote

import pytest

from support.s3_objects import MIB, Bucket
from support.wire import UNSIGNED, Connection, Request, exchange

JSON_PATHS = {"S3 Tables": ("PUT", "/buckets"), "Iceberg REST": ("POST", "/iceberg/v1/{prefix}/namespaces")}


@pytest.mark.parametrize(
    "head",
    [
        b"NONSENSE",
        b"\x16\x03\x01\x02\x00\x01",
        b"PRI * HTTP/2.0",
        b"GET no-slash HTTP/1.1",
        b"GET /?a=%zz HTTP/1.1",
        b"GET / HTTP/1.1\r\nno colon",
        b"GET / HTTP/1.1\r\nspace : before",
        b"PUT /b/k HTTP/1.1\r\ncontent-length: -1",
        b"PUT /b/k HTTP/1.1\r\ncontent-length: 99999999999999999999",
        b"PUT /b/k HTTP/1.1\r\ncontent-length: 1\r\ncontent-length: 2",
        b"PUT /b/k HTTP/1.1\r\ncontent-length: 1\r\ntransfer-encoding: chunked",
        b"PUT /b/k HTTP/1.1\r\ntransfer-encoding: chunked\r\ncontent-length: 1",
    ],
    ids=ascii,
)
def test_malformed_http_is_refused_and_ends_the_connection(server, head):
    with Connection(server) as connection:
        assert connection.send(head + b"\r\n\r\n").reply().error == (400, "InvalidRequest")
        assert connection.is_closed()


@pytest.mark.parametrize(
    "head",
    [b"GET /" + b"x" * MIB, b"GET / HTTP/1.1\r\nname: " + b"x" * MIB, b"GET / HTTP/1.1\r\n" + b"a: b\r\n" * 100_000],
    ids=["target", "one header", "many headers"],
)
def test_an_endless_head_is_refused(server, head):
    assert exchange(server, head).error == (400, "RequestHeaderSectionTooLarge")


def test_an_upload_that_is_cut_short_stores_nothing(server, s3, bucket):
    request = Request(server, "PUT", f"/{bucket}/key", b"whole", payload_hash=UNSIGNED)
    with Connection(server) as connection:
        assert connection.send(request.head() + b"who").end_output().reply().error == (400, "IncompleteBody")
    assert Bucket(s3, bucket).keys() == []


@pytest.mark.parametrize(
    "body",
    [
        pytest.param(b"", id="empty"),
        pytest.param(b"<Delete><Object>", id="unclosed"),
        pytest.param(b"<Other/>", id="another root"),
        pytest.param(b"<Delete><Object/></Delete>", id="no key"),
        pytest.param(b'<!DOCTYPE d [<!ENTITY e "k">]><Delete><Object><Key>&e;</Key></Object></Delete>', id="entity"),
        pytest.param(b"<Delete>" + b"<a>" * 50_000 + b"</a>" * 50_000 + b"</Delete>", id="deep"),
    ],
)
def test_malformed_xml_is_refused(server, bucket, body):
    assert Request(server, "POST", f"/{bucket}?delete", body).send().error == (400, "MalformedXML")


def test_oversized_xml_is_refused_before_it_is_sent(server, bucket):
    request = Request(server, "POST", f"/{bucket}?delete", headers={"content-length": 1 << 30})
    assert request.send().error == (400, "EntityTooLarge")


def test_xml_of_countless_elements_is_refused_in_little_memory(own_server):
    Bucket.create(own_server)
    body = b"<Delete>" + b"<a/>" * 4_000_000 + b"</Delete>"
    assert Request(own_server, "POST", "/files?delete", body).send().error[0] == 400
    assert own_server.peak_memory_bytes() < 100_000_000


@pytest.mark.parametrize("api", JSON_PATHS)
@pytest.mark.parametrize(
    ("body", "headers", "statuses"),
    [
        pytest.param(b'{"name": ', {}, {400}, id="unclosed"),
        pytest.param(b'{"name": "\xff"}', {}, {400}, id="not UTF-8"),
        pytest.param(b"[" * 100_000 + b"]" * 100_000, {}, {400}, id="deep"),
        pytest.param(b"", {"content-length": 1 << 30}, {400, 413}, id="oversized"),
    ],
)
def test_bad_json_is_refused_in_the_shape_of_its_api(server, lake, api, body, headers, statuses):
    method, path = JSON_PATHS[api]
    path = path.format(prefix=quote(lake, ""))
    reply = Request(server, method, path, body, headers, service="s3tables").send()
    error = json.loads(reply.body)
    assert reply.status in statuses
    if api == "S3 Tables":
        assert (reply.headers["x-amzn-errortype"], "message" in error) == ("BadRequestException", True)
    else:
        assert error["error"]["code"] == reply.status
