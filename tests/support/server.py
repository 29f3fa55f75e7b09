"""A real Firn process on loopback, and real clients for it."""

import functools
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import boto3
import pytest
from botocore.config import Config
from pyiceberg.catalog.glue import GlueCatalog
from pyiceberg.catalog.rest import RestCatalog

REPOSITORY = Path(__file__).parents[2]
BINARY = Path(os.environ.get("FIRN", REPOSITORY / "build/firn")).resolve()
SANITIZER_REPORTS = BINARY.with_name("reports")  # It exists only beside a sanitizer's build.
MEMORY_CAP_BYTES = 2 << 30  # No test may make a server hold more.
ACCOUNT = "123456789012"
REGION = "eu-west-1"
KEY_ID, SECRET = "AKIAFIRNTESTS0000000", "tests/secret+tests/secret+tests/secret00"
ROOT_KEY_VARIABLES = {"FIRN_ROOT_ACCESS_KEY_ID": KEY_ID, "FIRN_ROOT_SECRET_ACCESS_KEY": SECRET}


def memory_of(process_id, figure="RssAnon"):
    """In bytes. Zero once it is ending, and under a sanitizer, whose own memory would hide Firn's."""
    try:
        found = re.search(rf"{figure}:\s+(\d+) kB", Path(f"/proc/{process_id}/status").read_text())
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return int(found[1]) * 1024 if found and not SANITIZER_REPORTS.exists() else 0


class Server:
    """`firn serve` on a free port, which it keeps through restarts. Its log goes to a file in `folder`."""

    backends = None  # Those of pytest's option --backends.

    def __init__(self, folder, *flags, variables=ROOT_KEY_VARIABLES, **popen_options):
        self.data = Path(folder) / "data"
        self.log_file = Path(folder) / "server.log"
        self.flags, self.variables, self.popen_options = flags, variables, popen_options
        self.port = 0
        self.process = None
        self.session = boto3.Session()
        self.iam = functools.cache(lambda keys=(KEY_ID, SECRET): self.client("iam", keys=keys))

    def start(self):
        command = [BINARY, "serve", "--data", self.data, "--listen", f"127.0.0.1:{self.port}", *self.flags]
        # Most tests count files and snapshots. A flag wins over this.
        variables = {"FIRN_AUTOMATIC_MAINTENANCE": "false"} | self.variables
        if self.backends:
            variables = self.backends.variables_for(self.data) | variables
        with self.log_file.open("ab") as log:
            self.process = subprocess.Popen(
                command, env=os.environ | variables, stdout=subprocess.PIPE, stderr=log, **self.popen_options
            )
        self.banner = self.process.stdout.read1().decode()
        address = re.search(r"https?://127\.0\.0\.1:(\d+)", self.banner)
        assert address, f"the server did not start: {self.log_file.read_text()[-2000:]}"
        self.url, self.port = address[0], int(address[1])
        return self

    def stop(self):
        """Drains the server and returns its exit status."""
        self.process.terminate()
        self.process.communicate(timeout=60)
        return self.process.returncode

    def kill(self):
        if self.process.poll() is None:
            self.process.kill()
            self.process.communicate()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        peak = self.peak_memory_bytes() if self.process.poll() is None else 0
        self.kill()
        assert peak < MEMORY_CAP_BYTES

    def memory_bytes(self, figure="RssAnon"):
        return memory_of(self.process.pid, figure)

    def peak_memory_bytes(self):
        return self.memory_bytes("VmHWM")

    def log(self):
        return [json.loads(line) for line in self.log_file.read_text().splitlines()]

    def stored(self):
        """The location of every object in its store, found without asking it."""
        if self.backends:
            prefix = self.backends.prefix_for(self.data)
            return [f"s3://{key.removeprefix(prefix)}" for key in self.backends.store.keys(prefix)]
        root = self.data / "objects"
        return [f"s3://{Path(folder, name).relative_to(root)}" for folder, _, names in os.walk(root) for name in names]

    def lose(self, location):
        """Takes an object out of its store, behind its back."""
        key = location.removeprefix("s3://")
        if self.backends:
            self.backends.store.s3.delete_object(Bucket="store", Key=self.backends.prefix_for(self.data) + key)
        else:
            (self.data / "objects" / key).unlink()

    def change_database(self, script):
        """In its own process, because SQLite needs a newer C++ library than the one that PyArrow has loaded here."""
        if self.backends:
            pytest.skip("it changes SQLite's file")
        program = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=60).executescript(sys.argv[2])"
        subprocess.run([sys.executable, "-c", program, self.data / "firn.db", script], check=True)

    def client(self, service, region=REGION, keys=(KEY_ID, SECRET), verify=None, **config):
        """A boto3 client that does not retry. Temporary keys have their session token as a third part."""
        return self.session.client(
            service,
            region_name=region,
            endpoint_url=self.url,
            aws_access_key_id=keys[0],
            aws_secret_access_key=keys[1],
            aws_session_token=keys[2] if len(keys) > 2 else None,
            verify=verify,
            config=Config(retries={"total_max_attempts": 1}, **config),
        )

    def catalog(self, bucket_arn, **properties):
        """PyIceberg's REST catalog, signing with SigV4."""
        region = bucket_arn.split(":")[3]
        settings = {
            "uri": f"{self.url}/iceberg",
            "warehouse": bucket_arn,
            "rest.sigv4-enabled": "true",
            "rest.signing-name": "s3tables",
            "rest.signing-region": region,
            "client.region": region,
            "client.access-key-id": KEY_ID,
            "client.secret-access-key": SECRET,
            "s3.endpoint": self.url,
        }
        return RestCatalog("firn", **settings | properties)

    def glue_catalog(self, **properties):
        """PyIceberg's Glue catalog."""
        keys = {"client.region": REGION, "client.access-key-id": KEY_ID, "client.secret-access-key": SECRET}
        return GlueCatalog("glue", **keys | {"glue.endpoint": self.url, "s3.endpoint": self.url} | properties)

    def client_variables(self, region=REGION):
        return {
            "AWS_ENDPOINT_URL": self.url,
            "AWS_REGION": region,
            "AWS_ACCESS_KEY_ID": KEY_ID,
            "AWS_SECRET_ACCESS_KEY": SECRET,
        }

    def run(self, *command, check=True, **options):
        """Runs a client program, such as `aws`, pointed at this server."""
        environment = os.environ | self.client_variables()
        done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True, **options)
        assert done.returncode == 0 or not check, done.stderr
        return done
