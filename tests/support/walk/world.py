"""The things that rows are about. Root makes each when it is first named, and every row gets new ones."""

import hashlib
import json
import uuid
from functools import cached_property as made
from urllib.parse import quote

from support.access import ROOT, allow, make_account, make_role, policy, set_rights, trust
from support.athena import Athena
from support.checks import eventually
from support.ingest import GLUE, MAY_AUTHORIZE, MAY_CREATE, service_role
from support.oidc import Issuer
from support.replication import replicated, replicator
from support.rest import SCHEMA, bare_metadata, bucket_and_key, download, upload, view_definition, view_version
from support.server import ACCOUNT, REGION
from support.walk import glue, iam, ingest, lakeformation, peer, s3tables
from support.walk.rows import call_http, client, fill

PART = b"part"
ISSUER = Issuer("http://127.0.0.1:1/walk")  # The server gets its keys as a file.


def harmless_policy(action, resource):
    return policy(allow(action, resource, Principal={"AWS": ROOT.arn}))


class Base:
    account = ACCOUNT

    def __init__(self, server, caller):
        self.server, self.caller = server, caller
        self.names = []  # Of what has been made, which no other account may learn.
        self.new = f"new{uuid.uuid4().hex}"

    def root(self, service):
        return client(self.server, service, ROOT.keys)

    def name(self):
        self.names.append(f"walk{uuid.uuid4().hex}")
        return self.names[-1]

    def make(self, service, method, name_member, **arguments):
        name = self.name()
        self.do(service, method, **arguments, **{name_member: name})
        return name

    def do(self, service, method, **arguments):
        return getattr(self.root(service), method)(**fill(arguments, self))

    def post(self, path, body):
        reply = call_http("s3tables", self.server, ROOT.keys, fill({"request": f"POST {path}", "body": body}, self))
        assert reply.status == 200, reply.text
        return json.loads(reply.text)


class Tables(Base):
    lake_name = made(lambda self: self.make("s3tables", "create_table_bucket", "name"))
    lake = made(lambda self: f"arn:aws:s3tables:{REGION}:{ACCOUNT}:bucket/{self.lake_name}")
    lake_catalog = made(lambda self: f"{ACCOUNT}:s3tablescatalog/{self.lake_name}")
    prefix = made(lambda self: quote(self.lake, safe=""))
    described = made(lambda self: self.do("s3tables", "get_table", **s3tables.TABLE))
    table_arn = made(lambda self: self.described["tableARN"])
    token = made(lambda self: self.described["versionToken"])
    warehouse = made(lambda self: bucket_and_key(self.described["warehouseLocation"])["Bucket"])
    lake_document = made(lambda self: harmless_policy("s3tables:GetTableBucket", self.lake))
    table_document = made(lambda self: harmless_policy("s3tables:GetTable", self.table_arn))
    maintenance = made(lambda self: self.post(f"{s3tables.FIRN}/$table/maintenance", {})["request_id"])

    @made
    def space(self):
        return self.do("s3tables", "create_namespace", **s3tables.LAKE, namespace=[self.name()])["namespace"][0]

    @made
    def table(self):
        return self.make(
            "s3tables", "create_table", "name", **s3tables.SHOP, format="ICEBERG", metadata=s3tables.SCHEMA
        )

    @made
    def view(self):
        name = self.name()
        self.post("/iceberg/v1/$prefix/namespaces/$space/views", view_definition(name))
        return name

    @made
    def metadata_file(self):
        """A second one in the table's warehouse."""
        return upload(self.root("s3"), download(self.root("s3"), self.described["metadataLocation"]))

    @made
    def dropped_id(self):
        table_id = self.table_arn.split("/")[-1]
        self.do("s3tables", "delete_table", **s3tables.TABLE)
        return table_id

    @made
    def lake_policy(self):
        self.do("s3tables", "put_table_bucket_policy", **s3tables.LAKE, resourcePolicy="$lake_document")

    @made
    def table_policy(self):
        self.do("s3tables", "put_table_policy", **s3tables.TABLE, resourcePolicy="$table_document")

    @made
    def lake_encryption(self):
        self.do("s3tables", "put_table_bucket_encryption", **s3tables.LAKE, **s3tables.ENCRYPTED)

    @made
    def lake_metrics(self):
        self.do("s3tables", "put_table_bucket_metrics_configuration", **s3tables.LAKE)


