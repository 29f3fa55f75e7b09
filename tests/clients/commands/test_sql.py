import fcntl
import json
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios

import pytest

from support.athena import ENDLESS
from support.checks import eventually
from support.server import BINARY

CTRL_C, CTRL_D, UP = "\x03", "\x04", "\x1b[A"


@pytest.fixture
def sql(firn):
    return lambda *arguments, **options: firn.run(
        "sql", "--catalog", firn.bucket, "--database", "shop", *arguments, **options
    )


class Terminal:
    """`firn sql` on a pseudo-terminal of its own."""

    def __init__(self, environment):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 500, 0, 0))
        # setsid makes the terminal the one that sends it Ctrl-C.
        command = ["setsid", "--ctty", BINARY, "sql"]
        self.process = subprocess.Popen(command, env=environment, stdin=slave, stdout=slave, stderr=slave)
        os.close(slave)
        self.unread = b""

    def __enter__(self):
        self.expect("firn> ")
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.master)

    def expect(self, pattern):
        """Returns what was shown, up to the end of the pattern."""
        while not (match := re.search(pattern.encode(), self.unread)):
            assert select.select([self.master], [], [], 60)[0], f"no {pattern} in {self.unread}"
            self.unread += os.read(self.master, 4096)
        shown, self.unread = self.unread[: match.end()], self.unread[match.end() :]
        return shown.decode().replace("\r", "")

    def type(self, keys, then):
        os.write(self.master, keys.encode())
        return self.expect(then)


@pytest.fixture
def terminal(firn, tmp_path):
    return lambda: Terminal(firn.environment({"XDG_STATE_HOME": tmp_path, "TERM": "xterm", "LC_ALL": "C"}))


def running_id(athena, sql):
    def find():
        ids = athena.client.list_query_executions()["QueryExecutionIds"]
        found = ids and athena.client.batch_get_query_execution(QueryExecutionIds=ids)["QueryExecutions"]
        return [one["QueryExecutionId"] for one in found if one["Query"] == sql]

    return eventually(find)[0]


def test_a_table_aligns_wide_characters_and_shows_control_ones(sql):
    rows = "('雪国', 1), ('e\u0301', 200), ('👨‍👩‍👧', NULL), ('🇯🇵', 4), (chr(27) || chr(10), 5)"
    assert sql(f"SELECT * FROM (VALUES {rows}) t(name, n)").stdout.split("\n") == [
        "name   |    n",
        "-------+-----",
        "雪国   |    1",
        "e\u0301      |  200",
        "👨‍👩‍👧     | NULL",
        "🇯🇵     |    4",
        "\\x1b\\n |    5",
        "",
    ]


def test_csv_and_json_are_exact(sql):
    query = "SELECT 9007199254740993 AS i, 1.10 AS d, nan() AS n, 1e7 AS r, true AS b, '=\"a' AS s, '' AS e, NULL AS z"
    assert json.loads(sql("--json", query).stdout) == dict(
        zip("idnrbsez", [9007199254740993, "1.10", "NaN", 1e7, True, '="a', "", None], strict=True)
    )
    assert sql("--format", "csv", query).stdout == 'i,d,n,r,b,s,e,z\n9007199254740993,1.10,NaN,1.0E7,true,"=""a","",\n'
    assert sql("--spreadsheet", "SELECT '=1' AS s, -1 AS n").stdout == "\ufeffs,n\n'=1,-1\n"
    assert "table, csv or jsonl" in sql("--format", "xml", "SELECT 1", status=2).stderr


def test_a_long_result_is_printed_whole(sql):
    done = sql("--format", "csv", "--timing", "SELECT x FROM UNNEST(sequence(1, 2500)) t(x) ORDER BY x")
    assert done.stdout.split() == ["x", *map(str, range(1, 2501))]
    assert re.fullmatch(r"2500 rows in \d+\.\d+ s\n", done.stderr)


def test_a_script_stops_at_its_first_failure(sql):
    script = """CREATE TABLE t (s string); -- One; two
        INSERT INTO t VALUES ('a;b'), /* ; */ ('c');;
        SHOW TABLES;
        SELECT absent FROM t;
        DROP TABLE t"""
    done = sql(input=script.encode(), status=1)
    assert done.stdout == "2 rows changed\nt\n"
    assert done.stderr.startswith("firn: COLUMN_NOT_FOUND: line 1:8")
    assert sql("--json", input=b"SELECT min(s) AS s FROM t; DELETE FROM t -- All").stdout == '{"s":"a;b"}\n{"rows":2}\n'
    assert "not UTF-8" in sql(input=b"INSERT INTO t VALUES '\xe9'", status=1).stderr


def test_an_interrupt_cancels_the_statement_on_the_server(firn, athena):
    query = f"{ENDLESS} /* {firn.bucket} */ LIMIT 1"
    with subprocess.Popen([BINARY, "sql", query], env=firn.environment(), stderr=subprocess.PIPE) as process:
        execution_id = running_id(athena, query)
        process.send_signal(signal.SIGINT)
        assert b"USER_CANCELED" in process.communicate(timeout=60)[1]
    assert (process.returncode, athena.state(execution_id)) == (130, "CANCELLED")


def test_the_shell_takes_statements_of_several_lines_and_remembers_them(firn, terminal, tmp_path):
    with terminal() as shell:
        assert "does not exist" in shell.type(f"USE {firn.bucket}.absent;\n", "firn> ")
        shell.type(f"USE {firn.bucket}.shop;\n", "shop> ")
        assert "SYNTAX_ERROR" in shell.type("SELECT FROM;\n", "shop> ")
        shell.type("SELECT\tupper('雪;a') -- The rest follows;\n", "   -> ")
        assert re.search(r"\nname\n----\n雪;A\n1 row in \d+\.\d+ s\n", shell.type("AS name;\n", "shop> "))
        shell.type(CTRL_D, "\n")
        assert shell.process.wait(60) == 0
    assert (tmp_path / "firn/sql-history").stat().st_mode & 0o077 == 0
    with terminal() as shell:
        shell.type("\\format jsonl\n", "firn> ")
        assert '{"name":"雪;A"}' in shell.type(f"{UP}{UP}\n", "1 row in")


def test_ctrl_c_ends_a_line_or_a_statement_but_not_the_shell(firn, athena, terminal):
    query = f"{ENDLESS} /* {firn.bucket} */ LIMIT 1"
    with terminal() as shell:
        shell.type("SELECT 'unfinished\n", "-> ")
        shell.type("still typing", "typing")
        shell.type(CTRL_C, "firn> ")
        shell.type(f"{query};\n", "LIMIT 1;")
        execution_id = running_id(athena, query)
        assert "USER_CANCELED" in shell.type(CTRL_C, "firn> ")
        assert athena.state(execution_id) == "CANCELLED"
        assert "\n   42\n" in shell.type("SELECT 6 * 7;\n", "firn> ")
        shell.type("exit\n", "\n")
        assert shell.process.wait(60) == 0
