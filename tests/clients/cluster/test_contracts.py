"""The unit tests' contracts, on PostgreSQL and on an S3 store."""

import os
import subprocess

import pytest

from bench.client.signing import ACCESS_KEY_ID, SECRET_ACCESS_KEY
from support.server import BINARY

CATALOG = "DatabaseContract*:Jobs*:Auth*:PassRole*:Actions*:*Commit*:FileReferences*:Purging*:Removal*:DefaultCatalog*"


@pytest.mark.parametrize("tests", ["*StoreContract*/Remote", CATALOG])
def test_the_contracts_hold(backends, tmp_path, tests):
    variables = {
        "FIRN_TEST_DATABASE": backends.variables_for(tmp_path)["FIRN_DATABASE"],
        "FIRN_TEST_STORAGE_ENDPOINT": backends.store.url,
        "FIRN_TEST_STORAGE_KEY": ACCESS_KEY_ID,
        "FIRN_TEST_STORAGE_SECRET": SECRET_ACCESS_KEY,
    }
    command = [BINARY.with_name("firn_tests"), "--gtest_brief=1", f"--gtest_filter={tests}"]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-5000:]
    assert " 0 tests" not in done.stdout
