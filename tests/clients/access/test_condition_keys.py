"""What real requests tell a policy's conditions, and the examples in docs/policies.md."""

import json
import re
from pathlib import Path

import pyarrow as pa
import pytest
from botocore.exceptions import ClientError

from support.access import (
    allow,
    assume,
    catalog_as,
    deny,
    make_account,
    make_role,
    make_user,
    policy,
    set_rights,
    unique,
)
from support.athena import Athena, QueryError
from support.checks import refused
from support.server import ACCOUNT, REGION

DENIED = "AccessDeniedException"
ROWS = pa.table({"id": [1]})


def equal(key, value):
    return {"StringEquals": {key: value}}


def example(sid, **names):
    """The statements of the documented policy that has this Sid, with its names replaced."""
    page = (Path(__file__).parents[3] / "docs/policies.md").read_text()
    [text] = [block for block in re.findall(r"```json\n(.*?)```", page, re.DOTALL) if f'"Sid": "{sid}"' in block]
    for name, value in names.items():
        text = text.replace(name, value)
    return json.loads(text.replace("us-east-1", REGION))["Statement"]


def in_shop(lake, name):
    return {"tableBucketARN": lake, "namespace": "shop", "name": name}


def test_global_keys_of_a_user_and_of_a_session(server, bucket):
    user = make_user(server, Path="/staff/", Tags=[{"Key": "team", "Value": "blue"}])
    role, iam = make_role(server, Tags=[{"Key": "team", "Value": "red"}]), server.client("iam")
    common = {
        "aws:PrincipalAccount": ACCOUNT,
        "aws:ResourceAccount": ACCOUNT,
        "s3:ResourceAccount": ACCOUNT,
        "aws:RequestedRegion": REGION,
        "aws:SourceIp": "127.0.0.1",
        "aws:SecureTransport": "false",
        "aws:ViaAWSService": "false",
        "aws:PrincipalIsAWSService": "false",
    }
    of_user = {"aws:PrincipalArn": user.arn, "aws:username": user.name, "aws:PrincipalType": "User"}
    of_user |= {"aws:userid": iam.get_user(UserName=user.name)["User"]["UserId"], "aws:PrincipalTag/team": "blue"}
    of_role = {"aws:PrincipalArn": role.arn, "aws:PrincipalType": "AssumedRole", "aws:PrincipalTag/team": "red"}
    of_role |= {"aws:userid": iam.get_role(RoleName=role.name)["Role"]["RoleId"] + ":test"}
    session = assume(server, role, make_user(server, allow("sts:AssumeRole")).keys)
    for principal, keys, own, absent in [
        (user, user.keys, of_user, "aws:TokenIssueTime"),
        (role, session, of_role, "aws:username"),
    ]:
        client = server.client("s3", "eu-north-1", keys, user_agent="tester")
        condition = {
            "StringEquals": common | own,
            "StringLike": {"aws:UserAgent": "tester*"},
            "Null": {absent: "true"},
            "DateGreaterThan": {"aws:CurrentTime": "2020-01-01", "aws:EpochTime": "2020-01-01"},
        }
        set_rights(server, principal, allow("s3:PutObject", Condition=condition))
        client.put_object(Bucket=bucket, Key="a")
        set_rights(server, principal, allow("*"), deny("s3:PutObject", Condition=condition))
        with refused("AccessDenied", "explicit deny in an identity-based policy"):
            client.put_object(Bucket=bucket, Key="a")


def test_a_namespace_holds_on_every_protocol(server, s3tables, lake, catalog):
    catalog.create_namespace("other")
    for name in "shop.orders", "other.orders":
        catalog.create_table(name, ROWS.schema).append(ROWS)
    statements = example("OneNamespace", lake=lake.split("/")[1])
    user = make_user(server, *statements, allow(["athena:*", "glue:Get*"]))
    theirs, client = catalog_as(server, lake, user.keys), server.client("s3tables", keys=user.keys)
    athena = Athena.in_bucket(server, lake)
    athena.client = server.client("athena", keys=user.keys)

    theirs.create_table("shop.new", ROWS.schema).append(ROWS)
    assert theirs.load_table("shop.orders").scan().to_arrow() == ROWS
    assert athena.value("SELECT count(*) FROM new") == 1
    assert len(client.list_tables(tableBucketARN=lake, namespace="shop")["tables"]) == 2

    hidden = catalog.load_table("other.orders")
    bucket, key = hidden.metadata_location.removeprefix("s3://").split("/", 1)
    with refused("AccessDenied"):
        server.client("s3", keys=user.keys).get_object(Bucket=bucket, Key=key)
    with pytest.raises(QueryError, match="not authorized"):
        athena.run("SELECT * FROM other.orders")
    other = {"tableBucketARN": lake, "namespace": "other"}
    with refused(DENIED):
        client.get_table(tableArn=s3tables.get_table(**other, name="orders")["tableARN"])
    with refused(DENIED):
        client.create_table(**other, name="new", format="ICEBERG")
    with refused(DENIED):
        client.list_tables(tableBucketARN=lake)
    with refused(DENIED, "RenameTable"):
        client.rename_table(**in_shop(lake, "new"), newNamespaceName="other")


