import importlib
import uuid

import pytest

from support.engines.table import Table
from support.rest import Rest


def engine_of(item):
    return item.callspec.params.get("engine", "") if hasattr(item, "callspec") else ""


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Each engine starts once, and has stopped before the next starts."""
    items.sort(key=engine_of)


@pytest.fixture(scope="session")
def rest(server):
    return Rest.in_new_bucket(server)


@pytest.fixture(scope="session")
def engine(request, server, rest, tmp_path_factory):
    """The engine that `on` names, connected to the bucket of `rest`."""
    module = importlib.import_module(f"support.engines.{request.param}")
    with module.start(server, rest.arn, tmp_path_factory.mktemp(request.param)) as running:
        yield running


@pytest.fixture
def new_table(server, rest, engine):
    return lambda: Table(server, rest, engine, f"t_{uuid.uuid4().hex[:12]}")


@pytest.fixture
def table(new_table):
    """A table that does not exist yet."""
    return new_table()
