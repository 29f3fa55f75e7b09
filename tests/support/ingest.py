"""A table bucket that integrations and streams fill."""

import base64
import json

from botocore.exceptions import ClientError

from support.access import ROOT, allow, make_role, policy, trust, unique
from support.athena import Athena, QueryError
from support.checks import eventually
from support.server import ACCOUNT, BINARY, REGION, ROOT_KEY_VARIABLES, Server

GLUE = f"arn:aws:glue:{REGION}:{ACCOUNT}"
MAY_CREATE = allow("glue:CreateInboundIntegration", Principal={"AWS": ROOT.arn})
MAY_AUTHORIZE = allow("glue:AuthorizeInboundIntegration", Principal={"Service": "glue.amazonaws.com"})
EVERYTHING = allow(["glue:*", "s3:*", "s3tables:*"])
AT_ONCE = {"SizeInMBs": 1, "IntervalInSeconds": 0}


def server_reading(dynamodb_url, folder, *flags):
    key = {"FIRN_DYNAMODB_ACCESS_KEY_ID": "source", "FIRN_DYNAMODB_SECRET_ACCESS_KEY": "source"}
    return Server(folder, "--dynamodb-endpoint", dynamodb_url, *flags, variables=ROOT_KEY_VARIABLES | key)


def service_role(server, service):
    return make_role(server, EVERYTHING, trusting=trust({"Service": f"{service}.amazonaws.com"}))


def becomes(probe, expected):
    """Waits until probe() gives that, and shows the difference if it never does."""

    def matches():
        try:
            return probe() == expected
        except (QueryError, ClientError):
            return False

    try:
        eventually(matches)
    except AssertionError:
        raise AssertionError(f"got {probe()!r:.2000}\nnot {expected!r:.2000}") from None


class Lake:
    """Its tables are in the namespace `shop`."""

    def __init__(self, server):
        self.server, self.name = server, unique("lake")
        s3tables = server.client("s3tables")
        self.bucket_arn = s3tables.create_table_bucket(name=self.name)["arn"]
        s3tables.create_namespace(tableBucketARN=self.bucket_arn, namespace=["shop"])
        self.athena, self.catalog = Athena.in_bucket(server, self.bucket_arn), server.catalog(self.bucket_arn)

    def table(self, name):
        return self.catalog.load_table(("shop", name))

    def scan(self, name, order="id"):
        """The rows as PyIceberg reads them."""
        rows = self.table(name).scan().to_arrow().to_pylist(maps_as_pydicts="strict")
        return sorted(rows, key=lambda row: row[order])

    def shows(self, query, expected):
        becomes(lambda: self.athena.rows(query), expected)

    def firn(self, command, table, *flags):
        return self.server.run(BINARY, command, f"{self.name}.shop.{table}", *flags).stdout


class Target(Lake):
    """Set up for integrations."""

    def __init__(self, server):
        super().__init__(server)
        self.glue, self.role = server.client("glue"), service_role(server, "glue")
        self.arn = f"{GLUE}:database/s3tablescatalog/{self.name}/shop"
        self.glue.put_resource_policy(PolicyInJson=policy(MAY_CREATE, MAY_AUTHORIZE))
        self.admit(self.arn)

    def admit(self, arn):
        self.glue.create_integration_resource_property(
            ResourceArn=arn, TargetProcessingProperties={"RoleArn": self.role.arn}
        )

    def configure(self, table, **config):
        self.glue.create_integration_table_properties(ResourceArn=self.arn, TableName=table, TargetTableConfig=config)

    def integrate(self, source_arn, **options):
        """Returns the new integration's ARN."""
        request = {"IntegrationName": unique("copy"), "SourceArn": source_arn, "TargetArn": self.arn} | options
        return self.glue.create_integration(**request)["IntegrationArn"]

    def follow(self, source_arn, **options):
        """The same, once it has made its first copy."""
        arn = self.integrate(source_arn, **options)
        self.reaches(arn, "ACTIVE")
        return arn

    def describe(self, arn):
        return self.glue.describe_integrations(IntegrationIdentifier=arn)["Integrations"][0]

    def reaches(self, arn, status):
        """Returns the error that goes with it."""
        try:
            described = eventually(lambda: (one := self.describe(arn))["Status"] == status and one)
        except AssertionError:
            raise AssertionError(self.describe(arn)) from None
        return " ".join(error["ErrorMessage"] for error in described["Errors"])

    def remove(self, arn):
        self.glue.delete_integration(IntegrationIdentifier=arn)
        eventually(lambda: arn not in str(self.glue.describe_integrations()["Integrations"]))

    def reloads(self):
        """Why integrations have copied their sources anew."""
        return [line["error"] for line in self.server.log() if "copies its source anew" in str(line)]


