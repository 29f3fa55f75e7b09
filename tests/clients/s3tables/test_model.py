"""Every operation in botocore's model works or is refused by name."""

import json
import re
from datetime import datetime

import botocore.session
import pytest
from botocore import xform_name

from support.access import ROOT, allow, policy
from support.checks import refused
from support.replication import rule
from support.rest import download, upload
from support.server import ACCOUNT

MODEL = botocore.session.get_session().get_service_model("s3tables")
IMPLEMENTED = {
    *["CreateTableBucket", "GetTableBucket", "ListTableBuckets", "DeleteTableBucket"],
    *["CreateNamespace", "GetNamespace", "ListNamespaces", "DeleteNamespace"],
    *["CreateTable", "GetTable", "ListTables", "RenameTable", "DeleteTable"],
    *["GetTableMetadataLocation", "UpdateTableMetadataLocation"],
    *["TagResource", "ListTagsForResource", "UntagResource"],
    *["GetTableBucketMaintenanceConfiguration", "PutTableBucketMaintenanceConfiguration"],
    *["GetTableMaintenanceConfiguration", "PutTableMaintenanceConfiguration", "GetTableMaintenanceJobStatus"],
    *["GetTableRecordExpirationConfiguration", "PutTableRecordExpirationConfiguration"],
    "GetTableRecordExpirationJobStatus",
    *["GetTableBucketStorageClass", "PutTableBucketStorageClass", "GetTableStorageClass"],
    *["GetTableBucketEncryption", "PutTableBucketEncryption", "DeleteTableBucketEncryption", "GetTableEncryption"],
    *[f"{verb}TableBucketMetricsConfiguration" for verb in ("Get", "Put", "Delete")],
    *[f"{verb}{holder}Policy" for verb in ("Get", "Put", "Delete") for holder in ("Table", "TableBucket")],
    *[f"{verb}{holder}Replication" for verb in ("Get", "Put", "Delete") for holder in ("Table", "TableBucket")],
    "GetTableReplicationStatus",
}


JSON_TYPES = {"structure": dict, "map": dict, "list": list, "integer": int, "long": int, "boolean": bool}


def misfits(shape, value, path=""):
    """Where a reply's JSON departs from its shape."""
    if type(value) is not JSON_TYPES.get(shape.type_name, str):
        yield f"{path} is no {shape.type_name}"
        return
    size, rules = value if isinstance(value, int) else len(value), shape.metadata
    if not rules.get("min", size) <= size <= rules.get("max", size):
        yield f"{path} is out of range"
    if shape.type_name == "structure":
        yield from (f"{path}.{name} is missing" for name in shape.required_members if name not in value)
        for name, member in value.items():
            known = name in shape.members
            yield from (
                misfits(shape.members[name], member, f"{path}.{name}") if known else [f"{path}.{name} is unknown"]
            )
    elif shape.type_name == "map":
        for key, member in value.items():
            yield from [*misfits(shape.key, key, path), *misfits(shape.value, member, f"{path}.{key}")]
    elif shape.type_name == "list":
        for item in value:
            yield from misfits(shape.member, item, f"{path}[]")
    elif shape.type_name == "timestamp":
        datetime.fromisoformat(value)
    elif value not in rules.get("enum", [value]) or not re.fullmatch(rules.get("pattern", "(?s).*"), str(value)):
        yield f"{path} may not be {value}"


