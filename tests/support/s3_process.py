"""The `firn` program seen from outside."""

import os
import subprocess

from support.server import BINARY, Server


def run_firn(*arguments, variables=None):
    """Runs a command that is expected to end by itself."""
    command = [BINARY, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | (variables or {}), capture_output=True, text=True, timeout=60)


def refusal_to_serve(data, *flags, variables=None):
    """The one line with which `firn serve` declines to start."""
    if Server.backends:
        variables = Server.backends.variables_for(data) | (variables or {})
    done = run_firn("serve", "--data", data, "--listen", "127.0.0.1:0", *flags, variables=variables)
    assert (done.returncode, done.stdout) == (1, "")
    (line,) = done.stderr.splitlines()
    return line


def descriptors_of(server):
    return len(os.listdir(f"/proc/{server.process.pid}/fd"))
