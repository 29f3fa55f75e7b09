import subprocess
import sys

from support.s3_process import refusal_to_serve


def test_a_second_server_is_told_who_has_the_folder(server, s3):
    line = refusal_to_serve(server.data)
    assert "already in use" in line
    assert f"process {server.process.pid}, at {server.url}" in line
    assert "Buckets" in s3.list_buckets()


def test_a_folder_from_a_newer_version_is_refused_untouched(own_server):
    own_server.stop()
    database = own_server.data / "firn.db"
    # In a process of its own, because sqlite3 may need a newer C++ library than the one PyArrow has loaded.
    statement = "INSERT INTO schema_migrations (version) VALUES (9999)"
    subprocess.run([sys.executable, "-m", "sqlite3", database, statement], check=True)
    before = database.read_bytes()
    assert "newer Firn" in refusal_to_serve(own_server.data)
    assert database.read_bytes() == before


def test_a_damaged_database_is_refused_untouched(tmp_path):
    damage = b"not a database" * 1000
    (tmp_path / "firn.db").write_bytes(damage)
    assert str(tmp_path) in refusal_to_serve(tmp_path)
    assert (tmp_path / "firn.db").read_bytes() == damage


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "data").touch()
    assert "data" in refusal_to_serve(tmp_path / "data")
