"""Streams and their deliveries."""

import datetime
import gzip
import json
import random
import re
import time
from decimal import Decimal

import pytest
from botocore.exceptions import BotoCoreError

from support.access import allow, set_rights
from support.checks import eventually, refused
from support.ingest import AT_ONCE, EVERYTHING, GLUE, Delivery, becomes, listed, routed
from support.replication import metric
from support.server import Server

BY_RECORD = routed('{destinationDatabaseName: "shop", destinationTableName: (.meta.table // "t"), operation: .op}')
LATE = {"SizeInMBs": 1, "IntervalInSeconds": 900}
NOON = datetime.datetime(2026, 1, 1, 12)


@pytest.fixture
def delivery(delivery):
    delivery.athena.run("CREATE TABLE t (id bigint, name string)")
    return delivery


def test_values_are_read_as_producers_write_them(delivery):
    delivery.athena.run(
        "CREATE TABLE e (id int, at timestamp, day date, price decimal(9,2), ok boolean, raw binary, note string,"
        " tags array<string>, place struct<city: string>, counts map<string, int>)"
    )
    delivery.create(listed("e"))
    times = ["2026-01-01T12:00:00", "2026-01-01 12:00:00Z", "2026-01-01T21:00:00.000+09:00"]
    times += [1767268800 * 1000**power for power in range(4)] + ["1767268800", 1767268800.0]
    delivery.put(*({"ID": n, "At": at} for n, at in enumerate(times)))
    whole = {"day": "2026-01-01", "price": 1.1, "ok": True, "raw": "AP8=", "note": {"a": [1]}, "tags": ["x", None]}
    whole |= {"Place": {"CITY": "東京"}, "counts": {"K": 1}, "extra": 1, "id": "99"}
    delivery.put(b"\xef\xbb\xbf" + json.dumps(whole, indent=1).encode() + b"\r\n")
    delivery.shows("SELECT at, count(*) FROM e GROUP BY at ORDER BY at", [(NOON, len(times)), (None, 1)])
    assert delivery.scan("e")[-1] == {
        **{"id": 99, "at": None, "day": NOON.date(), "price": Decimal("1.10"), "ok": True, "raw": b"\0\xff"},
        **{"note": '{"a":[1]}', "tags": ["x", None], "place": {"city": "東京"}, "counts": {"K": 1}},
    }


def test_bad_records_go_to_the_error_bucket_and_the_rest_arrive(delivery):
    arn = delivery.create(listed("t", "id"), **BY_RECORD)
    bad = {
        b"{not json": "InvalidJson",
        b"": "InvalidJson",
        b"[1]": "InvalidJson",
        b'{"id": 1}{"id": 2}': "InvalidJson",
        b'{"id": 1, "name": "\xff"}': "InvalidJson",
        b'{"id": ' + b"[" * 100_000: "InvalidJson",
        b'{"id": 1.5}': "InvalidColumnValue",
        b'{"id": 9223372036854775808}': "InvalidColumnValue",
        b'{"Id": 1, "ID": 2}': "DuplicateKey",
        b'{"name": "x"}': "MissingColumnWithinRecord",
        b'{"id": 1, "op": "upsert"}': "InvalidOperation",
        b'{"id": 1, "meta": 5, "op": 5}': "MetadataExtractionFailed",
        b'{"id": 1, "meta": {"table": "../absent"}}': "InvalidTable",
    }
    delivery.put({"id": 1}, *bad, {"id": 2})
    rejects = delivery.rejects(len(bad))
    assert {record: line["errorCode"].removeprefix("Iceberg.") for record, line in rejects.items()} == bad
    assert rejects[b'{"id": 1.5}']["errorMessage"] == '1.5 does not fit the long "id"'
    assert re.match(r"iceberg-failed/\d{4}/\d\d/\d\d/\d\d/", delivery.error_keys()[0])
    assert delivery.athena.rows("SELECT id FROM t ORDER BY id") == [(1,), (2,)]
    assert metric(delivery.server, "firn_ingest_rows_total", arn=arn) == [2]
    assert metric(delivery.server, "firn_ingest_set_aside_total", arn=arn) == [len(bad)]


def test_error_prefixes_and_compression_are_honoured(delivery):
    errors = delivery.errors_to | {
        "ErrorOutputPrefix": "!{firehose:error-output-type}-all/",
        "CompressionFormat": "GZIP",
    }
    delivery.create(listed("t", S3ErrorOutputPrefix="own/"), S3Configuration=errors, **BY_RECORD)
    delivery.put(b"{", {"id": "x"})
    becomes(lambda: [key.split("/")[0] for key in delivery.error_keys()], ["iceberg-failed-all", "own"])
    content = delivery.s3.get_object(Bucket=delivery.name, Key=delivery.error_keys()[1])["Body"].read()
    assert json.loads(gzip.decompress(content))["errorCode"] == "Iceberg.InvalidColumnValue"


