"""Firn with its default settings, but for the flags given."""

from pathlib import Path
from urllib.parse import quote

from bench.client.connection import call
from bench.client.signing import ACCESS_KEY_ID, HOST, SECRET_ACCESS_KEY, catalog_request
from bench.errors import BenchError
from bench.servers.server import Server, free_ports


class Firn(Server):
    name = "Firn"

    def __init__(self, binary: Path, *flags: str, **settings: str) -> None:
        if not binary.is_file():
            raise BenchError(f"{binary} does not exist; ./dev build makes it")
        self._binary = binary.resolve()
        self._flags, self._settings = flags, settings
        self.port = self.iceberg_port = free_ports(1)[0]

    def command(self) -> list[str]:
        return [str(self._binary), "serve", "--data", "data", "--listen", f"{HOST}:{self.port}", *self._flags]

    def environment(self) -> dict[str, str]:
        variables = super().environment() | self._settings
        for use in ("ROOT", "PEER"):
            variables |= {
                f"FIRN_{use}_ACCESS_KEY_ID": ACCESS_KEY_ID,
                f"FIRN_{use}_SECRET_ACCESS_KEY": SECRET_ACCESS_KEY,
            }
        return variables

    def iceberg_root(self, bucket: str, bucket_arn: str) -> str:
        target = f"/iceberg/v1/config?warehouse={quote(bucket_arn, safe='')}"
        config = call(self.port, catalog_request(self.port, "GET", target))
        return f"/iceberg/v1/{config['defaults']['prefix']}"
