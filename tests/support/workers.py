"""The processes in which a server runs DuckDB."""

import os
import signal
from contextlib import contextmanager
from pathlib import Path

from support.checks import eventually


def status_of(process_id):
    """The fields of /proc/ID/stat from the state on, or None if it has ended."""
    try:
        fields = Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    return None if fields[0] == "Z" else fields


def workers(server):
    ids = [int(folder.name) for folder in Path("/proc").glob("[0-9]*")]
    return [each for each in ids if (status := status_of(each)) and int(status[1]) == server.process.pid]


def busy_worker(server):
    """Waits until the server's one worker has used some more processor time."""
    [worker] = eventually(lambda: workers(server))
    ticks = int(status_of(worker)[11])
    eventually(lambda: int(status_of(worker)[11]) > ticks + 10)
    return worker


@contextmanager
def paused_statement(server, athena, sql):
    """Gives the id of a statement that has chosen its files, and reads none until the block ends."""
    athena.run("SELECT 1")
    idle = workers(server)
    for worker in idle:
        os.kill(worker, signal.SIGSTOP)
    try:
        execution_id = athena.start(sql)
        [link, *_] = eventually(lambda: list(server.data.glob("scratch/*/input/*")))
        for worker in idle:
            if Path(f"/proc/{worker}/cwd").resolve() != link.parents[1].resolve():
                os.kill(worker, signal.SIGCONT)
        yield execution_id
    finally:
        for worker in filter(status_of, idle):
            os.kill(worker, signal.SIGCONT)
