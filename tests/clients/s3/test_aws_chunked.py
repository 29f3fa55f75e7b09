"""Bodies framed by hand, after AWS's pages on signing a payload in chunks and on trailing checksums."""

import re

import pytest

from support.s3_objects import SMALLEST_PART, Upload, checksum, etag
from support.wire import Request, http_chunks, pieces, sha256_hex

UNSIGNED_TRAILER = "STREAMING-UNSIGNED-PAYLOAD-TRAILER"
SIGNED = "STREAMING-AWS4-HMAC-SHA256-PAYLOAD"
SIGNED_TRAILER = "STREAMING-AWS4-HMAC-SHA256-PAYLOAD-TRAILER"
FORMS = [UNSIGNED_TRAILER, SIGNED, SIGNED_TRAILER]
DATA = SMALLEST_PART[:20_000]


def frame(request, form, data, trailer, trailer_end):
    previous, body = request.signature, b""
    for piece in [*pieces(data, 8192), b""]:
        previous = request.signer.sign("AWS4-HMAC-SHA256-PAYLOAD", previous, sha256_hex(b""), sha256_hex(piece))
        extension = "" if form == UNSIGNED_TRAILER else f";chunk-signature={previous}"
        body += f"{len(piece):x}{extension}\r\n".encode() + (piece + b"\r\n" if piece else b"")
    if form != SIGNED:
        body += f"{trailer}{trailer_end}".encode()
    if form == SIGNED_TRAILER:
        signature = request.signer.sign("AWS4-HMAC-SHA256-TRAILER", previous, sha256_hex(f"{trailer}\n".encode()))
        body += f"x-amz-trailer-signature:{signature}\r\n".encode()
    return body + b"\r\n"


@pytest.fixture
def chunked(server, bucket):
    def make(form, data=DATA, algorithm="CRC32", checksum_of=None, trailer_end="\r\n", query="", headers=None):
        name = f"x-amz-checksum-{algorithm.lower()}"
        announced = {"content-encoding": "aws-chunked", "x-amz-decoded-content-length": len(data)}
        if form != SIGNED:
            announced["x-amz-trailer"] = name
        request = Request(server, "PUT", f"/{bucket}/key{query}", b"", announced | (headers or {}), form)
        request.body = frame(request, form, data, f"{name}:{checksum(algorithm, checksum_of or data)}", trailer_end)
        return request

    return make


@pytest.fixture
def refusal(files):
    def send(request):
        error = request.send().error
        assert files.keys() == []
        return error

    return send


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("data", [b"", DATA], ids=["empty", "three chunks"])
@pytest.mark.parametrize("nested", [False, True], ids=["counted", "in HTTP chunks"])
def test_every_form_stores_the_decoded_bytes(files, chunked, form, data, nested):
    request = chunked(form, data)
    if nested:
        request.headers["transfer-encoding"] = "chunked"
        request.body = http_chunks(request.body, 37)
    assert request.send().headers["etag"] == etag(data)
    stored = files.get_object(Key="key")
    assert (stored["Body"].read(), stored.get("ContentEncoding")) == (data, None)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_can_carry_a_part(files, chunked, form):
    upload = Upload(files, "key")
    reply = chunked(form, query=f"?partNumber=1&uploadId={upload.id}").send()
    upload.complete([{"PartNumber": 1, "ETag": reply.headers["etag"]}])
    assert files.read("key") == DATA


@pytest.mark.parametrize("algorithm", ["CRC32C", "CRC64NVME", "SHA1", "SHA256"])
def test_the_checksum_in_a_trailer_is_kept(files, chunked, algorithm):
    chunked(SIGNED_TRAILER, algorithm=algorithm).send()
    assert files.head_object(Key="key", ChecksumMode="ENABLED")[f"Checksum{algorithm}"] == checksum(algorithm, DATA)


@pytest.mark.parametrize("form", [UNSIGNED_TRAILER, SIGNED_TRAILER])
def test_a_trailer_may_end_in_an_extra_line_feed(chunked, form):
    assert chunked(form, trailer_end="\n\r\n").send().status == 200


def test_other_content_encodings_are_kept(files, chunked):
    chunked(SIGNED, headers={"content-encoding": "aws-chunked,gzip"}).send()
    assert files.head_object(Key="key")["ContentEncoding"] == "gzip"


@pytest.mark.parametrize("form", [UNSIGNED_TRAILER, SIGNED_TRAILER])
def test_a_wrong_checksum_in_the_trailer_is_refused(chunked, refusal, form):
    assert refusal(chunked(form, checksum_of=b"other")) == (400, "BadDigest")


@pytest.mark.parametrize(
    ("form", "pattern", "replacement"),
    [
        pytest.param(SIGNED, re.escape(DATA[9000:9008]), b"tampered", id="data"),
        pytest.param(SIGNED, rb"\A2000;chunk-signature=\w+", b"2000", id="no chunk signature"),
        pytest.param(SIGNED, rb"(?<=\n0;chunk-signature=)\w+", b"0" * 64, id="last chunk's signature"),
        pytest.param(SIGNED, rb"(?s)\A(2000;.{8276})(2000;.{8276})", rb"\2\1", id="order of chunks"),
        pytest.param(SIGNED_TRAILER, rb"(?<=trailer-signature:)\w+", b"0" * 64, id="trailer's signature"),
        pytest.param(SIGNED_TRAILER, rb"x-amz-trailer-signature:\w+\r\n", b"", id="no trailer signature"),
        pytest.param(SIGNED_TRAILER, rb"(?<=crc32:)\S+", b"AAAAAA==", id="trailer"),
    ],
)
def test_a_signed_body_cannot_be_changed(chunked, refusal, form, pattern, replacement):
    request = chunked(form)
    request.body = re.sub(pattern, replacement, request.body)
    assert refusal(request) == (403, "SignatureDoesNotMatch")


@pytest.mark.parametrize(
    ("pattern", "replacement", "code"),
    [
        pytest.param(rb"x-amz-checksum-.*", b"", "IncompleteBody", id="no trailer"),
        pytest.param(rb"0\r\nx-amz-checksum-.*", b"", "IncompleteBody", id="no last chunk"),
        pytest.param(rb"\A(.{100}).*", rb"\1", "IncompleteBody", id="cut inside a chunk"),
        pytest.param(rb"\A2000", b"1fff", "InvalidRequest", id="size too small"),
        pytest.param(rb"\A2000", b"-2000", "InvalidRequest", id="negative size"),
        pytest.param(rb"\A2000", b"f" * 17, "InvalidRequest", id="size overflows"),
        pytest.param(rb"\A2000", b"0" * 100_000, "InvalidRequest", id="endless size"),
    ],
)
def test_broken_framing_is_refused(chunked, refusal, pattern, replacement, code):
    request = chunked(UNSIGNED_TRAILER)
    request.body = re.sub(pattern, replacement, request.body, flags=re.DOTALL)
    assert refusal(request) == (400, code)


@pytest.mark.parametrize("error", [-1, 1])
def test_the_decoded_length_must_be_right(chunked, refusal, error):
    request = chunked(SIGNED, headers={"x-amz-decoded-content-length": len(DATA) + error})
    assert refusal(request) == (400, "IncompleteBody")
