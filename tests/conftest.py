import os
import uuid

import pytest

from bench.servers.postgres import Postgres
from support.athena import Athena
from support.backends import Backends, Store
from support.loading import Loader
from support.server import REGION, SANITIZER_REPORTS, Server


def pytest_addoption(parser):
    parser.addoption("--soak-minutes", type=int, default=0, help="how long the run without faults lasts")
    parser.addoption("--fault-count", type=int, default=25, help="how many faults the campaign injects")
    parser.addoption("--fuzz-seconds", type=int, default=300, help="how long libFuzzer runs each target")
    parser.addoption("--slow", action="store_true", help="also reach the limits that take minutes")
    parser.addoption("--backends", action="store_true", help="give every server PostgreSQL and an S3 store")


def pytest_runtest_setup(item):
    if item.config.getoption("backends") and item.get_closest_marker("embedded"):
        pytest.skip("it is about the data folder, or the store on local disk")
    if item.get_closest_marker("slow") and not item.config.getoption("slow"):
        pytest.skip("give --slow")


def pytest_configure():
    """Keeps every client away from the user's own AWS settings, and from AWS."""
    for name in [name for name in os.environ if name.startswith(("AWS_", "PYICEBERG_", "FIRN_"))]:
        del os.environ[name]
    os.environ.update(
        AWS_EC2_METADATA_DISABLED="true",
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
        AWS_ENDPOINT_URL="http://127.0.0.1:1",
        AWS_ACCESS_KEY_ID="unused",
        AWS_SECRET_ACCESS_KEY="unused",
        AWS_REGION=REGION,
        AWS_DEFAULT_REGION=REGION,
        AWS_PAGER="",
        NO_PROXY="*",
    )


@pytest.fixture(scope="session", autouse=True)
def _no_sanitizer_objects():
    """A process that a test has finished with can still have left a report."""
    yield
    assert sorted(SANITIZER_REPORTS.glob("*")) == []


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    with Postgres(tmp_path_factory.mktemp("postgres"), "fsync=off", "max_connections=200") as running:
        yield running


@pytest.fixture(scope="session")
def backends(postgres, tmp_path_factory):
    with Store(tmp_path_factory.mktemp("store")) as store:
        yield Backends(postgres, store)


@pytest.fixture(scope="session", autouse=True)
def _chosen_backends(request):
    if request.config.getoption("backends"):
        Server.backends = request.getfixturevalue("backends")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared by all tests that neither stop it nor need it empty."""
    with Server(tmp_path_factory.mktemp("shared")) as running:
        yield running


@pytest.fixture
def own_server(tmp_path):
    with Server(tmp_path) as running:
        yield running


@pytest.fixture(scope="session")
def s3tables(server):
    return server.client("s3tables")


@pytest.fixture(scope="session")
def s3(server):
    return server.client("s3", signature_version="s3v4")


@pytest.fixture
def lake(s3tables):
    """The ARN of a new table bucket that holds the namespace `shop`."""
    arn = s3tables.create_table_bucket(name=f"lake-{uuid.uuid4().hex}")["arn"]
    s3tables.create_namespace(tableBucketARN=arn, namespace=["shop"])
    return arn


@pytest.fixture
def catalog(server, lake):
    return server.catalog(lake)


@pytest.fixture
def athena(server, lake):
    return Athena.in_bucket(server, lake)


@pytest.fixture
def loader(server, lake, tmp_path):
    return Loader(server, lake, tmp_path)


@pytest.fixture
def bucket(s3):
    """The name of a new ordinary bucket."""
    name = f"files-{uuid.uuid4().hex}"
    s3.create_bucket(Bucket=name)
    return name
