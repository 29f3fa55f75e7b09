import os
import re
import subprocess

from support.server import BINARY, REPOSITORY, Server


def test_the_first_screen_works_as_typed(tmp_path):
    serve, session, *_ = re.findall(r"```sh\n(.*?)```", (REPOSITORY / "README.md").read_text(), re.DOTALL)
    assert serve == "./dev serve\n"
    # The tests already run under ./dev, so here it has only to pass commands on.
    dev = tmp_path / "dev"
    dev.write_text(f'#!/bin/sh\nshift\nPATH="{BINARY.parent}:$PATH" exec "$@"\n')
    dev.chmod(0o700)
    with Server(tmp_path, variables={}) as server:
        environment = os.environ | {"FIRN_DATA": str(server.data)}
        done = subprocess.run(["bash", "-ec", session], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.endswith("[{'id': 1, 'item': 'tea'}, {'id': 2, 'item': 'rice'}]\n")
