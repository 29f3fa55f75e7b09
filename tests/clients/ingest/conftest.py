import uuid

import boto3
import pytest
from moto.server import ThreadedMotoServer

from support.ingest import GLUE, Delivery, Target, server_reading
from support.server import REGION


@pytest.fixture(scope="session")
def moto_url():
    moto = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    moto.start()
    yield "http://{}:{}".format(*moto.get_host_and_port())
    moto.stop()


@pytest.fixture(scope="session")
def new_items(moto_url):
    """Makes a table in moto's DynamoDB. `keys` gives its key attributes' types."""
    dynamodb = boto3.Session("source", "source", region_name=REGION).resource("dynamodb", endpoint_url=moto_url)

    def make(streams=True, **keys):
        keys = keys or {"id": "S"}
        stream = {"StreamSpecification": {"StreamEnabled": True, "StreamViewType": "NEW_AND_OLD_IMAGES"}}
        return dynamodb.create_table(
            TableName=f"items_{uuid.uuid4().hex}",
            KeySchema=[{"AttributeName": n, "KeyType": r} for n, r in zip(keys, ["HASH", "RANGE"], strict=False)],
            AttributeDefinitions=[{"AttributeName": name, "AttributeType": kind} for name, kind in keys.items()],
            BillingMode="PAY_PER_REQUEST",
            **(stream if streams else {}),
        )

    return make


@pytest.fixture
def target(tmp_path, postgres, moto_url):
    """On a server of its own, which may read both sources."""
    with server_reading(moto_url, tmp_path, "--postgres-hosts", postgres.address) as server:
        yield Target(server)


class Database:
    """A new one in PostgreSQL, with a Glue connection."""

    def __init__(self, postgres, glue):
        self.postgres, self.name = postgres, f"shop_{uuid.uuid4().hex}"
        self.arn = f"{GLUE}:connection/{self.name}"
        postgres.new_database(self.name)
        glue.create_connection(ConnectionInput=postgres.connection_input(self.name))
        self.session = postgres.connect(self.name)

    def run(self, sql, *parameters):
        if self.session.closed:
            self.session = self.postgres.connect(self.name)
        cursor = self.session.execute(sql, parameters or None)
        return cursor.fetchall() if cursor.description else None

    def slots(self):
        return self.run("SELECT slot_name FROM pg_replication_slots WHERE database = current_database()")

    def release_slots(self):
        ours = "FROM pg_replication_slots WHERE database = current_database()"
        self.run(f"SELECT pg_terminate_backend(active_pid, 10000) {ours} AND active")
        self.run(f"SELECT pg_drop_replication_slot(slot_name) {ours}")


@pytest.fixture
def db(postgres, target):
    database = Database(postgres, target.glue)
    yield database
    target.server.kill()
    database.release_slots()
    database.session.close()


@pytest.fixture
def delivery(own_server):
    return Delivery(own_server)