def test_records_are_routed_and_applied_by_key_in_order(delivery):
    delivery.athena.run("CREATE TABLE log (id bigint)")
    delivery.athena.run("INSERT INTO t VALUES (1, 'old'), (1, 'twice'), (2, 'old')")
    delivery.create(listed("t", "ID"), **BY_RECORD)
    delivery.put(
        {"op": "update", "id": 1, "name": "new"},
        {"op": "DELETE", "id": 2},
        {"op": "update", "id": 3, "name": "absent before"},
        {"op": "insert", "id": 4},
        {"op": "delete", "id": 4},
        {"id": 4, "name": "again"},
        {"id": 5, "meta": {"table": "LOG"}},
    )
    becomes(
        lambda: [tuple(row.values()) for row in delivery.scan("t")], [(1, "new"), (3, "absent before"), (4, "again")]
    )
    assert delivery.scan("log") == [{"id": 5}]
    delivery.athena.run("ALTER TABLE t ADD COLUMNS (n int)")
    delivery.put({"op": "update", "id": 3, "n": 7})
    delivery.shows("SELECT id, name FROM t WHERE n = 7", [(3, None)])
    delivery.update(AppendOnly=True)
    delivery.put({"op": "delete", "id": 1})
    assert "AppendOnly" in str(delivery.rejects(1))


def test_records_wait_for_the_size_or_time_of_the_hints(delivery):
    arn = delivery.create(listed("t"), BufferingHints=LATE)
    delivery.firehose.put_record(**delivery.stream, Record={"Data": b'{"id": 1}'})
    eventually(lambda: metric(delivery.server, "firn_ingest_lag_seconds", arn=arn)[0] > 0.5)
    assert delivery.scan("t") == []
    delivery.put(*[{"id": 2, "name": "x" * 600_000}] * 2)
    delivery.shows("SELECT count(*) FROM t", [(3,)])
    delivery.put({"id": 3})
    delivery.update(BufferingHints={"SizeInMBs": 1, "IntervalInSeconds": 1})
    delivery.shows("SELECT count(*) FROM t", [(4,)])


def test_deleting_a_stream_delivers_what_it_holds_or_is_refused(delivery):
    delivery.create(listed("t"), BufferingHints=LATE)
    delivery.put({"id": 1})
    delivery.firehose.delete_delivery_stream(**delivery.stream)
    assert delivery.athena.rows("SELECT id FROM t") == [(1,)]
    delivery.create(listed("absent"))
    delivery.put({"id": 2})
    with refused("ResourceInUseException", "absent.*AllowForceDelete"):
        delivery.firehose.delete_delivery_stream(**delivery.stream)
    delivery.firehose.delete_delivery_stream(**delivery.stream, AllowForceDelete=True)
    with refused("ResourceNotFoundException"):
        delivery.put({"id": 3})


def test_a_full_buffer_pushes_back_until_the_destination_is_mended(tmp_path):
    with Server(tmp_path, "--firehose-buffer-mib", "1") as server:
        delivery, record = Delivery(server), {"id": 1, "name": "x" * 600_000}
        delivery.athena.run("CREATE TABLE t (id bigint, name string)")
        delivery.create(listed("t"))
        set_rights(server, delivery.role, allow("glue:*"))
        delivery.put(record)
        assert "s3tables:" in eventually(lambda: delivery.describe().get("FailureDescription"))["Details"]
        with refused("ServiceUnavailableException", "Slow down"):
            delivery.put(record)
        set_rights(server, delivery.role, EVERYTHING)
        delivery.shows("SELECT count(*) FROM t", [(1,)])
        delivery.put(record)
        eventually(lambda: "FailureDescription" not in delivery.describe())


def test_records_are_kept_until_the_error_bucket_takes_them(delivery):
    delivery.create(listed("absent"), RetryOptions={"DurationInSeconds": 1})
    delivery.s3.delete_bucket(Bucket=delivery.name)
    delivery.put({"id": 1})
    eventually(lambda: "error bucket" in str(delivery.describe().get("FailureDescription")))
    delivery.server.kill()
    delivery.server.start()
    delivery.s3.create_bucket(Bucket=delivery.name)
    assert delivery.rejects(1)[b'{"id": 1}']["errorCode"] == "Iceberg.InvalidTable"


