import uuid

import pytest


@pytest.fixture
def client(athena):
    return athena.client


@pytest.fixture
def workgroup(client):
    name = f"team-{uuid.uuid4().hex}"
    client.create_work_group(Name=name)
    return name
