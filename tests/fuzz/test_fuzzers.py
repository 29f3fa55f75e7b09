"""Each target under libFuzzer, from valid inputs and what earlier runs have found: ./dev test --fuzz"""

import os
import re
import subprocess

import pytest

from support import sql_cases
from support.server import BINARY

CORPUS = BINARY.with_name("corpus")
TARGETS = sorted(program.name.removeprefix("fuzz_") for program in BINARY.parent.glob("fuzz_*"))


def add_valid_inputs(target):
    tests = "FuzzSql.*" if target == "Sql" else f"Fuzz.{target}"
    command = [BINARY.with_name("firn_tests"), f"--gtest_filter={tests}"]
    subprocess.run(command, env=os.environ | {"FUZZ_CORPUS": str(CORPUS)}, check=True)
    for topic in sql_cases.topics() if target == "Sql" else []:
        for number, case in enumerate(sql_cases.cases_of(topic)):
            (CORPUS / target / f"{topic}-{number}").write_text(case.sql)


@pytest.mark.timeout(0)
@pytest.mark.parametrize("target", TARGETS)
def test_no_input_crashes_hangs_or_exhausts_memory(target, request):
    add_valid_inputs(target)
    seconds = request.config.getoption("fuzz_seconds")
    options = f"-max_total_time={seconds}", "-timeout=30", f"-artifact_prefix={CORPUS}/{target}-"
    done = subprocess.run(
        [BINARY.with_name(f"fuzz_{target}"), *options, CORPUS / target], capture_output=True, errors="replace"
    )
    assert done.returncode == 0, done.stderr[-8000:]
    print(re.search(r"#\d+\s+DONE.*", done.stderr)[0])