def test_a_tables_name(server, s3tables, lake):
    for name in "open_a", "closed":
        s3tables.create_table(**in_shop(lake, name), format="ICEBERG")
    user = make_user(server, allow("s3tables:GetTable", Condition={"StringLike": {"s3tables:tableName": "open_*"}}))
    client = server.client("s3tables", keys=user.keys)
    client.get_table(**in_shop(lake, "open_a"))
    with refused("NotFoundException"):
        client.get_table(**in_shop(lake, "open_b"))
    with refused(DENIED):
        client.get_table(**in_shop(lake, "closed"))


def test_tags_of_tables_and_their_bucket(server, s3tables, lake):
    arn = s3tables.create_table(**in_shop(lake, "a"), format="ICEBERG", tags={"team": "blue"})["tableARN"]
    user = make_user(server, *example("OwnTeam"), Tags=[{"Key": "team", "Value": "blue"}])
    client = server.client("s3tables", keys=user.keys)
    client.get_table(tableArn=arn)
    with refused(DENIED):
        client.get_table_bucket(tableBucketARN=lake)
    s3tables.tag_resource(resourceArn=arn, tags={"team": "red"})
    s3tables.tag_resource(resourceArn=lake, tags={"team": "blue"})
    client.get_table_bucket(tableBucketARN=lake)
    with refused(DENIED):
        client.get_table(tableArn=arn)
    set_rights(server, user, allow("s3tables:GetTable", Condition=equal("s3tables:TableBucketTag/team", "blue")))
    client.get_table(tableArn=arn)


def test_tags_that_a_request_sets_or_removes(server, lake):
    only_team = {"ForAllValues:StringEquals": {"aws:TagKeys": "team"}}
    blue = only_team | equal("aws:RequestTag/team", "blue")
    user = make_user(
        server,
        allow(["s3tables:Create*", "s3tables:TagResource", "athena:CreateWorkGroup", "athena:Tag*"], Condition=blue),
        allow(["s3tables:UntagResource", "athena:UntagResource"], Condition=only_team),
        allow("athena:GetWorkGroup", Condition=equal("aws:ResourceTag/team", "blue")),
    )
    client, athena = (server.client(service, keys=user.keys) for service in ("s3tables", "athena"))
    group = unique("group")
    group_arn = f"arn:aws:athena:{REGION}:{ACCOUNT}:workgroup/{group}"

    def listed(tags):
        return [{"Key": key, "Value": value} for key, value in tags.items()]

    for tagging in [
        lambda tags: client.create_table_bucket(name=unique("lake"), tags=tags),
        lambda tags: client.create_table(**in_shop(lake, "a"), format="ICEBERG", tags=tags),
        lambda tags: client.tag_resource(resourceArn=lake, tags=tags),
        lambda tags: athena.create_work_group(Name=group, Tags=listed(tags)),
        lambda tags: athena.tag_resource(ResourceARN=group_arn, Tags=listed(tags)),
    ]:
        for wrong in {"team": "red"}, {"team": "blue", "more": "x"}:
            with refused(DENIED):
                tagging(wrong)
        tagging({"team": "blue"})
    athena.get_work_group(WorkGroup=group)
    for untagging in [
        lambda keys: client.untag_resource(resourceArn=lake, tagKeys=keys),
        lambda keys: athena.untag_resource(ResourceARN=group_arn, TagKeys=keys),
    ]:
        with refused(DENIED):
            untagging(["team", "more"])
        untagging(["team"])
    with refused(DENIED):
        athena.get_work_group(WorkGroup=group)