def test_each_reply_fits_its_shape(own_server):
    s3tables, s3, called, bodies, problems = own_server.client("s3tables"), own_server.client("s3"), set(), [], []
    s3tables.meta.events.register("after-call", lambda http_response, **_: bodies.append(http_response.content))

    def call(operation, **arguments):
        reply = getattr(s3tables, xform_name(operation))(**arguments)
        model = MODEL.operation_model(operation)
        assert reply["ResponseMetadata"]["HTTPStatusCode"] == model.http.get("responseCode", 200), operation
        if model.output_shape:
            problems.extend(misfits(model.output_shape, json.loads(bodies[-1] or "{}"), operation))
        called.add(operation)
        return reply

    arn = call("CreateTableBucket", name="every-operation")["arn"]
    bucket = {"tableBucketARN": arn}
    table = bucket | {"namespace": "shop", "name": "orders"}
    call("CreateNamespace", **bucket, namespace=["shop"])
    definition = {"iceberg": {"schema": {"fields": [{"name": "id", "type": "int"}]}}}
    token = call("CreateTable", **table, format="ICEBERG", metadata=definition)["versionToken"]
    call("ListTableBuckets")
    for operation in ("GetTableBucket", "ListNamespaces", "ListTables"):
        call(operation, **bucket)
    call("GetNamespace", **bucket, namespace="shop")
    by_arn = {"tableArn": call("GetTable", **table)["tableARN"]}
    off = {"value": {"status": "disabled"}}
    call("PutTableBucketMaintenanceConfiguration", **bucket, type="icebergUnreferencedFileRemoval", **off)
    call("PutTableMaintenanceConfiguration", **table, type="icebergCompaction", **off)
    call("PutTableRecordExpirationConfiguration", **by_arn, **off)
    call("PutTableBucketStorageClass", **bucket, storageClassConfiguration={"storageClass": "STANDARD"})
    call("PutTableBucketEncryption", **bucket, encryptionConfiguration={"sseAlgorithm": "AES256"})
    call("PutTableBucketMetricsConfiguration", **bucket)
    for subject in ("MaintenanceConfiguration", "StorageClass", "Encryption", "MetricsConfiguration"):
        call(f"GetTableBucket{subject}", **bucket)
    for subject in ("MaintenanceConfiguration", "MaintenanceJobStatus", "StorageClass", "Encryption"):
        call(f"GetTable{subject}", **table)
    for subject in ("Configuration", "JobStatus"):
        call(f"GetTableRecordExpiration{subject}", **by_arn)
    for subject in ("Encryption", "MetricsConfiguration"):
        call(f"DeleteTableBucket{subject}", **bucket)
    document = policy(allow("s3tables:Get*", [arn, f"{arn}/*"], Principal={"AWS": ROOT.arn}))
    call("PutTableBucketPolicy", **bucket, resourcePolicy=document)
    call(
        "PutTablePolicy",
        **table,
        resourcePolicy=policy(allow("s3tables:Get*", by_arn["tableArn"], Principal={"AWS": ROOT.arn})),
    )
    for holder, name, by_own_arn in (("Table", table, by_arn), ("TableBucket", bucket, bucket)):
        call(f"Get{holder}Policy", **name)
        call(f"Delete{holder}Policy", **name)
        call(
            f"Put{holder}Replication", **by_own_arn, configuration=rule(f"arn:aws:iam::{ACCOUNT}:role/any", f"{arn}-2")
        )
        call("GetTableReplicationStatus", **by_arn)
        version = call(f"Get{holder}Replication", **by_own_arn)["versionToken"]
        call(f"Delete{holder}Replication", **by_own_arn, versionToken=version)
    copy = upload(s3, download(s3, call("GetTableMetadataLocation", **table)["metadataLocation"]))
    call("UpdateTableMetadataLocation", **table, versionToken=token, metadataLocation=copy)
    call("TagResource", resourceArn=arn, tags={"a": "b"})
    call("ListTagsForResource", resourceArn=arn)
    call("UntagResource", resourceArn=arn, tagKeys=["a"])
    call("RenameTable", **table, newName="sales")
    call("DeleteTable", **table | {"name": "sales"})
    call("DeleteNamespace", **bucket, namespace="shop")
    call("DeleteTableBucket", **bucket)
    assert (called, len(called), problems) == (IMPLEMENTED, 49, [])


@pytest.mark.parametrize("operation", sorted(set(MODEL.operation_names) - IMPLEMENTED))
def test_any_other_operation_is_refused_by_name(unchecked, operation):
    members = MODEL.operation_model(operation).input_shape.members
    in_path = {name: "any" for name, shape in members.items() if shape.serialization.get("location") == "uri"}
    with refused("NotImplementedException", f": {operation} is not implemented"):
        getattr(unchecked, xform_name(operation))(**in_path)