class Replicas(Base):
    standby_name = made(lambda self: self.make("s3tables", "create_table_bucket", "name"))
    standby = made(lambda self: f"arn:aws:s3tables:{REGION}:{ACCOUNT}:bucket/{self.standby_name}")
    replicator = made(lambda self: replicator(self.server).arn)
    lake_rule = made(lambda self: self.put_rule("put_table_bucket_replication", tableBucketARN="$lake"))
    table_rule = made(lambda self: self.put_rule("put_table_replication", tableArn="$table_arn"))
    lineage = made(lambda self: self.table_arn.split("/")[-1])
    replica_warehouse = made(lambda self: self.peer("OpenReplica", offer=peer.OFFER)["warehouse"])

    def put_rule(self, method, **holder):
        return self.do("s3tables", method, **holder, **s3tables.RULE)["versionToken"]

    def peer(self, operation, **message):
        reply = peer.send(operation, self.server, ROOT.keys, fill(message, self))
        assert reply.status == 200, reply.text
        return json.loads(reply.text)

    @made
    def replica(self):
        assert self.table_rule
        return replicated(self.root("s3tables"), self.table_arn)[0]["destinationTableArn"]

    @made
    def replica_upload(self):
        upload_id = self.peer("ResumeReplicaFile", ticket=peer.TICKET, parcel=peer.PARCEL)["id"]
        self.peer("PutReplicaFile", ticket=peer.TICKET, parcel=peer.PARCEL | {"upload_id": upload_id, "part": 1})
        return upload_id


class Objects(Base):
    part_etag = hashlib.md5(PART).hexdigest()
    each_new = property(lambda _: f"new{uuid.uuid4().hex}")  # For names that all accounts share.
    bucket = made(lambda self: self.make("s3", "create_bucket", "Bucket"))
    key = made(lambda self: self.make("s3", "put_object", "Key", Bucket="$bucket"))
    warehouse_key = made(lambda self: self.make("s3", "put_object", "Key", Bucket="$warehouse"))
    upload = made(lambda self: self.begin_upload("$bucket"))
    warehouse_upload = made(lambda self: self.begin_upload("$warehouse"))
    bucket_document = made(lambda self: harmless_policy("s3:ListBucket", f"arn:aws:s3:::{self.bucket}"))
    bucket_policy = made(lambda self: self.do("s3", "put_bucket_policy", Bucket="$bucket", Policy="$bucket_document"))

    def begin_upload(self, bucket):
        upload_id = self.do("s3", "create_multipart_upload", Bucket=bucket, Key="$new")["UploadId"]
        self.do("s3", "upload_part", Bucket=bucket, Key="$new", UploadId=upload_id, PartNumber=1, Body=PART)
        return upload_id

    @made
    def loose_table(self):
        """A metadata file in the ordinary bucket."""
        return upload(self.root("s3"), bare_metadata(f"s3://{self.bucket}/table"))

    @made
    def loose_view(self):
        metadata = {
            "view-uuid": str(uuid.uuid4()),
            "format-version": 1,
            "location": f"s3://{self.bucket}/view",
            "current-version-id": 1,
            "versions": [view_version()],
            "version-log": [],
            "schemas": [SCHEMA | {"schema-id": 0}],
        }
        return upload(self.root("s3"), metadata)


class Glue(Base):
    catalog_document = harmless_policy("glue:GetCatalog", f"arn:aws:glue:{REGION}:{ACCOUNT}:catalog")
    catalog_policy = made(lambda self: self.do("glue", "put_resource_policy", PolicyInJson="$catalog_document"))
    optimizer = made(lambda self: self.do("glue", "create_table_optimizer", **glue.OPTIMIZER, **glue.OFF))

    @made
    def database(self):
        name = self.name()
        self.do("glue", "create_database", DatabaseInput={"Name": name, "LocationUri": "s3://$bucket/database"})
        return name

    @made
    def glue_table(self):
        name = self.name()
        self.do("glue", "create_table", **glue.DATABASE, TableInput=glue.pointing(name, "$loose_table"))
        return name

    @made
    def old_version(self):
        version = self.do("glue", "get_table", **glue.DATABASE, Name="$glue_table")["Table"]["VersionId"]
        self.do("glue", "update_table", **glue.DATABASE, TableInput=glue.pointing("$glue_table", "$loose_table"))
        return version


