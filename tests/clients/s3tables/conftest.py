import pytest


@pytest.fixture
def create_table(s3tables, lake):
    """Creates a table, without metadata unless some is given, and returns the arguments that name it."""

    def create(name="orders", namespace="shop", **iceberg):
        table = {"tableBucketARN": lake, "namespace": namespace, "name": name}
        s3tables.create_table(**table, format="ICEBERG", **({"metadata": {"iceberg": iceberg}} if iceberg else {}))
        return table

    return create


@pytest.fixture
def orders(create_table):
    return create_table(schema={"fields": [{"name": "id", "type": "long"}]})


@pytest.fixture(scope="session")
def unchecked(server):
    """A client that leaves checking the parameters to the server."""
    return server.client("s3tables", parameter_validation=False)