def test_storage_class_and_encryption(server, lake):
    user = make_user(
        server,
        allow("s3tables:CreateTable", lake),
        allow("s3tables:PutTableStorageClass", f"{lake}/table/*"),
        allow(["s3tables:PutTableBucketStorageClass", "s3tables:PutTableBucketEncryption"], lake),
        deny("s3tables:*", Condition=equal("s3tables:StorageClass", "INTELLIGENT_TIERING")),
        deny("s3tables:*", Condition=equal("s3tables:SSEAlgorithm", "AES256")),
    )
    client = server.client("s3tables", keys=user.keys)
    for put in [
        lambda **setting: client.create_table(**in_shop(lake, "a"), format="ICEBERG", **setting),
        lambda **setting: client.put_table_bucket_storage_class(tableBucketARN=lake, **setting),
    ]:
        with refused(DENIED, "explicit"):
            put(storageClassConfiguration={"storageClass": "INTELLIGENT_TIERING"})
        put(storageClassConfiguration={"storageClass": "STANDARD"})
    with refused(DENIED, "explicit"):
        client.put_table_bucket_encryption(tableBucketARN=lake, encryptionConfiguration={"sseAlgorithm": "AES256"})


def test_a_folder_of_ones_own(server, bucket):
    user = make_user(server, *example("OwnFolder", files=bucket))
    client, home = server.client("s3", keys=user.keys), f"home/{user.name}/"
    client.put_object(Bucket=bucket, Key=home + "a")
    assert client.list_objects_v2(Bucket=bucket, Prefix=home)["KeyCount"] == 1
    assert len(client.list_objects(Bucket=bucket, Prefix=home)["Contents"]) == 1
    with refused("AccessDenied"):
        client.put_object(Bucket=bucket, Key="home/another/a")
    for options in {}, {"Prefix": "home/"}:
        with refused("AccessDenied"):
            client.list_objects_v2(Bucket=bucket, **options)
    with refused("AccessDenied", "s3:GetObjectTagging"):
        client.get_object_tagging(Bucket=bucket, Key=home + "a")


def test_sharing_a_bucket_with_another_account(server, s3tables, lake, catalog):
    catalog.create_table("shop.orders", ROWS.schema).append(ROWS)
    other = make_account(server)
    statements = example("Share", **{"lake": lake.split("/")[1], "222222222222": other.account})
    s3tables.put_table_bucket_policy(tableBucketARN=lake, resourcePolicy=policy(*statements))
    theirs = catalog_as(server, lake, other.keys)
    assert theirs.list_tables("shop") == [("shop", "orders")]
    assert theirs.load_table("shop.orders").scan().to_arrow() == ROWS
    with refused("ForbiddenException", "no resource-based policy"):
        server.client("s3tables", keys=other.keys).delete_table(**in_shop(lake, "orders"))


@pytest.mark.parametrize(
    ("effect", "element", "pattern", "admitted"),
    [
        ("Allow", "Resource", "orders/*", True),
        ("Allow", "Resource", "ord*", True),
        ("Allow", "Resource", "orders/?", False),
        ("Allow", "Resource", "orders/data/*", False),
        ("Allow", "NotResource", "orders/secret/*", False),
        ("Allow", "NotResource", "others/*", True),
        ("Deny", "Resource", "orders/secret/*", False),
        ("Deny", "Resource", "*.csv", False),
        ("Deny", "Resource", "orders2/*", True),
        ("Deny", "Resource", "orders", True),
        ("Deny", "NotResource", "orders/?", False),
        ("Deny", "NotResource", "orders/*", True),
    ],
)
def test_a_table_in_an_ordinary_bucket_needs_all_of_its_folder(server, bucket, effect, element, pattern, admitted):
    statement = {"Effect": effect, "Action": "s3:*", element: f"arn:aws:s3:::{bucket}/{pattern}"}
    user = make_user(server, statement, allow("*" if effect == "Deny" else "glue:*"))
    glue, database = server.client("glue", keys=user.keys), unique("shop").replace("-", "_")
    glue.create_database(DatabaseInput={"Name": database})
    storage = {"Location": f"s3://{bucket}/orders", "Columns": [{"Name": "id", "Type": "int"}]}
    try:
        glue.create_table(
            DatabaseName=database,
            TableInput={"Name": "orders", "StorageDescriptor": storage},
            OpenTableFormatInput={"IcebergInput": {"MetadataOperation": "CREATE"}},
        )
        outcome = None
    except ClientError as error:
        outcome = error.response["Error"]["Code"]
    assert outcome == (None if admitted else DENIED)
