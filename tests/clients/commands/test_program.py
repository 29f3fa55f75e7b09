"""What `firn` says of itself."""

import re
import subprocess

import pytest

from support.s3_process import run_firn
from support.server import BINARY, REPOSITORY


def test_the_version_is_the_projects():
    version = re.search(r"project\(firn VERSION (\S+)", (REPOSITORY / "CMakeLists.txt").read_text())[1]
    done = run_firn("--version")
    assert (done.returncode, done.stdout) == (0, f"firn {version}\n")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("re", "restore recover"), ("serve --console-", "--console-link --console-seconds"), ("load or", "")],
)
def test_bash_completes_commands_and_flags_and_leaves_files_to_itself(typed, offered):
    script = f"""source <("$0" completion bash); COMP_WORDS=(firn {typed}) COMP_CWORD={len(typed.split())}
    _firn; echo "${{COMPREPLY[*]}}" """
    assert subprocess.run(["bash", "-c", script, BINARY], capture_output=True, text=True).stdout == f"{offered}\n"


def test_another_shell_is_refused():
    assert "bash, zsh or fish" in run_firn("completion", "csh").stderr