def listed(table, *unique_keys, **more):
    """An entry of DestinationTableConfigurationList."""
    return {"DestinationDatabaseName": "shop", "DestinationTableName": table, "UniqueKeys": unique_keys, **more}


def routed(query):
    """The member of a destination that routes by JQ."""
    given = {"MetadataExtractionQuery": query, "JsonParsingEngine": "JQ-1.6"}
    parameters = [{"ParameterName": name, "ParameterValue": value} for name, value in given.items()]
    processor = {"Type": "MetadataExtraction", "Parameters": parameters}
    return {"ProcessingConfiguration": {"Enabled": True, "Processors": [processor]}}


class Delivery(Lake):
    """Set up for Firehose. Its stream has the bucket's name, and so has its error bucket."""

    def __init__(self, server):
        super().__init__(server)
        self.firehose, self.s3 = server.client("firehose"), server.client("s3")
        self.role, self.stream = service_role(server, "firehose"), {"DeliveryStreamName": self.name}
        self.s3.create_bucket(Bucket=self.name)
        self.errors_to = {"RoleARN": service_role(server, "firehose").arn, "BucketARN": f"arn:aws:s3:::{self.name}"}

    def destination(self, *tables, **options):
        return {
            "RoleARN": self.role.arn,
            "CatalogConfiguration": {"CatalogARN": f"{GLUE}:catalog/s3tablescatalog/{self.name}"},
            "S3Configuration": self.errors_to,
            "BufferingHints": AT_ONCE,
            "DestinationTableConfigurationList": tables,
        } | options

    def create(self, *tables, **options):
        destination = self.destination(*tables, **options)
        made = self.firehose.create_delivery_stream(**self.stream, IcebergDestinationConfiguration=destination)
        return made["DeliveryStreamARN"]

    def describe(self):
        return self.firehose.describe_delivery_stream(**self.stream)["DeliveryStreamDescription"]

    def update(self, **members):
        version = {"CurrentDeliveryStreamVersionId": self.describe()["VersionId"]}
        destination = self.describe()["Destinations"][0]["DestinationId"]
        self.firehose.update_destination(
            **self.stream, **version, DestinationId=destination, IcebergDestinationUpdate=members
        )

    def put(self, *records):
        """Each is bytes, or what becomes JSON."""
        data = [{"Data": one if isinstance(one, bytes) else json.dumps(one).encode()} for one in records]
        reply = self.firehose.put_record_batch(**self.stream, Records=data)
        assert (reply["FailedPutCount"], len(reply["RequestResponses"])) == (0, len(records))

    def error_keys(self):
        return [one["Key"] for one in self.s3.list_objects_v2(Bucket=self.name).get("Contents", [])]

    def rejects(self, count):
        """Waits for so many, and returns their lines by the records' bytes."""

        def read():
            files = [self.s3.get_object(Bucket=self.name, Key=key)["Body"].read() for key in self.error_keys()]
            return [json.loads(line) for file in files for line in file.splitlines()]

        becomes(lambda: len(read()), count)
        return {base64.b64decode(line["rawData"]): line for line in read()}
