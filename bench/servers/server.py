"""What all servers share: a process that starts on an empty folder and leaves nothing behind."""

import os
import socket
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import ClassVar, Self

from bench.client.connection import Connection
from bench.client.signing import ACCESS_KEY_ID, HOST, REGION, SECRET_ACCESS_KEY, anonymous_get
from bench.errors import BenchError

READY_TIMEOUT_SECONDS = 60.0
READY_POLL_SECONDS = 0.002
LOG_LINES_ON_FAILURE = 10


def free_ports(count: int) -> list[int]:
    """Holds all the ports at once, so that they differ."""
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]


class Server(ABC):
    name: ClassVar[str]
    port: int  # S3, the S3 Tables API and /healthz.
    iceberg_port: int
    seconds_to_ready: float

    @abstractmethod
    def command(self) -> list[str]:
        """Runs in the server's own folder, which holds an empty `data`."""

    @abstractmethod
    def iceberg_root(self, bucket: str, bucket_arn: str) -> str:
        """The path below which Iceberg REST serves the bucket's `namespaces`."""

    def environment(self) -> dict[str, str]:
        """Inherits next to nothing, so that the user's own settings and keys never reach the server."""
        inherited = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
        return inherited | {
            "AWS_ACCESS_KEY_ID": ACCESS_KEY_ID,
            "AWS_SECRET_ACCESS_KEY": SECRET_ACCESS_KEY,
            "AWS_REGION": REGION,
            "AWS_ENDPOINT_URL": f"http://{HOST}:{self.port}",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def run_client(self, *command: str | Path) -> str:
        """Returns the output of a program that is pointed at this server."""
        done = subprocess.run(command, env=self.environment(), capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise BenchError(f"{Path(command[0]).name} exited with status {done.returncode}: {done.stderr}")
        return done.stdout

    def stray_files(self) -> list[Path]:
        """What the server made outside its folder."""
        return []

    @contextmanager
    def running(self, scratch: Path) -> Iterator[Self]:
        """Yields once the server is ready. A failure inside the block gains the end of the server's log."""
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            log = Path(folder, "server.log")
            Path(folder, "data").mkdir()
            os.sync()  # Or this server's syncs would pay for what the previous one left unwritten.
            started = time.perf_counter()
            with log.open("wb") as output:
                self._process = subprocess.Popen(
                    self.command(),
                    cwd=folder,
                    env=self.environment() | {"HOME": folder},
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                )
            try:
                self._await_ready()
                self.seconds_to_ready = time.perf_counter() - started
                yield self
            except (BenchError, OSError) as error:
                last_lines = log.read_text(errors="replace").splitlines()[-LOG_LINES_ON_FAILURE:]
                raise BenchError("\n  ".join([f"{error}\nThe log of {self.name} ends:", *last_lines])) from error
            finally:
                self._process.kill()  # The data is about to be erased, so there is nothing to drain for.
                self._process.wait()
                for path in self.stray_files():
                    path.unlink(missing_ok=True)

    def resident_mib(self) -> float:
        resident_pages = int(Path(f"/proc/{self._process.pid}/statm").read_text().split()[1])
        return resident_pages * os.sysconf("SC_PAGE_SIZE") / (1 << 20)

    def peak_resident_mib(self) -> float:
        """The most since this was last called."""
        peak_kib = int(Path(f"/proc/{self._process.pid}/status").read_text().partition("VmHWM:")[2].split()[0])
        Path(f"/proc/{self._process.pid}/clear_refs").write_text("5")
        return peak_kib / 1024

    def cpu_seconds(self) -> float:
        """With those of its child processes."""
        ticks = 0
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):  # The process has ended.
                fields = stat.read_text().rpartition(")")[2].split()
                if str(self._process.pid) in (stat.parent.name, fields[1]):
                    ticks += sum(map(int, fields[11:15]))
        return ticks / os.sysconf("SC_CLK_TCK")

    def _await_ready(self) -> None:
        deadline = time.monotonic() + READY_TIMEOUT_SECONDS
        while not self._is_ready():
            if (status := self._process.poll()) is not None:
                raise BenchError(f"the server exited with status {status} before it was ready")
            if time.monotonic() > deadline:
                raise BenchError(f"the server was not ready within {READY_TIMEOUT_SECONDS:g} s")
            time.sleep(READY_POLL_SECONDS)

    def _is_ready(self) -> bool:
        try:
            with Connection(self.port, buffer_bytes=4096) as connection:
                connection.exchange(anonymous_get(self.port, "/healthz"))
            if self.iceberg_port != self.port:
                socket.create_connection((HOST, self.iceberg_port)).close()
        except (BenchError, OSError):
            return False
        return True
