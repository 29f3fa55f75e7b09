import contextlib
import os
import time
from unittest import mock

from pyspark.sql import SparkSession

from support.engines.java import JVM_FLAGS, jars
from support.engines.recipes import recipe


class Spark:
    name = "spark"

    def __init__(self, session):
        self.session = session

    def sql(self, statement):
        return [row.asDict(recursive=True) for row in self.session.sql(statement).collect()]

    def create(self, table, columns, version=2, partitioning=(), properties=None):
        settings = {"format-version": version}
        if version > 1:
            settings |= {f"write.{kind}.mode": "merge-on-read" for kind in ["delete", "update", "merge"]}
        pairs = ", ".join(f"'{name}' = '{value}'" for name, value in (settings | (properties or {})).items())
        layout = f"PARTITIONED BY ({', '.join(partitioning)})" if partitioning else ""
        self.sql(f"CREATE TABLE {table} ({columns}) USING iceberg {layout} TBLPROPERTIES ({pairs})")


@contextlib.contextmanager
def start(server, bucket_arn, folder):
    settings = dict(line.split("=", 1) for line in recipe("Spark", server, bucket_arn).splitlines()) | {
        "spark.master": "local[1]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "1g",
        "spark.driver.extraClassPath": ":".join(jars("iceberg-spark-runtime-*", "iceberg-aws-bundle-*")),
        "spark.driver.extraJavaOptions": " ".join(JVM_FLAGS),
        "spark.local.dir": str(folder),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.sql.shuffle.partitions": "1",
        # Both only cost time on a few rows.
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.codegen.wholeStage": "false",
    }
    with mock.patch.dict(os.environ, server.client_variables() | {"SPARK_LOCAL_IP": "127.0.0.1"}):
        session = SparkSession.builder.config(map=settings).getOrCreate()
    gateway = session.sparkContext._gateway
    try:
        with mock.patch.dict(os.environ, TZ="UTC"):  # PySpark hands over timestamps in the local zone.
            time.tzset()
            yield Spark(session)
    finally:
        time.tzset()
        session.stop()
        gateway.shutdown()
        gateway.proc.communicate()  # The JVM ends with its standard input.
