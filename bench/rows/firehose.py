"""How many small records a stream takes, and delivers."""

import base64
import json
import time

from bench.arrivals import arrival_times
from bench.athena import Athena
from bench.catalog import BUCKET, NAMESPACE, Catalog
from bench.client.aws import client, service_role
from bench.client.signing import REGION, Request, json_request
from bench.client.traffic import run_clients
from bench.errors import check_equal
from bench.figures import PER_SECOND, Figure, Reading, ValueAtLeast
from bench.run import Run
from bench.servers.server import Server

SUMMARY = "records of 100 bytes through one stream, until they are acknowledged and until they are in the table"
CLIENTS = 4
BATCH_RECORDS = 500


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    records = run.size(full=3_000_000, quick=200_000)
    with run.firn() as server:
        catalog = Catalog(server)
        catalog.create("events")
        _create_stream(server)
        requests = [_batch(server, first) for first in range(0, records, BATCH_RECORDS)]
        start = time.perf_counter()
        run_clients(server.port, [requests[first::CLIENTS] for first in range(CLIENTS)])
        acknowledged = time.perf_counter()
        delivered = arrival_times(server, catalog.bucket_arn, "events", records, 0.02)[-1]
        counts = Athena(server).rows("SELECT count(*), count(DISTINCT id) FROM events")
        check_equal("the table's rows", counts, [[str(records)] * 2])
    return [
        Figure(
            f"{records:,} records, {what}", PER_SECOND, Reading(records / (end - start)), None, "", ValueAtLeast(1e5)
        )
        for what, end in [("acknowledged", acknowledged), ("delivered", delivered)]
    ]


def _create_stream(server: Server) -> None:
    role = service_role(server.port, "firehose.amazonaws.com")
    client(server.port, "s3").create_bucket(Bucket="rejects")
    catalog = f"arn:aws:glue:{REGION}:{role.split(':')[4]}:catalog/s3tablescatalog/{BUCKET}"
    destination = {
        "RoleARN": role,
        "CatalogConfiguration": {"CatalogARN": catalog},
        "S3Configuration": {"RoleARN": role, "BucketARN": "arn:aws:s3:::rejects"},
        "BufferingHints": {"SizeInMBs": 5, "IntervalInSeconds": 1},
        "DestinationTableConfigurationList": [{"DestinationDatabaseName": NAMESPACE, "DestinationTableName": "events"}],
    }
    firehose = client(server.port, "firehose")
    firehose.create_delivery_stream(DeliveryStreamName="events", IcebergDestinationConfiguration=destination)


def _batch(server: Server, first: int) -> Request:
    def record(n: int) -> dict[str, str]:
        row = {"id": n, "product": f"product {n % 1000}", "quantity": n % 7, "price": n % 9973 / 100}
        row["sold_at"] = f"2026-01-01T00:{n % 60:02}:00Z"
        return {"Data": base64.b64encode(json.dumps(row, separators=(",", ":")).encode()).decode()}

    batch = {"DeliveryStreamName": "events", "Records": [record(n) for n in range(first, first + BATCH_RECORDS)]}
    return json_request(server.port, "firehose", "Firehose_20150804.PutRecordBatch", batch)
