"""A server with generated orders, a stream that adds more, and a replica in a second region. `./dev demo` runs it."""

import contextlib
import json
import random
import re
import secrets
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from typing import Any

import boto3

TOKYO, OSAKA = "ap-northeast-1", "ap-northeast-3"
CITIES = "'Tokyo', 'Tokyo', 'Tokyo', 'Osaka', 'Osaka', 'Nagoya', 'Nagoya', 'Sapporo', 'Fukuoka', 'Kyoto'"
TABLES = [
    "CREATE DATABASE shop",
    "CREATE TABLE products AS SELECT * FROM (VALUES ('green tea', 'drinks'), ('yuzu', 'fruit'), ('rice', 'staples'),"
    " ('miso', 'staples'), ('soba', 'staples')) t(item, category)",
    "CREATE TABLE clicks (id string, item string, clicked_at timestamp)",
    "CREATE TABLE orders (id bigint, ordered_at timestamp COMMENT 'In UTC', city string, item string, quantity int,"
    " price decimal(9, 2)) PARTITIONED BY (day(ordered_at))",
]
ORDERS = f"""INSERT INTO orders
SELECT {{first}} + a * 100 + b, localtimestamp - CAST(random(9 * 86400) AS bigint) * INTERVAL '1' SECOND,
  ARRAY[{CITIES}][1 + random(10)], ARRAY['green tea', 'yuzu', 'rice', 'miso', 'soba'][1 + random(5)],
  1 + random(5), CAST(random() * 90 AS decimal(9, 2))
FROM UNNEST(sequence(1, {{hundreds}})) s(a), UNNEST(sequence(0, 99)) t(b)"""


class Demo:
    def __init__(self, url: str, key_id: str, secret: str, region: str = TOKYO) -> None:
        self.url, self.session = url, boto3.Session(key_id, secret, region_name=region)
        self.athena, self.firehose = self.client("athena"), self.client("firehose")

    def client(self, service: str, region: str | None = None) -> Any:
        return self.session.client(service, endpoint_url=self.url, region_name=region)

    def sql(self, statement: str) -> None:
        context = {"Catalog": "s3tablescatalog/lake", "Database": "shop"}
        query = self.athena.start_query_execution(QueryString=statement, QueryExecutionContext=context)[
            "QueryExecutionId"
        ]
        status = {"State": "QUEUED"}
        while status["State"] in ("QUEUED", "RUNNING"):
            status = self.athena.get_query_execution(QueryExecutionId=query)["QueryExecution"]["Status"]
        if status["State"] != "SUCCEEDED":
            raise RuntimeError(status["StateChangeReason"])

    def role(self, name: str, service: str) -> str:
        def policy(**statement: object) -> str:
            return json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", **statement}]})

        iam, trust = self.client("iam"), policy(Principal={"Service": service}, Action="sts:AssumeRole")
        arn: str = iam.create_role(RoleName=name, AssumeRolePolicyDocument=trust)["Role"]["Arn"]
        rights = policy(Action=["glue:*", "s3:*", "s3tables:*"], Resource="*")
        iam.put_role_policy(RoleName=name, PolicyName="demo", PolicyDocument=rights)
        return arn

    def fill(self, pause_seconds: float = 0) -> None:
        lake = self.client("s3tables").create_table_bucket(name="lake")["arn"]
        standby = self.client("s3tables", OSAKA).create_table_bucket(name="standby")["arn"]
        rules = [{"destinations": [{"destinationTableBucketARN": standby}]}]
        rule = {"role": self.role("replicator", "replication.s3tables.amazonaws.com"), "rules": rules}
        self.client("s3tables").put_table_bucket_replication(tableBucketARN=lake, configuration=rule)
        for statement in TABLES:
            self.sql(statement)
        for turn, hundreds in enumerate([9000, 30, 900, 4, 2000, 60, 300, 5, 1200, 90, 10, 400]):
            self.sql(ORDERS.format(first=turn * 10**6, hundreds=hundreds))
            if turn == 2:
                self.sql("OPTIMIZE orders REWRITE DATA USING BIN_PACK")
            time.sleep(pause_seconds)
        self.sql("DELETE FROM orders WHERE id % 12 = 0")
        self.sql("ALTER TABLE orders ADD COLUMNS (shipping struct<carrier: string, days: int>)")

        role = self.role("click-writer", "firehose.amazonaws.com")
        self.client("s3").create_bucket(Bucket="rejected-clicks")
        _, _, _, region, account, _ = lake.split(":")
        destination = {
            "RoleARN": role,
            "CatalogConfiguration": {"CatalogARN": f"arn:aws:glue:{region}:{account}:catalog/s3tablescatalog/lake"},
            "S3Configuration": {"RoleARN": role, "BucketARN": "arn:aws:s3:::rejected-clicks"},
            "BufferingHints": {"SizeInMBs": 1, "IntervalInSeconds": 0},
            "DestinationTableConfigurationList": [
                {"DestinationDatabaseName": "shop", "DestinationTableName": "clicks"}
            ],
        }
        self.firehose.create_delivery_stream(DeliveryStreamName="clicks", IcebergDestinationConfiguration=destination)

    def click(self) -> None:
        now = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S")
        items = random.choices(["green tea", "yuzu", "rice"], k=random.randint(20, 200))
        records = [
            {"Data": json.dumps({"id": secrets.token_hex(8), "item": item, "clicked_at": now})} for item in items
        ]
        self.firehose.put_record_batch(DeliveryStreamName="clicks", Records=records)


def main() -> None:
    # Each must stop the server and erase the data. A background job inherits SIGINT as ignored.
    for ending in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(ending, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="firn-demo-") as data:
        command = ["firn", "serve", "--data", data, "--region", TOKYO, "--log-level", "warning", *sys.argv[1:]]
        with (
            subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
            contextlib.suppress(KeyboardInterrupt),
        ):
            assert server.stdout
            banner = server.stdout.readline() + server.stdout.readline()
            if not banner:
                sys.exit(1)  # It has said why.
            try:
                exports = subprocess.run(["firn", "env", "--data", data], capture_output=True, text=True, check=True)
                variables = dict(re.findall(r"(\w+)=(.*)", "\n".join(shlex.split(exports.stdout))))
                demo = Demo(
                    *(variables[f"AWS_{name}"] for name in ("ENDPOINT_URL", "ACCESS_KEY_ID", "SECRET_ACCESS_KEY"))
                )
                print("Generating 1.4 million orders...", flush=True)
                demo.fill()
                print(f'\n{banner}Clients: eval "$(./dev run firn env --data {data})"')
                print("Ctrl-C ends the demo, and erases its data.", flush=True)
                while True:
                    demo.click()
                    time.sleep(2)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