@pytest.mark.parametrize("seed", range(2))
def test_each_acknowledged_record_is_applied_once_through_crashes(delivery, seed):
    rng, keyed, logged = random.Random(seed), {}, []
    delivery.athena.run("CREATE TABLE log (id bigint)")
    delivery.create(listed("t", "id"), **BY_RECORD)
    for turn in range(60):
        records = [f"bad {turn}".encode(), {"id": turn, "meta": {"table": "log"}}]
        logged.append((turn,))
        for _ in range(50):
            key, name = rng.randrange(300), rng.choice([None, f"{turn}", f"{turn}!"])
            records.append({"op": "update" if name else "delete", "id": key, "name": name})
            keyed[key] = name
        delivery.put(*records)
        time.sleep(rng.random() / 50)
        if rng.random() < 0.25:
            delivery.server.kill()
            with pytest.raises(BotoCoreError):
                delivery.put({"id": -1})
            delivery.server.start()
        if turn % 20 == 10:
            delivery.firn("maintain", "t")
    assert len(delivery.rejects(60)) == 60
    assert delivery.athena.rows("SELECT id FROM log ORDER BY id") == logged
    assert [tuple(row.values()) for row in delivery.scan("t")] == sorted(pair for pair in keyed.items() if pair[1])
    delivery.firn("check", "t")


def test_streams_are_described_listed_tagged_and_updated_by_version(delivery):
    firehose, stream = delivery.firehose, delivery.stream
    arn = delivery.create(listed("t", "id"))
    with refused("ResourceInUseException"):
        delivery.create(listed("t"))
    described = delivery.describe()
    [destination] = described["Destinations"]
    assert (described["DeliveryStreamARN"], described["DeliveryStreamStatus"]) == (arn, "ACTIVE")
    assert destination["IcebergDestinationDescription"]["BufferingHints"] == AT_ONCE
    assert (
        destination["IcebergDestinationDescription"]["S3DestinationDescription"].items() >= delivery.errors_to.items()
    )
    delivery.update(RetryOptions={"DurationInSeconds": 5})
    with refused("ConcurrentModificationException"):
        firehose.update_destination(
            **stream,
            CurrentDeliveryStreamVersionId=described["VersionId"],
            DestinationId=destination["DestinationId"],
            IcebergDestinationUpdate={},
        )

    other = {"IcebergDestinationConfiguration": delivery.destination(listed("t")), "DeliveryStreamName": "a"}
    firehose.create_delivery_stream(**other)
    first = firehose.list_delivery_streams(Limit=1)
    assert (first["DeliveryStreamNames"], first["HasMoreDeliveryStreams"]) == (["a"], True)
    assert firehose.list_delivery_streams(ExclusiveStartDeliveryStreamName="a")["DeliveryStreamNames"] == [
        delivery.name
    ]
    firehose.tag_delivery_stream(**stream, Tags=[{"Key": "a", "Value": "1"}, {"Key": "b", "Value": "2"}])
    firehose.untag_delivery_stream(**stream, TagKeys=["a"])
    assert firehose.list_tags_for_delivery_stream(**stream)["Tags"] == [{"Key": "b", "Value": "2"}]


def test_what_cannot_be_honoured_is_refused_by_name(delivery):
    lambda_processor = {"Enabled": True, "Processors": [{"Type": "Lambda"}]}
    for options, reason in [
        ({"DestinationTableConfigurationList": [listed("t", "colour")]}, "colour"),
        ({"DestinationTableConfigurationList": [listed("absent", "id")]}, "absent"),
        ({"DestinationTableConfigurationList": []}, "exactly one table"),
        ({"BufferingHints": {"SizeInMBs": 1}}, "IntervalInSeconds"),
        ({"S3BackupMode": "AllData"}, "FailedDataOnly"),
        ({"SchemaEvolutionConfiguration": {"Enabled": True}}, "SchemaEvolutionConfiguration"),
        ({"ProcessingConfiguration": lambda_processor}, "Lambda"),
        ({"CatalogConfiguration": {"CatalogARN": f"{GLUE}:catalog/other"}}, "CatalogARN"),
        ({"S3Configuration": delivery.errors_to | {"BucketARN": "arn:aws:s3:::absent"}}, "absent"),
        (routed("{a: "), "is not valid"),
        (routed("{operation: env.HOME}"), "uses env"),
        (routed("{operation: [range(1e18)]}"), "uses range"),
        (routed('{operation: "\\(def f: f; f)"}'), "uses def"),
        (routed('{operation: ("x" * 1e9)}'), r"uses \*"),
        (routed(" | ".join([". + ."] * 30)), "too many steps"),
    ]:
        with refused("InvalidArgumentException", reason):
            delivery.create(listed("t"), **options)
    delivery.create(listed("t"))
    with refused("InvalidArgumentException", "1 to 500 records"):
        delivery.put(*[{}] * 501)
    with refused("InvalidArgumentException", "1024000 bytes"):
        delivery.put(b"x" * 1_024_001)
    with refused("InvalidArgumentException", "a batch may have"):
        delivery.put(*[b"x" * 1_000_000] * 5)
