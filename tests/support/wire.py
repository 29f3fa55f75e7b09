"""HTTP and Signature Version 4 by hand, for requests that no client library would send."""

import hashlib
import hmac
import http.client
import socket
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import parse_qsl, quote, urlsplit
from xml.etree import ElementTree

from support.server import KEY_ID, REGION, SECRET

UNSIGNED = "UNSIGNED-PAYLOAD"


def sha256_hex(data):
    return hashlib.sha256(data).hexdigest()


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def error(self):
        """The status and code of a refusal, which must have S3's shape."""
        assert self.status >= 400, "the request was not refused"
        root = ElementTree.fromstring(self.body)
        assert root.tag == "Error"
        assert root.findtext("Message")
        assert root.findtext("RequestId") == self.headers["x-amz-request-id"]
        return self.status, root.findtext("Code")


class Connection:
    """A socket to the server. Its timeout only ends a test that has hung."""

    def __init__(self, server):
        self.socket = socket.create_connection(("127.0.0.1", server.port), timeout=60)
        self.input = self.socket.makefile("rb")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.input.close()
        self.socket.close()

    def send(self, data):
        self.socket.sendall(data)
        return self

    def end_output(self):
        self.socket.shutdown(socket.SHUT_WR)
        return self

    def reply_head(self):
        line = self.input.readline()
        assert line.startswith(b"HTTP/1.1 "), f"not a reply: {line!r}"
        return Reply(int(line.split()[1]), http.client.parse_headers(self.input), b"")

    def reply(self):
        reply = self.reply_head()
        reply.body = self.input.read(int(reply.headers.get("content-length", 0)))
        return reply

    def is_closed(self):
        """Waits for the server's next move, and tells whether that is to close."""
        try:
            return self.input.read(1) == b""
        except ConnectionResetError:
            return True


def print_head(method, target, headers):
    lines = [f"{method} {target} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    return "\r\n".join([*lines, "", ""]).encode()


def exchange(server, data):
    with Connection(server) as connection:
        return connection.send(data).reply()


def send_unsigned(server, method, target, body=b"", headers=None):
    defaults = {"host": f"127.0.0.1:{server.port}", "content-length": len(body)}
    return exchange(server, print_head(method, target, defaults | (headers or {})) + body)


def open_url(server, method, url, body=b"", headers=None):
    parts = urlsplit(url)
    return send_unsigned(server, method, f"{parts.path}?{parts.query}", body, {"host": parts.netloc} | (headers or {}))


class Signer:
    """The root key's signatures at one moment."""

    def __init__(self, service="s3", at=None):
        self.time = (at or datetime.now(UTC)).strftime("%Y%m%dT%H%M%SZ")
        self.scope = f"{self.time[:8]}/{REGION}/{service}/aws4_request"
        self.key = f"AWS4{SECRET}".encode()
        for step in self.scope.split("/"):
            self.key = hmac.digest(self.key, step.encode(), "sha256")

    def sign(self, algorithm, *hashes):
        return hmac.digest(self.key, "\n".join([algorithm, self.time, self.scope, *hashes]).encode(), "sha256").hex()

    def sign_request(self, method, target, headers, payload_hash):
        path, _, query = target.partition("?")
        pairs = sorted((quote(name, ""), quote(value, "")) for name, value in parse_qsl(query, keep_blank_values=True))
        names = sorted(headers)
        canonical = [
            method,
            path if "/s3/" in self.scope else quote(path),
            "&".join(map("=".join, pairs)),
            "".join(f"{name}:{headers[name]}\n" for name in names),
            ";".join(names),
            payload_hash,
        ]
        return self.sign("AWS4-HMAC-SHA256", sha256_hex("\n".join(canonical).encode()))


class Request:
    """A signed request. Changes to `headers` and `body` after its making are not signed."""

    def __init__(self, server, method, target, body=b"", headers=None, payload_hash=None, **signing):
        self.server, self.method, self.target, self.body = server, method, target, body
        self.signer = Signer(**signing)
        payload_hash = payload_hash or sha256_hex(body)
        self.headers = {
            "host": f"127.0.0.1:{server.port}",
            "x-amz-date": self.signer.time,
            "x-amz-content-sha256": payload_hash,
        } | (headers or {})
        self.signature = self.signer.sign_request(method, target, self.headers, payload_hash)
        self.headers["authorization"] = (
            f"AWS4-HMAC-SHA256 Credential={KEY_ID}/{self.signer.scope}, "
            f"SignedHeaders={';'.join(sorted(self.headers))}, Signature={self.signature}"
        )

    def head(self):
        framing = {} if "transfer-encoding" in self.headers else {"content-length": len(self.body)}
        return print_head(self.method, self.target, framing | self.headers)

    def send(self):
        return exchange(self.server, self.head() + self.body)

    def begin(self, connection):
        """Sends the head, and returns once the server is waiting for the body."""
        self.headers["expect"] = "100-continue"
        assert connection.send(self.head()).reply().status == 100
        return connection


def presign(server, method, path, parameters=None, expires=60, at=None):
    """The target of a presigned URL."""
    signer = Signer(at=at)
    query = {
        "X-Amz-Algorithm": "AWS4-HMAC-SHA256",
        "X-Amz-Credential": f"{KEY_ID}/{signer.scope}",
        "X-Amz-Date": signer.time,
        "X-Amz-Expires": str(expires),
        "X-Amz-SignedHeaders": "host",
    } | (parameters or {})
    target = path + "?" + "&".join(f"{name}={quote(value, '')}" for name, value in query.items())
    signature = signer.sign_request(method, target, {"host": f"127.0.0.1:{server.port}"}, UNSIGNED)
    return f"{target}&X-Amz-Signature={signature}"


def pieces(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]


def http_chunks(data, size):
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in [*pieces(data, size), b""])
