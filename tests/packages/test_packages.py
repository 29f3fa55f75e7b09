"""What `./dev package` builds, installed elsewhere. It takes minutes: ./dev test tests/packages -n 0"""

import os
import shutil
import subprocess
import sys

import pytest

from support.server import REPOSITORY

DIST = REPOSITORY / "dist"


def run(*command, **variables):
    done = subprocess.run(command, env=os.environ | variables, cwd=REPOSITORY, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module", autouse=True)
def _built():
    run("./dev", "package")


def works(prefix):
    firn = prefix / "bin/firn"
    assert os.environ.get("FIRN_CACHE", "/.cache/firn") not in run("ldd", firn, prefix / "lib/libduckdb.so")
    suites = "tests/clients/test_readme.py", "tests/clients/commands/test_sql.py", "tests/console/test_first_visit.py"
    run(sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *suites, FIRN=str(firn))


def test_the_archive_runs_the_readmes_example_from_anywhere(tmp_path):
    [archive] = DIST.glob("*.tar.gz")
    shutil.unpack_archive(archive, tmp_path / "unpacked", filter="data")
    [prefix] = (tmp_path / "unpacked").iterdir()
    works(prefix.rename(tmp_path / "moved"))


def test_the_conda_package_does_too_and_completes_in_other_shells(tmp_path):
    solver = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda") or pytest.skip("no conda")
    channels = "--override-channels", "--channel", (DIST / "channel").as_uri(), "--channel", "conda-forge"
    run(solver, "create", "--yes", "--quiet", "--prefix", prefix := tmp_path / "env", *channels, "firn", "fish", "zsh")
    works(prefix)
    # Conda's fish looks for packages' completions in the folder where it was built.
    script = f"source {prefix}/share/fish/vendor_completions.d/firn.fish; complete -C 'firn cat --sprea'"
    assert run(prefix / "bin/fish", "-c", script).startswith("--spreadsheet\t")
    stubs = "compdef() { : }; compadd() { print -r -- $@ }; words=(firn cat -) CURRENT=3 PREFIX=-"
    assert "--spreadsheet" in run(
        prefix / "bin/zsh", "-c", f"{stubs}; source {prefix}/share/zsh/site-functions/_firn; _firn"
    )
