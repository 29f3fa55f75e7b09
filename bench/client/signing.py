"""Turns a request into signed bytes that are ready to send."""

import json
from dataclasses import dataclass

from botocore.auth import S3SigV4Auth, SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.config import Config
from botocore.credentials import Credentials

HOST = "127.0.0.1"
REGION = "us-east-1"
ACCESS_KEY_ID = "AKIAFIRNBENCHMARK000"
SECRET_ACCESS_KEY = "benchmark-secret-benchmark-secret-000000"
ROOT_KEY = Credentials(ACCESS_KEY_ID, SECRET_ACCESS_KEY)

_UNSIGNED_PAYLOAD = Config(s3={"payload_signing_enabled": False})


@dataclass(frozen=True, slots=True)
class Request:
    """May be sent any number of times in the five minutes for which a signature is good."""

    label: str
    wire: bytes


def catalog_request(
    port: int, method: str, target: str, document: object = None, key: Credentials = ROOT_KEY
) -> Request:
    """A request to the S3 Tables API or to Iceberg REST. SigV4 is the one scheme that all the servers accept."""
    body = b"" if document is None else json.dumps(document, separators=(",", ":")).encode()
    headers = {"Content-Type": "application/json"} if body else {}
    request = AWSRequest(method, f"http://{HOST}:{port}{target}", headers, body)
    SigV4Auth(key, "s3tables", REGION).add_auth(request)
    return _encode(port, method, target, dict(request.headers), len(body), body)


def athena_request(port: int, operation: str, document: object) -> Request:
    return json_request(port, "athena", f"AmazonAthena.{operation}", document)


def json_request(port: int, service: str, target: str, document: object) -> Request:
    body = json.dumps(document).encode()
    headers = {"Content-Type": "application/x-amz-json-1.1", "X-Amz-Target": target}
    request = AWSRequest("POST", f"http://{HOST}:{port}/", headers, body)
    SigV4Auth(ROOT_KEY, service, REGION).add_auth(request)
    return _encode(port, "POST", "/", dict(request.headers), len(body), body)


def object_request(port: int, method: str, target: str, body_bytes: int = 0) -> Request:
    """The head of an S3 request. The body is unsigned, and the caller sends it."""
    request = AWSRequest(method, f"http://{HOST}:{port}{target}")
    request.context["client_config"] = _UNSIGNED_PAYLOAD
    S3SigV4Auth(ROOT_KEY, "s3", REGION).add_auth(request)
    return _encode(port, method, target, dict(request.headers), body_bytes)


def anonymous_get(port: int, target: str) -> Request:
    return _encode(port, "GET", target, {}, 0)


def _encode(port: int, method: str, target: str, headers: dict[str, str], length: int, body: bytes = b"") -> Request:
    lines = [f"{method} {target} HTTP/1.1", f"Host: {HOST}:{port}"]
    lines += [f"{name}: {value}" for name, value in headers.items()]
    if method != "GET":
        lines.append(f"Content-Length: {length}")
    return Request(f"{method} {target}", "\r\n".join([*lines, "", ""]).encode() + body)
