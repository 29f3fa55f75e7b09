"""Rules, roles and pairs of buckets for replication."""

import contextlib
import json
import re
from dataclasses import dataclass

import requests

from support.access import ROOT, allow, make_role, trust, unique
from support.athena import Athena
from support.checks import eventually
from support.proxy import Proxy
from support.rest import Rest, ok, request_token
from support.server import BINARY, KEY_ID, REGION, ROOT_KEY_VARIABLES, SECRET, Server

SERVICE = "replication.s3tables.amazonaws.com"
FAR = "ap-northeast-3"
ON_SOURCE = ["GetTable", "GetTableMetadataLocation", "GetTableMaintenanceConfiguration", "GetTableData"]
ON_REPLICA = ["PutTableData", "GetTableData", "UpdateTableMetadataLocation", "PutTableMaintenanceConfiguration"]


def replicator(server, *statements, root=ROOT):
    """A role that the service may assume, with all rights unless statements are given."""
    return make_role(server, *statements or [allow("s3tables:*")], trusting=trust({"Service": SERVICE}), root=root)


def rule(role_arn, *buckets):
    return {"role": role_arn, "rules": [{"destinations": [{"destinationTableBucketARN": arn} for arn in buckets]}]}


def statuses(s3tables, table_arn):
    return s3tables.get_table_replication_status(tableArn=table_arn)["destinations"]


def replicated(s3tables, table_arn):
    """Waits until every destination has everything."""
    seen = []

    def done():
        seen[:] = statuses(s3tables, table_arn)
        return all(one["replicationStatus"] == "completed" for one in seen)

    try:
        eventually(done)
    except AssertionError:
        raise AssertionError(seen) from None
    return seen


def peer_variables(keys=(KEY_ID, SECRET)):
    return ROOT_KEY_VARIABLES | {"FIRN_PEER_ACCESS_KEY_ID": keys[0], "FIRN_PEER_SECRET_ACCESS_KEY": keys[1]}


def metric(server, name, **labels):
    """The samples of one metric whose labels have these values."""
    token = ok(request_token(server))["access_token"]
    text = requests.get(f"{server.url}/metrics", headers={"Authorization": f"Bearer {token}"}, timeout=60).text
    lines = re.findall(rf"^{name}\{{(.*)\}} (\S+)$", text, re.MULTILINE)
    return [float(value) for named, value in lines if all(f'{key}="{text}"' in named for key, text in labels.items())]


class Site:
    """A new table bucket on a server. Its tables are in the namespace `shop`."""

    def __init__(self, server, region=REGION, namespace=True):
        self.server, self.region, self.name = server, region, unique("lake")
        self.s3tables, self.s3 = server.client("s3tables", region), server.client("s3", region)
        self.arn = self.s3tables.create_table_bucket(name=self.name)["arn"]
        self.bucket = {"tableBucketARN": self.arn}
        if namespace:
            self.s3tables.create_namespace(**self.bucket, namespace=["shop"])
        self.sql, self.rest, self.catalog = (
            Athena.in_bucket(server, self.arn),
            Rest(server, self.arn),
            server.catalog(self.arn),
        )

    def table(self, name="orders"):
        return self.bucket | {"namespace": "shop", "name": name}

    def table_arn(self, name="orders"):
        return self.s3tables.get_table(**self.table(name))["tableARN"]

    def load(self, name="orders"):
        return self.catalog.load_table(("shop", name))

    def metadata(self, name="orders"):
        return self.rest.load(name)["metadata"]

    def snapshots(self, name="orders"):
        return [snapshot["snapshot-id"] for snapshot in self.metadata(name)["snapshots"]]

    def ids(self, source="orders"):
        return [one for (one,) in self.sql.rows(f"SELECT id FROM {source} ORDER BY id")]

    def create(self, name="orders", version=2):
        self.sql.run(f"CREATE TABLE {name} (id bigint, note string) TBLPROPERTIES ('format_version'='{version}')")

    def insert(self, *ids, name="orders"):
        self.sql.run(f"INSERT INTO {name} (id) VALUES " + ", ".join(map(str, ids)))

    def firn(self, command, table="orders", *flags, check=True):
        """Runs a command on the table, or on the bucket if that is None."""
        name = f"{self.name}.shop.{table}" if table else self.name
        return self.server.run("env", f"AWS_REGION={self.region}", BINARY, command, name, *flags, check=check)

    def expire(self, name="orders"):
        """Leaves only the snapshots that refs point to, and erases the others' files."""
        reports = []

        def is_undisturbed():
            reports.append(self.firn("maintain", name, "--expire-older-than", "0s").stdout)
            return "running query or copy" not in reports[-1]

        eventually(is_undisturbed)
        return reports[-1]

    def check(self, name="orders"):
        return json.loads(self.firn("check", name, "--json", check=False).stdout)

    def replicate(self, *others, table=None, role=None):
        """Puts a rule on the table, or else on the bucket, and returns its token."""
        wanted = rule((role or replicator(self.server)).arn, *(other.arn for other in others))
        if table:
            reply = self.s3tables.put_table_replication(tableArn=self.table_arn(table), configuration=wanted)
        else:
            reply = self.s3tables.put_table_bucket_replication(**self.bucket, configuration=wanted)
        return reply["versionToken"]

    def status(self, name="orders"):
        return statuses(self.s3tables, self.table_arn(name))[0]

    def replicated(self, name="orders"):
        return replicated(self.s3tables, self.table_arn(name))

    def failure(self, pattern, name="orders", state="failed"):
        """Waits for that status, with a message that matches, and returns the message."""
        seen = {}

        def has_failed():
            seen.update(self.status(name))
            return seen["replicationStatus"] == state and re.search(pattern, seen.get("failureMessage", ""))

        try:
            return eventually(has_failed).string
        except AssertionError:
            raise AssertionError(seen) from None


def assert_mirrors(replica, source, name="orders"):
    """The replica's metadata is the source's with other paths, and all its files are there in their recorded sizes."""
    theirs, ours = source.metadata(name), replica.metadata(name)
    assert theirs["location"] not in json.dumps(ours)
    ours = json.loads(json.dumps(ours).replace(ours["location"], theirs["location"]))
    for metadata in (ours, theirs):
        del metadata["last-updated-ms"], metadata["metadata-log"]
    assert ours == theirs
    assert replica.check(name)["problems"] == []


@dataclass
class Pair:
    near: Site
    far: Site
    proxy: Proxy

    def cut(self):
        self.proxy.meddle = lambda *_: None

    def mend(self):
        self.proxy.meddle = lambda _, forward: forward()

    def files_put(self):
        return [path for _, path in self.proxy.requests if "PutReplicaFile" in path]


@contextlib.contextmanager
def two_servers(folder, *flags):
    """Each is the other's peer. What the near one sends passes a proxy."""
    for name in ("near", "far"):
        (folder / name).mkdir()
    with Server(folder / "far", *flags, variables=peer_variables()) as far, Proxy(far) as proxy:
        peer = f"{FAR}={proxy.variables['AWS_ENDPOINT_URL']}"
        with Server(folder / "near", "--peer", peer, *flags, variables=peer_variables()) as near:
            far.stop()
            far.flags += ("--peer", f"{REGION}={near.url}")
            yield Pair(Site(near), Site(far.start(), FAR, namespace=False), proxy)
