"""A server whose power, disk, clock and network can be made to fail. tests/faults/shim.cc is the other side."""

import ctypes
import http.client
import mmap
import os
import random
import shutil
import time

from support.ingest import server_reading
from support.proxy import Proxy
from support.server import REPOSITORY

SHIM = REPOSITORY / "build/libfirn_faults.so"


class Control(ctypes.Structure):
    _fields_ = [
        (name, ctypes.c_int64)
        for name in ("clock_offset_seconds", "is_full", "fails_one_in", "skips_syncs", "holds_folder_syncs")
    ]


class Machine:
    """Its `server` is reached through a proxy."""

    def __init__(self, folder, dynamodb_url, seed):
        self.random, self.loses_one_in = random.Random(seed), 0
        self.durable, control_file = folder / "durable", folder / "control"
        control_file.write_bytes(bytes(ctypes.sizeof(Control)))
        with control_file.open("r+b") as file:
            self.control = Control.from_buffer(mmap.mmap(file.fileno(), 0))
        # A command that gets these shares the server's clock.
        self.client_variables = {"LD_PRELOAD": str(SHIM), "FAULT_CONTROL": str(control_file)}
        self.server = server_reading(dynamodb_url, folder, "--automatic-maintenance", "true")
        self.server.data.mkdir()
        self.server.variables |= self.client_variables | {
            "FAULT_DATA": str(self.server.data),
            "FAULT_DURABLE": str(self.durable),
        }

    def __enter__(self):
        self.proxy = Proxy(self.server.start(), self.carry).__enter__()
        self.server.url = self.proxy.variables["AWS_ENDPOINT_URL"]
        return self

    def __exit__(self, *_):
        self.server.kill()
        self.proxy.__exit__()

    def carry(self, _, forward):
        try:
            answer = forward()
        except (OSError, http.client.HTTPException):
            return None
        return None if self.loses_one_in and self.random.randrange(self.loses_one_in) == 0 else answer

    def start(self):
        url = self.server.url
        self.server.start().url = url

    def restart(self):
        self.server.kill()
        self.start()

    def cut_power(self):
        """Only what was synced is there afterwards: a file's content, and each folder on the way to it."""
        self.server.kill()
        # Its query workers may still be leaving.
        while self.server.data.exists():
            shutil.rmtree(self.server.data, ignore_errors=True)
            time.sleep(0.001)
        self.rebuild(os.readlink(self.durable / "root"), self.server.data)
        shutil.rmtree(self.durable)
        self.start()

    def rebuild(self, identity, path):
        copy = self.durable / identity
        if identity.startswith("f"):
            shutil.copy2(copy, path) if copy.exists() else path.touch(0o600)
            return
        path.mkdir(0o700)
        # A rename during the listing can show a name twice.
        lines = copy.read_text().splitlines() if copy.exists() else []
        for name, child in {line.partition(" ")[2]: line.partition(" ")[0] for line in lines}.items():
            self.rebuild(child, path / name)
