import pytest

from support.s3_process import refusal_to_serve, run_firn
from support.server import Server


@pytest.fixture
def config_file(tmp_path):
    def write(text):
        path = tmp_path / "firn.toml"
        path.write_text(text)
        return path

    return write


@pytest.mark.parametrize(
    ("text", "variables", "flags", "region"),
    [
        ("", {}, [], "us-east-1"),
        ('region = "eu-north-1"', {}, [], "eu-north-1"),
        ('region = "eu-north-1"', {"FIRN_REGION": "ap-south-1"}, [], "ap-south-1"),
        ('region = "eu-north-1"', {"FIRN_REGION": "ap-south-1"}, ["--region", "sa-east-1"], "sa-east-1"),
    ],
    ids=["default", "file", "variable", "flag"],
)
def test_a_flag_beats_a_variable_which_beats_the_file(tmp_path, config_file, text, variables, flags, region):
    with Server(tmp_path, "--config", config_file(text), *flags, variables=variables) as server:
        assert f"export AWS_REGION={region}\n" in run_firn("env", "--data", server.data).stdout


def test_the_file_takes_sections_lists_numbers_and_booleans(tmp_path, config_file):
    path = config_file("""
        domains = ["a.test", "b.test"]
        max_connections = 10
        automatic-maintenance = false
        [root]
        access-key-id = "filed"
        secret_access_key = "secret"
    """)
    with Server(tmp_path, variables={"FIRN_CONFIG": str(path)}) as server:
        assert server.client("s3", keys=("filed", "secret")).list_buckets()["Buckets"] == []


@pytest.mark.parametrize(
    ("flags", "variables", "named"),
    [
        (["--listen", "127.0.0.1"], {}, "--listen"),
        (["--listen", "127.0.0.1:65536"], {}, "--listen"),
        (["--max-connections", "0"], {}, "--max-connections"),
        (["--region", "Not a region"], {}, "--region"),
        (["--tls-key", "key.pem"], {}, "tls-certificate"),
        (["--tls-key", "absent.pem", "--tls-certificate", "absent.pem"], {}, "absent.pem"),
        (["--config", "absent.toml"], {}, "absent.toml"),
        ([], {"FIRN_LOG_LEVEL": "loud"}, "FIRN_LOG_LEVEL"),
        ([], {"FIRN_ROOT_ACCESS_KEY_ID": "alone"}, "secret"),
    ],
    ids=str,
)
def test_a_bad_setting_is_named_before_anything_is_created(tmp_path, flags, variables, named):
    assert named in refusal_to_serve(tmp_path / "data", *flags, variables=variables)
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("colour = 1", "colour"),
        ("\nregion = ", "line 2"),
        ("region = true", "line 1"),
        ('cache-mib = "x"', "cache-mib"),
    ],
)
def test_a_mistake_in_the_file_is_located(tmp_path, config_file, text, named):
    line = refusal_to_serve(tmp_path / "data", "--config", config_file(text))
    assert "firn.toml" in line
    assert named in line


@pytest.mark.parametrize("arguments", [[], ["dance"], ["env", "--colour"]], ids=str)
def test_bad_usage_exits_with_status_2(arguments):
    done = run_firn(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert "--help" in done.stderr


def test_an_address_in_use_is_named(server, tmp_path):
    address = f"127.0.0.1:{server.port}"
    assert address in refusal_to_serve(tmp_path, "--listen", address)