class Queries(Base):
    workgroup = made(lambda self: self.make("athena", "create_work_group", "Name"))
    workgroup_arn = made(lambda self: f"arn:aws:athena:{REGION}:{ACCOUNT}:workgroup/{self.workgroup}")

    @made
    def statement(self):
        text = {"WorkGroup": "$workgroup", "QueryStatement": "SELECT 1"}
        return self.make("athena", "create_prepared_statement", "StatementName", **text)

    @made
    def named_query(self):
        saved = {"WorkGroup": "$workgroup", "Database": "any", "QueryString": "SELECT 1"}
        return self.do("athena", "create_named_query", Name=self.name(), **saved)["NamedQueryId"]

    @made
    def execution(self):
        """The caller's own, since an execution is nobody else's."""
        set_rights(self.server, self.caller, allow("athena:*"))
        athena = Athena(self.server)
        athena.client = client(self.server, "athena", self.caller.keys)
        self.names.append(athena.run("SELECT 1").execution["QueryExecutionId"])
        return self.names[-1]


class Principals(Base):
    trust_document = made(lambda _: policy(trust(ROOT.arn)))
    user = made(lambda self: self.make("iam", "create_user", "UserName"))
    group = made(lambda self: self.make("iam", "create_group", "GroupName"))
    role = made(lambda self: self.make("iam", "create_role", "RoleName", AssumeRolePolicyDocument="$trust_document"))
    role_arn = made(lambda self: f"arn:aws:iam::{ACCOUNT}:role/{self.role}")
    membership = made(lambda self: self.do("iam", "add_user_to_group", **iam.GROUP, **iam.USER))
    access_key = made(lambda self: self.do("iam", "create_access_key", **iam.USER)["AccessKey"]["AccessKeyId"])
    user_policies = made(lambda self: self.give_policies("user", iam.USER))
    group_policies = made(lambda self: self.give_policies("group", iam.GROUP))
    role_policies = made(lambda self: self.give_policies("role", iam.ROLE))
    spare_account = made(lambda self: make_account(self.server).account)
    web_token = made(lambda _: ISSUER.token())

    @made
    def web_role_arn(self):
        provider = {"Federated": f"arn:aws:iam::{ACCOUNT}:oidc-provider/{ISSUER.name}"}
        return make_role(self.server, trusting=trust(provider, "sts:AssumeRoleWithWebIdentity")).arn

    def give_policies(self, kind, holder):
        self.do("iam", f"put_{kind}_policy", **holder, PolicyName="own", PolicyDocument=iam.TEXT)
        self.do("iam", f"attach_{kind}_policy", **holder, PolicyArn="$policy_arn")

    @made
    def policy_arn(self):
        return self.do("iam", "create_policy", PolicyName=self.name(), PolicyDocument=iam.TEXT)["Policy"]["Arn"]

    @made
    def policy_version(self):
        reply = self.do("iam", "create_policy_version", PolicyArn="$policy_arn", PolicyDocument=iam.TEXT)
        return reply["PolicyVersion"]["VersionId"]


class Grants(Base):
    grant = made(lambda self: self.do("lakeformation", "grant_permissions", **lakeformation.GRANT))

    @made
    def administrator(self):
        settings = {"DataLakeAdmins": [{"DataLakePrincipalIdentifier": self.caller.arn}]}
        self.do("lakeformation", "put_data_lake_settings", DataLakeSettings=settings)

    @made
    def filter(self):
        name = self.name()
        self.do("lakeformation", "create_data_cells_filter", TableData=lakeformation.CELLS | {"Name": name})
        return name


class Ingestion(Base):
    glue_role = made(lambda self: service_role(self.server, "glue").arn)
    firehose_role = made(lambda self: service_role(self.server, "firehose").arn)
    target = made(lambda self: f"{GLUE}:database/s3tablescatalog/{self.lake_name}/{self.space}")
    stream = made(lambda self: self.make("firehose", "create_delivery_stream", "DeliveryStreamName", **ingest.ICEBERG))
    target_role = made(lambda self: self.do("glue", "create_integration_resource_property", **ingest.ROLE))
    table_properties = made(lambda self: self.do("glue", "create_integration_table_properties", **ingest.PAIR))
    inbound = made(lambda self: self.do("glue", "put_resource_policy", PolicyInJson=policy(MAY_CREATE, MAY_AUTHORIZE)))

    @made
    def connection(self):
        name = self.name()
        self.do("glue", "create_connection", ConnectionInput=ingest.LOGIN | {"Name": name})
        return name

    @made
    def integration(self):
        assert self.inbound
        assert self.target_role
        arn = self.do("glue", "create_integration", IntegrationName=self.name(), **ingest.ENDS)["IntegrationArn"]
        eventually(lambda: "ACTIVE" in str(self.do("glue", "describe_integrations", IntegrationIdentifier=arn)))
        return arn


class World(Tables, Replicas, Objects, Glue, Queries, Principals, Grants, Ingestion):
    pass
