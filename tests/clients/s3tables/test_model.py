"""Every operation in botocore's model works or is refused by name."""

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


def missing_members(shape, value):
    if shape.type_name == "list":
        return [name for item in value for name in missing_members(shape.member, item)]
    if shape.type_name != "structure":
        return []
    nested = [missing_members(member, value[name]) for name, member in shape.members.items() if name in value]
    return [name for name in shape.required_members if name not in value] + [name for one in nested for name in one]


def test_implemented_operations_reply_with_every_required_member(s3tables, s3):
    called = set()

    def call(operation, **arguments):
        reply = getattr(s3tables, xform_name(operation))(**arguments)
        model = MODEL.operation_model(operation)
        assert reply["ResponseMetadata"]["HTTPStatusCode"] == model.http.get("responseCode", 200), operation
        assert not model.output_shape or missing_members(model.output_shape, reply) == [], operation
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
    assert called == IMPLEMENTED


@pytest.mark.parametrize("operation", sorted(set(MODEL.operation_names) - IMPLEMENTED))
def test_any_other_operation_is_refused_by_name(unchecked, operation):
    members = MODEL.operation_model(operation).input_shape.members
    in_path = {name: "any" for name, shape in members.items() if shape.serialization.get("location") == "uri"}
    with refused("NotImplementedException", f": {operation} is not implemented"):
        getattr(unchecked, xform_name(operation))(**in_path)
