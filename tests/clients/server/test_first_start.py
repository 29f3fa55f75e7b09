import json
import re
import stat
import subprocess
import sys

from support.s3_process import run_firn
from support.server import KEY_ID, Server

LIST_BUCKETS = "import boto3; print(boto3.client('s3').list_buckets()['Buckets'])"


def stored_key(server):
    key = json.loads((server.data / "root-key.json").read_text())
    return key["access-key-id"], key["secret-access-key"]


def test_the_command_in_the_banner_sets_up_a_shell_for_clients(tmp_path):
    folder = tmp_path / "it's a $folder"
    folder.mkdir()
    with Server(folder, variables={}) as server:
        assert server.banner.startswith(f"Firn is serving {server.url}\n")
        assert "aws s3tables create-table-bucket" in server.banner
        script = re.search(r"eval .*", server.banner)[0] + ' && "$0" -c "$1"'
        done = subprocess.run(["sh", "-c", script, sys.executable, LIST_BUCKETS], capture_output=True, text=True)
    assert done.stdout == "[]\n", done.stderr


def test_env_quotes_what_it_prints(tmp_path):
    variables = {"FIRN_ROOT_ACCESS_KEY_ID": "mine", "FIRN_ROOT_SECRET_ACCESS_KEY": 'it\'s $HOME "and" `pwd`'}
    with Server(tmp_path, variables=variables) as server:
        script = run_firn("env", "--data", server.data, variables=variables).stdout
    shown = subprocess.check_output(["sh", "-c", script + 'printf %s "$AWS_SECRET_ACCESS_KEY"'], text=True)
    assert shown == variables["FIRN_ROOT_SECRET_ACCESS_KEY"]


def test_the_generated_root_key_is_private_and_lasts(tmp_path):
    with Server(tmp_path, variables={}, umask=0) as server:
        keys = stored_key(server)
        server.stop()
        server.start()
        assert server.client("s3", keys=keys).list_buckets()["Buckets"] == []
        for name in ["root-key.json", "firn.db"]:
            assert stat.S_IMODE((server.data / name).stat().st_mode) == 0o600
        assert keys[1] not in server.banner + server.log_file.read_text()


def test_a_root_key_that_was_given_is_not_stored_and_env_says_so(server):
    done = run_firn("env", "--data", server.data)
    assert (done.returncode, done.stdout) == (1, "")
    assert KEY_ID in done.stderr
    assert not (server.data / "root-key.json").exists()


def test_env_without_a_server_says_how_to_start_one(tmp_path):
    done = run_firn("env", "--data", tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert "firn serve" in done.stderr
