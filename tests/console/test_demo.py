import contextlib
import re
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from support.checks import eventually
from support.server import REPOSITORY


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_the_demo_shows_tables_a_stream_and_a_replica_and_leaves_nothing(visit, ending):
    as_background_job = ["sh", "-c", 'trap "" INT; exec "$@"', "sh"]
    command = [*as_background_job, sys.executable, REPOSITORY / "examples/demo.py", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            printed = "".join(demo.stdout.readline() for _ in range(6))
            console = visit(SimpleNamespace(url=re.search(r"serving (\S+)", printed)[1]))
            console.page.goto(re.search(r"Console: (\S+)", printed)[1])
            console.follow("lake")
            expect(console.rows("Tables")).to_contain_text(["clicks", "orders", "products"])
            console.open_table(SimpleNamespace(name="standby"), "clicks", "snapshots", "ap-northeast-3")
            eventually(lambda: console.press("Refresh") or console.rows("Snapshots").count())
            console.follow("Preview")
            expect(console.rows("Results").first).to_be_visible()
            console.page.close()
        finally:
            demo.send_signal(ending)
            with contextlib.suppress(subprocess.TimeoutExpired):
                demo.wait(60)
            demo.kill()
    assert (demo.returncode, Path(re.search(r"--data (\S+)\)", printed)[1]).exists()) == (0, False)
