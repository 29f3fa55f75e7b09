"""Integrations, streams and `firn load`."""

import json

from support.ingest import listed, routed
from support.limits.cases import MIB, RefusalError, count, names, size
from support.server import BINARY
from support.walk import ingest

ROUTE = "{destinationTableName: .t}"


def stream(world, **members):
    destination = ingest.ICEBERG["IcebergDestinationConfiguration"] | members
    world.make("firehose", "create_delivery_stream", "DeliveryStreamName", IcebergDestinationConfiguration=destination)


def prefixed(world, length):
    errors = ingest.ICEBERG["IcebergDestinationConfiguration"]["S3Configuration"]
    stream(
        world, S3Configuration=errors | {"ErrorOutputPrefix": "!{firehose:error-output-type}".ljust(length + 15, "p")}
    )


def listing(world, tables):
    stream(world, DestinationTableConfigurationList=list(map(listed, names(tables))), **routed(ROUTE))


def put(world, *lengths):
    world.do("firehose", "put_record_batch", **ingest.STREAM, Records=[{"Data": b"{}".ljust(n)} for n in lengths])


def partitioned(world, number):
    config = {"PartitionSpec": [{"FieldName": name, "FunctionSpec": "identity"} for name in names(number)]}
    pair = ingest.TARGET | {"TableName": world.name()}
    world.do("glue", "create_integration_table_properties", **pair, TargetTableConfig=config)


def load(world, kind, text):
    table = f"{world.lake_name}.{world.space}.{world.name()}"
    done = world.server.run(BINARY, "load", "-", table, "--create", "--format", kind, input=text, check=False)
    assert done.returncode in (0, 1), done.stderr
    if done.returncode:
        raise RefusalError(done.stderr)


LIMITS = [
    count(
        "Connections; resource",
        1000,
        lambda w, n: w.do("glue", "create_connection", ConnectionInput=ingest.LOGIN | {"Name": f"n{n}"}),
    ),
    size("A DataFilter", 16, partitioned),
    count("Streams", 5000, lambda w, _: stream(w)),
    size("A record; a batch", 1_024_000, put),
    size("A record; a batch", 500, lambda w, n: put(w, *[2] * n)),
    size("A record; a batch", 4 * MIB, lambda w, n: put(w, *[10**6] * 4, n - 4 * 10**6)),
    size("A destination", 1000, listing),
    size("A destination", 512, prefixed),
    size("A destination", 5120, lambda w, n: stream(w, **routed(ROUTE.ljust(n)))),
    size("A row of CSV", 64 * MIB, lambda w, n: load(w, "csv", "text\n" + "x" * (n - 1) + "\nshort" * MIB)),
    size("Columns of a CSV", 10_000, lambda w, n: load(w, "csv", f"{','.join(names(n))}\n{','.join('1' * n)}\n")),
    size("Columns of a CSV", 10_000, lambda w, n: load(w, "jsonl", json.dumps(dict.fromkeys(names(n), 1)))),
    size("JSON nesting | 32", 32, lambda w, n: load(w, "jsonl", '{"a":' * n + "1" + "}" * n)),
]
