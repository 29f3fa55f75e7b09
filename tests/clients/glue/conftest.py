import uuid

import pytest


@pytest.fixture(scope="session")
def glue(server):
    return server.client("glue")


@pytest.fixture
def database(glue, bucket):
    """The name of a new database in the default catalog, at s3://BUCKET/db."""
    name = f"db_{uuid.uuid4().hex}"
    glue.create_database(DatabaseInput={"Name": name, "LocationUri": f"s3://{bucket}/db/"})
    return name


@pytest.fixture
def catalog(server):
    return server.glue_catalog()
