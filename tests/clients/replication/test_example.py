import os

from support.server import BINARY, REPOSITORY


def test_the_walk_through_works_as_typed(own_server):
    path = f"PATH={BINARY.parent}{os.pathsep}{os.environ['PATH']}"
    printed = own_server.run("env", path, REPOSITORY / "examples/replication.sh", timeout=600).stdout
    assert printed.endswith("completed\n1\tgreen tea\n")
