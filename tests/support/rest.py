"""A thin Iceberg REST client, and builders of what it sends."""

import copy
import gzip
import json
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import requests

from support.server import KEY_ID, SECRET, Server

TABLES = "namespaces/shop/tables"
VIEWS = "namespaces/shop/views"
ORDERS = f"{TABLES}/orders"


def column(field_id, name, kind, required=False, **more):
    return {"id": field_id, "name": name, "type": kind, "required": required, **more}


def struct(*fields, **more):
    return {"type": "struct", "fields": list(fields), **more}


COLUMNS = [column(1, "id", "long", required=True), column(2, "city", "string")]
SCHEMA = struct(*COLUMNS)


def request_token(server, form=None, **options):
    form = form or {"grant_type": "client_credentials", "client_id": KEY_ID, "client_secret": SECRET}
    return requests.post(f"{server.url}/iceberg/v1/oauth/tokens", data=form, timeout=60, **options)


def ok(reply, status=200):
    """Returns the body of a reply that must have this status."""
    assert reply.status_code == status, reply.text
    return reply.json() if reply.content else None


def error_of(reply):
    """Returns the status and type of a reply that must be an error in the specification's shape."""
    assert reply.status_code >= 400, reply.text[:500]
    error = reply.json()["error"]
    assert error["code"] == reply.status_code
    assert error["message"]
    return reply.status_code, error["type"]


BAD_REQUEST = (400, "BadRequestException")
NO_NAMESPACE = (404, "NoSuchNamespaceException")
NO_TABLE = (404, "NoSuchTableException")
EXISTS = (409, "AlreadyExistsException")
CONFLICT = (409, "CommitFailedException")


class Rest:
    """One table bucket's catalog, with a bearer token. Tables are in the namespace `shop`. Thread-safe."""

    def __init__(self, server: Server, bucket_arn):
        self.arn = bucket_arn
        self.root = f"{server.url}/iceberg/v1"
        self.url = f"{self.root}/{quote(bucket_arn, safe='')}"
        self.headers = {"Authorization": f"Bearer {ok(request_token(server))['access_token']}"}

    @classmethod
    def in_new_bucket(cls, server):
        arn = server.client("s3tables").create_table_bucket(name=f"lake-{uuid.uuid4().hex}")["arn"]
        rest = cls(server, arn)
        ok(rest.post("namespaces", {"namespace": ["shop"]}))
        return rest

    def send(self, method, path, body=None, headers=None, **options):
        with requests.Session() as session:
            session.trust_env = False
            headers = self.headers | (headers or {})
            return session.request(method, f"{self.url}/{path}", json=body, headers=headers, timeout=60, **options)

    def get(self, path, headers=None, **query):
        return self.send("GET", path, headers=headers, params=query)

    def post(self, path, body=None, **options):
        return self.send("POST", path, body, **options)

    def delete(self, path, **query):
        return self.send("DELETE", path, params=query)

    def create(self, name="orders", version=2, **members):
        """Returns the LoadTableResult. Underscores in the members' names stand for hyphens."""
        body = {"name": name, "schema": SCHEMA, "properties": {"format-version": str(version)}}
        return ok(self.post(TABLES, body | hyphenated(members)))

    def load(self, name="orders"):
        return ok(self.get(f"{TABLES}/{name}"))

    def commit(self, *updates, requires=(), name="orders", **options):
        return self.post(f"{TABLES}/{name}", change(*updates, requires=requires), **options)

    def register(self, location, name="orders", **members):
        return self.post("namespaces/shop/register", {"name": name, "metadata-location": location, **members})

    def table_names(self):
        return [one["name"] for one in ok(self.get(TABLES))["identifiers"]]


def hyphenated(members):
    return {name.replace("_", "-"): value for name, value in members.items()}


def identifier(name, namespace="shop"):
    return {"namespace": [namespace], "name": name}


def change(*updates, requires=()):
    return {"requirements": list(requires), "updates": list(updates)}


def update(action, **members):
    return {"action": action, **hyphenated(members)}


def requirement(kind, /, **members):
    return {"type": f"assert-{kind}", **hyphenated(members)}


def main_is(snapshot_id):
    return requirement("ref-snapshot-id", ref="main", snapshot_id=snapshot_id)


def set_properties(**values):
    return update("set-properties", updates=values)


def set_ref(snapshot_id, name="main", kind="branch", **members):
    return update("set-snapshot-ref", ref_name=name, type=kind, snapshot_id=snapshot_id, **members)


def add_snapshot(snapshot_id, sequence=None, **members):
    """The sequence number is the id unless given. Its manifest list does not exist: a commit never opens it."""
    snapshot = {
        "snapshot-id": snapshot_id,
        "sequence-number": snapshot_id if sequence is None else sequence,
        "timestamp-ms": time.time_ns() // 1_000_000,
        "manifest-list": f"s3://unused/snap-{snapshot_id}.avro",
        "summary": {"operation": "append"},
    }
    return update("add-snapshot", snapshot=snapshot | hyphenated(members))


def append(snapshot_id, sequence=None, **members):
    return [add_snapshot(snapshot_id, sequence, **members), set_ref(snapshot_id)]


def snapshot_ids(metadata):
    return [snapshot["snapshot-id"] for snapshot in metadata["snapshots"]]


def view_version(sql="SELECT 1", dialect="trino", **members):
    return {
        "version-id": 1,
        "timestamp-ms": 1_700_000_000_000,
        "schema-id": 0,
        "summary": {},
        "default-namespace": ["shop"],
        "representations": [{"type": "sql", "sql": sql, "dialect": dialect}],
    } | hyphenated(members)


def view_definition(name="report", schema=SCHEMA):
    return {"name": name, "schema": schema, "view-version": view_version(), "properties": {}}


def bare_metadata(location, **members):
    """The metadata file of an empty table in format version 2, as another catalog would have written it."""
    return {
        "format-version": 2,
        "table-uuid": str(uuid.uuid4()),
        "location": location,
        "last-sequence-number": 0,
        "last-updated-ms": 1_700_000_000_000,
        "last-column-id": 2,
        "schemas": [copy.deepcopy(SCHEMA) | {"schema-id": 0}],
        "current-schema-id": 0,
        "partition-specs": [{"spec-id": 0, "fields": []}],
        "default-spec-id": 0,
        "last-partition-id": 999,
        "sort-orders": [{"order-id": 0, "fields": []}],
        "default-sort-order-id": 0,
    } | hyphenated(members)


def bucket_and_key(location):
    bucket, _, key = location.removeprefix("s3://").partition("/")
    return {"Bucket": bucket, "Key": key}


def parse_metadata(content):
    return json.loads(gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content)


def download(s3, location):
    return parse_metadata(s3.get_object(**bucket_and_key(location))["Body"].read())


def upload(s3, metadata, name=None, folder=None):
    """Puts a metadata file under the table's location, gzipped if its name says so, and returns where."""
    name = name or f"00001-{uuid.uuid4()}.metadata.json"
    location = f"{folder or metadata['location']}/metadata/{name}"
    content = json.dumps(metadata).encode()
    s3.put_object(**bucket_and_key(location), Body=gzip.compress(content) if ".gz" in name else content)
    return location


def race(contender, count=8):
    """Calls contender(0), contender(1) and so on at once, and returns their results in that order."""
    start = threading.Barrier(count)

    def run(number):
        start.wait()
        return contender(number)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))
