"""Iceberg's remote signing."""

import pytest
import requests

from support.access import allow, make_user
from support.ingest import Lake
from support.rest import TABLES, Rest, error_of, ok, request_token

READ = ["s3tables:Get*", "s3tables:List*"]


class Signer:
    """Sends requests about the table `t` as an engine would."""

    def __init__(self, node):
        self.node, self.lake = node, Lake(node)
        for name in "t", "other":
            self.lake.athena.run(f"CREATE TABLE {name} AS SELECT '{name}' AS id")
        self.rest = Rest(node, self.lake.bucket_arn)
        config = ok(self.rest.get(f"{TABLES}/t", {"X-Iceberg-Access-Delegation": "remote-signing"}))["config"]
        assert config["s3.remote-signing-enabled"] == "true"
        self.route, self.root = f"{node.url}/iceberg/{config['signer.endpoint']}", self.lake.table("t").location()

    def data_file(self, table="t"):
        return self.lake.athena.value(f'SELECT "$path" FROM {table}')

    def ask(self, method, location, headers=None):
        body = {"method": method, "region": "eu-west-1", "uri": location.replace("s3:/", self.node.url)}
        body["headers"] = {name: [value] for name, value in (headers or {}).items()}
        return requests.post(self.route, json=body, headers=self.rest.headers, timeout=60)

    def sign(self, method, location, headers=None):
        reply = ok(self.ask(method, location, headers))
        added = {name: value for name, [value] in reply["headers"].items()}
        return {"method": method, "url": reply["uri"], "headers": added | (headers or {}), "timeout": 60}

    def send(self, method, location, data=b"", headers=None):
        return requests.request(**self.sign(method, location, headers), data=data)


@pytest.fixture
def signer(cluster):
    return Signer(cluster.node())


def test_reads_new_files_and_parts_go_straight_to_the_store(signer, backends):
    s3, new = signer.node.client("s3"), f"{signer.root}/data/a b+c"
    named = {"Bucket": signer.root.removeprefix("s3://"), "Key": "data/parts"}
    upload = s3.create_multipart_upload(**named)["UploadId"]
    replies = [
        signer.send("GET", signer.data_file(), headers={"Range": "bytes=0-3"}),
        signer.send("PUT", new.replace(" ", "%20").replace("+", "%2B"), b"new"),
        signer.send("PUT", f"{signer.root}/data/parts?partNumber=1&uploadId={upload}", b"part"),
    ]
    assert [(reply.ok, reply.url.startswith(backends.store.url)) for reply in replies] == [(True, True)] * 3
    assert replies[0].content == b"PAR1"
    parts = {"Parts": [{"PartNumber": 1, "ETag": replies[2].headers["ETag"]}]}
    s3.complete_multipart_upload(**named, UploadId=upload, MultipartUpload=parts)
    assert [s3.get_object(**named | {"Key": f"data/{key}"})["Body"].read() for key in ("a b+c", "parts")] == [
        b"new",
        b"part",
    ]


def test_no_signature_deletes_or_overwrites_a_live_file(signer):
    live, new = signer.data_file(), f"{signer.root}/data/new"
    for method in "DELETE", "PUT":
        reply = signer.send(method, live)
        assert (reply.status_code, reply.url.startswith(signer.node.url)) == (403, True)
    creation = signer.sign("PUT", new)
    assert [requests.request(**creation, data=body).status_code for body in (b"first", b"second")] == [200, 412]
    assert signer.send("DELETE", new).status_code == 204
    assert signer.send("GET", new).status_code == 404
    assert signer.lake.athena.rows("SELECT id FROM t") == [("t",)]


def test_a_signature_reaches_only_its_table_and_its_callers_rights(signer, cluster):
    foreign, new = signer.data_file("other"), f"{signer.root}/data/new"
    assert error_of(signer.ask("GET", foreign))[0] == 403
    climbing = signer.ask("GET", f"{signer.root}/%2E%2E/{foreign.removeprefix('s3://')}")
    assert not climbing.ok or "/../" not in climbing.json()["uri"]
    assert signer.send("PUT", new, headers={"x-amz-copy-source": foreign.removeprefix("s3://")}).status_code == 403
    copying = signer.sign("PUT", new)
    copying["headers"]["x-amz-copy-source"] = f"/store/{cluster.stored_key(foreign)}"
    assert requests.request(**copying).status_code == 403

    key_id, secret = make_user(signer.node, allow(READ)).keys
    form = {"grant_type": "client_credentials", "client_id": key_id, "client_secret": secret}
    signer.rest.headers = {"Authorization": f"Bearer {ok(request_token(signer.node, form))['access_token']}"}
    assert signer.send("GET", signer.data_file()).ok
    assert error_of(signer.ask("PUT", new))[0] == 403


def test_a_client_that_takes_either_signs_only_where_that_leads_to_the_store(cluster, own_server):
    for node, signs in (own_server, False), (cluster.node(), True):
        either = {"X-Iceberg-Access-Delegation": "remote-signing, vended-credentials"}
        config = ok(Signer(node).rest.get(f"{TABLES}/t", either))["config"]
        assert ("signer.endpoint" in config, "s3.access-key-id" in config) == (signs, not signs)


def test_without_a_store_to_reach_everything_is_signed_for_firn(cluster, own_server):
    for node in own_server, cluster.node("--storage-direct", "false"):
        signer = Signer(node)
        reply = signer.send("GET", signer.data_file())
        assert (reply.content[:4], reply.url.startswith(node.url)) == (b"PAR1", True)
