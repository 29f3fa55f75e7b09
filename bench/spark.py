"""Spark on every core of this machine, with a Firn server as its catalog `lake`."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from bench.catalog import BUCKET
from bench.client.signing import ACCESS_KEY_ID, HOST, REGION, SECRET_ACCESS_KEY
from bench.servers.server import Server


@contextmanager
def spark_sql(server: Server, folder: Path) -> Iterator[Callable[[str], object]]:
    """Yields what runs a statement to its end."""
    from pyspark import SparkContext  # Only `./dev bench --spark` installs it.
    from pyspark.sql import SparkSession

    endpoint = f"http://{HOST}:{server.port}"
    libraries = Path(os.environ["ENGINE_JARS"])
    jars = [*libraries.glob("iceberg-spark-runtime-*"), *libraries.glob("iceberg-aws-bundle-*")]
    catalog = {
        "type": "rest",
        "uri": f"{endpoint}/iceberg",
        "warehouse": BUCKET,
        "credential": f"{ACCESS_KEY_ID}:{SECRET_ACCESS_KEY}",
        "oauth2-server-uri": f"{endpoint}/iceberg/v1/oauth/tokens",
        "io-impl": "org.apache.iceberg.aws.s3.S3FileIO",
        "s3.endpoint": endpoint,
        "s3.path-style-access": "true",
        "client.region": REGION,
        "cache-enabled": "false",
    }
    settings = {f"spark.sql.catalog.lake.{name}": value for name, value in catalog.items()} | {
        "spark.sql.catalog.lake": "org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.master": "local[*]",
        "spark.driver.host": HOST,
        "spark.driver.memory": "4g",
        "spark.driver.extraClassPath": ":".join(map(str, jars)),
        "spark.local.dir": str(folder),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
    }
    with mock.patch.dict(os.environ, server.environment() | {"SPARK_LOCAL_IP": HOST}):
        session = SparkSession.builder.config(map=settings).getOrCreate()
    gateway = session.sparkContext._gateway
    try:
        yield lambda statement: session.sql(statement).collect()
    finally:
        session.stop()
        gateway.shutdown()
        gateway.proc.communicate()  # The JVM ends with its standard input.
        SparkContext._gateway = SparkContext._jvm = None  # Or the next session would call the dead one.
