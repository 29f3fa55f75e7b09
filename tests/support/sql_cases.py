"""SQL as data: the statements in tests/sql/cases, and the answers that Trino gave to them.

A case is a line, and an indented line continues it. One that is no query is a select list. One that starts with
"refused:" is answered by Trino, and refused by Firn as NOT_SUPPORTED.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "sql"


@dataclass
class Case:
    sql: str
    refused: bool


def topics():
    return sorted(file.stem for file in FOLDER.glob("cases/*.sql"))


def case_of(line):
    sql = line.removeprefix("refused:").strip()
    is_query = re.match(r"\(*\s*(SELECT|WITH|VALUES|TABLE)\b", sql, re.IGNORECASE)
    return Case(sql if is_query else f"SELECT {sql}", line.startswith("refused:"))


def cases_of(topic):
    text = re.sub(r"\n[ \t]+", " ", (FOLDER / f"cases/{topic}.sql").read_text())
    return [case_of(line) for line in text.split("\n") if line.strip() and not line.startswith("--")]


def answers_file(topic):
    return FOLDER / f"answers/{topic}.jsonl"


def answers_of(topic):
    """By statement: an error's name, or types and rows in Athena's text form."""
    lines = answers_file(topic).read_text().split("\n") if answers_file(topic).exists() else []
    return {answer["sql"]: answer for answer in map(json.loads, filter(None, lines))}
