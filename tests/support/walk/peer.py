import functools
import hashlib
import json
from urllib.parse import quote

import requests
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from support.rest import bare_metadata
from support.server import REGION
from support.walk.rows import Protocol, Reply

SERVICE = "firn-replication"
protocol = Protocol(SERVICE, "s3tables", changes=True)
COMMIT = "UpdateTableMetadataLocation PutTableData GetTableData"
OFFER = {
    "source": "$table_arn",
    "bucket": "$standby",
    "namespace": "$space",
    "name": "$table",
    "lineage": "$lineage",
    "history": [],
    "retention": {"status": "enabled"},
}
TICKET = {"replica": "$replica", "lineage": "$lineage", "promotions": 0}
PARCEL = {"key": "empty", "origin": "0", "upload_id": "", "part": 0, "crc": "0" * 16}
POSITION = dict.fromkeys(["committed_ms", "sequence", "snapshot_ms", "log_ms", "last_schema", "last_spec"], 0)
DELIVERY = {
    "revision": 2,
    "position": POSITION | {"revision": 1, "metadata_location": "any", "layouts": "", "terms": ""},
    "step": {"head": bare_metadata("$replica_warehouse"), "refs": {}, "unset-statistics": []},
    "declined": [],
    "undeclined": [],
}


def send(operation, server, keys, message):
    """The only file that it puts is an empty one."""
    url, body = f"{server.url}/firn/replication/{operation}", json.dumps(message)
    if operation == "PutReplicaFile":
        url, body = f"{url}?message={quote(body, safe='')}", ""
    request = AWSRequest("POST", url, {"X-Amz-Content-SHA256": hashlib.sha256(body.encode()).hexdigest()}, body)
    if keys:
        SigV4Auth(Credentials(*keys), SERVICE, REGION).add_auth(request)
    reply = requests.post(url, data=body, headers=dict(request.headers), timeout=60)
    return Reply(reply.status_code, reply.text)


def op(operation, actions, given="", **message):
    actions = f"firn:ReceiveReplication {actions}"
    return protocol.row(operation, actions, functools.partial(send, operation), message, given=given)


ROWS = [
    op("OpenReplica", f"{COMMIT} CreateNamespace CreateTable PutTableMaintenanceConfiguration", offer=OFFER),
    op("OpenReplica", COMMIT, "replica", offer=OFFER),
    op("ListReplicaFiles", "GetTableData", ticket=TICKET, keys=["any"]),
    op("PutReplicaFile", "PutTableData", ticket=TICKET, parcel=PARCEL),
    op("ResumeReplicaFile", "PutTableData", ticket=TICKET, parcel=PARCEL),
    op(
        "AssembleReplicaFile",
        "PutTableData",
        ticket=TICKET,
        parcel=PARCEL | {"upload_id": "$replica_upload", "part": 1},
    ),
    op("AdvanceReplica", COMMIT, ticket=TICKET, offer=OFFER, delivery=DELIVERY),
]
