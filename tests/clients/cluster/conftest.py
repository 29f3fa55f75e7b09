import pytest

from support.backends import Cluster


@pytest.fixture
def cluster(backends, tmp_path):
    with Cluster(backends, tmp_path) as nodes:
        yield nodes
