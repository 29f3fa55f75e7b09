import pytest

from support.replication import FAR, Site, two_servers


@pytest.fixture
def tokyo(server):
    return Site(server)


@pytest.fixture
def osaka(server):
    return Site(server, FAR, namespace=False)


@pytest.fixture
def pair(tmp_path):
    with two_servers(tmp_path) as both:
        yield both
