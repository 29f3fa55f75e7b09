"""Users' text never reaches DuckDB. If it did, it would find nothing: here the test takes the server's place."""

import ctypes
import socket
import struct
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.server import BINARY

QUERY, END, ERROR = 1, 4, 5  # See src/sql/engine/channel.h.
HEAD = struct.Struct("=QQ")
LANDLOCK_CREATE_RULESET = 444


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("confinement") / "worker"
    (folder / "input").mkdir(parents=True)
    (folder / "spill").mkdir()
    pq.write_table(pa.table({"a": [1]}), folder / "input/table")
    (folder.parent / "private").write_text("a\n1\n")
    return folder


@pytest.fixture(scope="module")
def error_of(folder):
    """Gives DuckDB's error for a statement, or None."""
    ours, theirs = socket.socketpair()
    command = [BINARY, "sql-worker", folder, str(256 << 20), str(1 << 30)]
    with theirs, subprocess.Popen(command, stdin=theirs), ours, ours.makefile("rb") as replies:

        def run(statement):
            ours.sendall(HEAD.pack(QUERY, len(statement.encode())) + statement.encode())
            while True:
                kind, length = HEAD.unpack(replies.read(HEAD.size))
                content = replies.read(length)
                if kind in (END, ERROR):
                    return content.decode() or None

        yield run


@pytest.mark.parametrize(
    "statement",
    [
        "FROM read_csv('../private')",
        "FROM read_csv('input/../../private')",
        "FROM read_text('{outside}/private')",
        "FROM glob('{outside}/*')",
        "COPY (SELECT 1) TO '{outside}/new'",
        "ATTACH '{outside}/new'",
        "LOAD '{outside}/private'",
    ],
)
def test_only_the_inputs_can_be_read(error_of, folder, statement):
    assert error_of("FROM read_parquet('input/table')") is None
    assert error_of(statement.format(outside=folder.parent)).startswith("Permission Error")
    assert sorted(path.name for path in folder.parent.iterdir()) == ["private", "worker"]


@pytest.mark.parametrize("setting", ["enable_external_access = true", "memory_limit = '9GB'", "threads = 9"])
def test_the_settings_are_locked(error_of, setting):
    assert "configuration has been locked" in error_of(f"SET {setting}")


def test_the_kernel_keeps_an_input_from_being_written(error_of, folder):
    """An input is a link to the table's own file, and DuckDB's settings cannot allow reading alone."""
    if ctypes.CDLL(None).syscall(LANDLOCK_CREATE_RULESET, None, 0, 1) < 1:
        pytest.skip("this kernel has no Landlock")
    assert "Permission denied" in error_of("COPY (SELECT 2) TO 'input/table' (USE_TMP_FILE false)")
    assert pq.read_table(folder / "input/table").to_pydict() == {"a": [1]}
