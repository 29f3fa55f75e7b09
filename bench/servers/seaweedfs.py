"""SeaweedFS as one process: master, volume server, filer and S3 gateway. By default it does not sync writes."""

import shutil
import subprocess
from pathlib import Path

from bench.client.signing import ACCESS_KEY_ID, HOST, SECRET_ACCESS_KEY
from bench.errors import BenchError
from bench.servers.server import Server, free_ports

_PORT_FLAGS = (
    "master.port",
    "master.port.grpc",
    "volume.port",
    "volume.port.grpc",
    "filer.port",
    "filer.port.grpc",
    "s3.port",
    "s3.port.grpc",
    "s3.port.iceberg",
)


def _program() -> str:
    if path := shutil.which("weed"):
        return path
    raise BenchError("weed is not on the PATH; ./dev bench puts it there")


def version() -> str:
    """Picks the release out of a line such as `version 30GB 4.18 linux amd64`."""
    return subprocess.run([_program(), "version"], capture_output=True, text=True, check=True).stdout.split()[2]


class SeaweedFs(Server):
    name = "SeaweedFS"

    def __init__(self) -> None:
        self._program = _program()
        self._ports = dict(zip(_PORT_FLAGS, free_ports(len(_PORT_FLAGS)), strict=True))
        self.port = self._ports["s3.port"]
        self.iceberg_port = self._ports["s3.port.iceberg"]

    def command(self) -> list[str]:
        """The key of its administrator comes from the AWS variables of the environment."""
        return [
            self._program,
            "-logtostderr",
            "server",
            "-dir=data",
            f"-ip={HOST}",
            f"-ip.bind={HOST}",
            "-master.telemetry=false",
            "-volume.max=64",  # Each bucket takes several volumes, and the default of 8 can run out.
            "-s3",
            *(f"-{flag}={port}" for flag, port in self._ports.items()),
        ]

    def firn_settings(self, prefix: str) -> dict[str, str]:
        """The variables with which Firn keeps its objects under that prefix of the bucket `store`."""
        return {
            "FIRN_STORAGE": f"s3://store/{prefix}",
            "FIRN_STORAGE_ENDPOINT": f"http://{HOST}:{self.port}",
            "FIRN_STORAGE_ACCESS_KEY_ID": ACCESS_KEY_ID,
            "FIRN_STORAGE_SECRET_ACCESS_KEY": SECRET_ACCESS_KEY,
        }

    def iceberg_root(self, bucket: str, bucket_arn: str) -> str:
        """Its /v1/config gives no prefix, but it takes a bucket's name as one."""
        return f"/v1/{bucket}"

    def stray_files(self) -> list[Path]:
        """Its Unix sockets, which are named after its ports. No flag moves those for gRPC."""
        return [path for port in self._ports.values() for path in Path("/tmp").glob(f"seaweedfs-*-{port}.sock")]
