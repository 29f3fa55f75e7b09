"""The catalog requests that rows are made of, the same for every server."""

from typing import Any
from urllib.parse import quote, urlencode

from pyiceberg.catalog.rest import RestCatalog

from bench.client.connection import call
from bench.client.signing import ACCESS_KEY_ID, HOST, ROOT_KEY, SECRET_ACCESS_KEY, Request, catalog_request
from bench.servers.server import Server

type Json = dict[str, Any]

BUCKET = "bench"
NAMESPACE = "shop"
SCHEMA = {
    "type": "struct",
    "schema-id": 0,
    "fields": [
        {"id": 1, "name": "id", "type": "long", "required": True},
        {"id": 2, "name": "product", "type": "string", "required": False},
        {"id": 3, "name": "quantity", "type": "int", "required": False},
        {"id": 4, "name": "price", "type": "double", "required": False},
        {"id": 5, "name": "sold_at", "type": "timestamptz", "required": False},
    ],
}


class Catalog:
    """Creates a table bucket with one namespace. Methods named `..._request` prepare a request and send nothing."""

    def __init__(self, server: Server) -> None:
        self.iceberg_port = server.iceberg_port
        self.s3tables_port = server.port
        self.commit_key = ROOT_KEY
        self.bucket_arn = call(server.port, catalog_request(server.port, "PUT", "/buckets", {"name": BUCKET}))["arn"]
        namespaces = f"{server.iceberg_root(BUCKET, self.bucket_arn)}/namespaces"
        call(self.iceberg_port, catalog_request(self.iceberg_port, "POST", namespaces, {"namespace": [NAMESPACE]}))
        self._tables = f"{namespaces}/{NAMESPACE}/tables"

    def create_request(self, table: str) -> Request:
        return catalog_request(self.iceberg_port, "POST", self._tables, {"name": table, "schema": SCHEMA})

    def load_request(self, table: str) -> Request:
        return catalog_request(self.iceberg_port, "GET", f"{self._tables}/{table}")

    def commit_request(self, table: str, requirements: list[Json], updates: list[Json]) -> Request:
        change = {"requirements": requirements, "updates": updates}
        return catalog_request(self.iceberg_port, "POST", f"{self._tables}/{table}", change, self.commit_key)

    def list_request(self, page_size: int, continuation_token: str | None = None) -> Request:
        """ListTables of the S3 Tables API."""
        query = {"namespace": NAMESPACE, "maxTables": str(page_size)}
        if continuation_token:
            query["continuationToken"] = continuation_token
        target = f"/tables/{quote(self.bucket_arn, safe='')}?{urlencode(query, quote_via=quote)}"
        return catalog_request(self.s3tables_port, "GET", target)

    def compaction_request(self, table: str, strategy: str) -> Request:
        """PutTableMaintenanceConfiguration of the S3 Tables API."""
        target = f"/tables/{quote(self.bucket_arn, safe='')}/{NAMESPACE}/{table}/maintenance/icebergCompaction"
        settings = {"icebergCompaction": {"targetFileSizeMB": 512, "strategy": strategy}}
        return catalog_request(
            self.s3tables_port, "PUT", target, {"value": {"status": "enabled", "settings": settings}}
        )

    def create(self, table: str) -> Json:
        """Returns the new table's metadata."""
        metadata: Json = call(self.iceberg_port, self.create_request(table))["metadata"]
        return metadata

    def load(self, table: str) -> Json:
        metadata: Json = call(self.iceberg_port, self.load_request(table))["metadata"]
        return metadata


def pyiceberg_catalog(server: Server) -> RestCatalog:
    endpoint = f"http://{HOST}:{server.port}"
    keys = {"s3.access-key-id": ACCESS_KEY_ID, "s3.secret-access-key": SECRET_ACCESS_KEY}
    return RestCatalog(
        "bench",
        uri=f"{endpoint}/iceberg",
        warehouse=BUCKET,
        credential=f"{ACCESS_KEY_ID}:{SECRET_ACCESS_KEY}",
        **keys | {"s3.endpoint": endpoint, "oauth2-server-uri": f"{endpoint}/iceberg/v1/oauth/tokens"},
    )
