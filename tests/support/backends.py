"""PostgreSQL and an S3 store for Firn itself, and nodes that share them."""

import base64
import contextlib
import subprocess
import uuid

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from bench.client.signing import ACCESS_KEY_ID, SECRET_ACCESS_KEY
from bench.servers.seaweedfs import SeaweedFs
from support.checks import eventually
from support.server import ROOT_KEY_VARIABLES, Server

MASTER_KEY = base64.b64encode(bytes(range(32))).decode()


class Store:
    """SeaweedFS with the bucket `store`. It keeps its ports and data through restarts."""

    def __init__(self, folder):
        self.folder, self.weed = folder, SeaweedFs()
        self.url = f"http://127.0.0.1:{self.weed.port}"
        session = boto3.Session(ACCESS_KEY_ID, SECRET_ACCESS_KEY, region_name="us-east-1")
        self.s3 = session.client("s3", endpoint_url=self.url, config=Config(retries={"total_max_attempts": 1}))
        (folder / "data").mkdir()

    def start(self):
        with (self.folder / "weed.log").open("ab") as log:
            environment = self.weed.environment() | {"HOME": str(self.folder)}
            self.process = subprocess.Popen(
                self.weed.command(), cwd=self.folder, env=environment, stdout=log, stderr=log
            )

        def is_ready():
            with contextlib.suppress(BotoCoreError, ClientError):
                if not self.s3.list_buckets()["Buckets"]:
                    self.s3.create_bucket(Bucket="store")
                return self.s3.put_object(Bucket="store", Key="ready", Body=bytes(100_000))

        eventually(is_ready, 120)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()
        for path in self.weed.stray_files():
            path.unlink(missing_ok=True)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def keys(self, prefix):
        pages = self.s3.get_paginator("list_objects_v2").paginate(Bucket="store", Prefix=prefix)
        return [one["Key"] for page in pages for one in page.get("Contents", [])]


class Backends:
    def __init__(self, postgres, store):
        self.postgres, self.store, self.made = postgres, store, {}

    def variables_for(self, deployment):
        """The same database and prefix for the same key."""
        if deployment not in self.made:
            name = f"firn_{uuid.uuid4().hex}"
            self.made[deployment] = {"FIRN_DATABASE": self.postgres.new_database(name)} | self.store.weed.firn_settings(
                name
            )
        return self.made[deployment]

    def prefix_for(self, deployment):
        return self.variables_for(deployment)["FIRN_STORAGE"].removeprefix("s3://store/") + "/"


class Cluster(contextlib.ExitStack):
    """Nodes on a new database and prefix. A lease lasts three seconds."""

    def __init__(self, backends, folder):
        super().__init__()
        self.backends, self.folder, self.nodes = backends, folder, []
        own = {"FIRN_MASTER_KEY": MASTER_KEY, "FIRN_LEASE_SECONDS": "3"}
        self.variables = ROOT_KEY_VARIABLES | own | backends.variables_for(folder)
        self.prefix = backends.prefix_for(folder)

    def new_node(self, *flags, **variables):
        """Not yet started."""
        folder = self.folder / f"node-{len(self.nodes)}"
        folder.mkdir()
        self.nodes.append(node := Server(folder, *flags, variables=self.variables | variables))
        self.callback(lambda: node.process and node.kill())
        return node

    def node(self, *flags, **variables):
        return self.new_node(*flags, **variables).start()

    def stored_key(self, location):
        """Where the store has one of Firn's objects."""
        return self.prefix + location.removeprefix("s3://")

    def query(self, sql):
        with self.backends.postgres.connect(self.variables["FIRN_DATABASE"].rpartition("/")[2]) as session:
            return session.execute(sql).fetchall()
