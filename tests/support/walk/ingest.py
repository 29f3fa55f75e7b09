from support.dynamodb import FakeTable
from support.ingest import GLUE, listed
from support.walk.rows import Protocol

glue, firehose = Protocol("glue"), Protocol("firehose", local=True)
TARGET = {"ResourceArn": "$target"}
ROLE = TARGET | {"TargetProcessingProperties": {"RoleArn": "$glue_role"}}
PAIR = TARGET | {"TableName": "items"}
ENDS = {"SourceArn": FakeTable.arn, "TargetArn": "$target", "IntegrationConfig": {"ContinuousSync": False}}
INTEGRATION = {"IntegrationIdentifier": "$integration"}
PROPERTIES = {"HOST": "127.0.0.1", "PORT": "1", "DATABASE": "shop", "USERNAME": "owner"}
LOGIN = {"ConnectionType": "POSTGRESQL", "ConnectionProperties": PROPERTIES}
STREAM = {"DeliveryStreamName": "$stream"}
ICEBERG = {
    "IcebergDestinationConfiguration": {
        "RoleARN": "$firehose_role",
        "CatalogConfiguration": {"CatalogARN": f"{GLUE}:catalog"},
        "S3Configuration": {"RoleARN": "$firehose_role", "BucketARN": "arn:aws:s3:::$bucket"},
        "DestinationTableConfigurationList": [listed("events")],
    }
}
UPDATE = {"CurrentDeliveryStreamVersionId": "1", "DestinationId": "destinationId-000000000001"}
CREATE = "CreateIntegration firn:ReadDynamoDb CreateInboundIntegration"

ROWS = [
    glue("CreateIntegration", CREATE, IntegrationName="$new", **ENDS, given="inbound target_role", local=True),
    glue("ModifyIntegration", **INTEGRATION, Description="A copy"),
    glue("DeleteIntegration", **INTEGRATION),
    glue("DescribeIntegrations", **INTEGRATION),
    glue("DescribeIntegrations", given="integration", local=True),
    glue("DescribeInboundIntegrations", IntegrationArn="$integration"),
    glue("CreateIntegrationResourceProperty", "CreateIntegrationResourceProperty iam:PassRole", **ROLE),
    glue(
        "UpdateIntegrationResourceProperty",
        "UpdateIntegrationResourceProperty iam:PassRole",
        **ROLE,
        given="target_role",
    ),
    glue("GetIntegrationResourceProperty", **TARGET, given="target_role"),
    glue("DeleteIntegrationResourceProperty", **TARGET, given="target_role"),
    glue("ListIntegrationResourceProperties", given="target_role", local=True),
    glue("CreateIntegrationTableProperties", **PAIR),
    glue("UpdateIntegrationTableProperties", **PAIR, given="table_properties"),
    glue("GetIntegrationTableProperties", **PAIR, given="table_properties"),
    glue("DeleteIntegrationTableProperties", **PAIR, given="table_properties"),
    glue("ListIntegrationTableProperties", given="table_properties", local=True),
    glue("CreateConnection", ConnectionInput=LOGIN | {"Name": "$new"}, local=True),
    glue("UpdateConnection", Name="$connection", ConnectionInput=LOGIN | {"Name": "$connection"}, local=True),
    glue("GetConnection", Name="$connection", local=True),
    glue("GetConnections", given="connection", local=True),
    glue("DeleteConnection", ConnectionName="$connection", local=True),
    firehose("CreateDeliveryStream", "CreateDeliveryStream iam:PassRole", DeliveryStreamName="$new", **ICEBERG),
    firehose("UpdateDestination", "UpdateDestination iam:PassRole", **STREAM, **UPDATE, IcebergDestinationUpdate={}),
    firehose("DescribeDeliveryStream", **STREAM),
    firehose("ListDeliveryStreams", given="stream"),
    firehose("DeleteDeliveryStream", **STREAM),
    firehose("PutRecord", **STREAM, Record={"Data": b"{}"}),
    firehose("PutRecordBatch", **STREAM, Records=[{"Data": b"{}"}]),
    firehose("ListTagsForDeliveryStream", **STREAM),
    firehose("TagDeliveryStream", **STREAM, Tags=[{"Key": "team"}]),
    firehose("UntagDeliveryStream", **STREAM, TagKeys=["team"]),
]
