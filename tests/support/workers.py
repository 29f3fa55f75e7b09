"""The processes in which a server runs DuckDB."""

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
