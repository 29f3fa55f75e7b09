"""Firn answers as Trino did: the same values and types, or an error of the same name."""

import math
import re
import struct

import pytest

from support.athena import QueryError
from support.sql_cases import answers_of, cases_of, topics


def is_ordered(sql):
    outermost = re.sub(r"'[^']*'", "", sql)
    while (shorter := re.sub(r"\([^()]*\)", "", outermost)) != outermost:
        outermost = shorter
    return "ORDER BY" in outermost.upper()


def same_cell(got, wanted, type_name):
    if got == wanted or got is None or wanted is None:
        return got == wanted
    if type_name == "real":  # Trino's Java prints some with a needless digit.
        return struct.pack("f", float(got)) == struct.pack("f", float(wanted))
    if type_name == "double":  # Sums and mathematical libraries may differ in the last digit.
        return float(wanted) != 0 and math.isclose(float(got), float(wanted), rel_tol=1e-13)
    if "time" in type_name:  # Athena prints at least milliseconds.
        got, wanted = (re.sub(r"(:\d\d)(?:\.0+\b|(\.\d*?[1-9])0+\b)", r"\1\2", text) for text in (got, wanted))
    if "map(" in type_name:  # Trino's protocol loses the order of entries.
        return sorted(re.split(r", |[][{}]", got)) == sorted(re.split(r", |[][{}]", wanted))
    return got == wanted


def same_rows(got, answer):
    wanted = answer["rows"]
    if not is_ordered(answer["sql"]):
        got, wanted = sorted(got, key=str), sorted(wanted, key=str)
    return [len(row) for row in got] == [len(row) for row in wanted] and all(
        all(map(same_cell, ours, theirs, answer["types"])) for ours, theirs in zip(got, wanted, strict=True)
    )


def described_type(column):
    name, precision = column["Type"], column["Precision"]
    if name == "decimal":
        return f"decimal({precision},{column['Scale']})"
    if name.startswith("time"):
        return re.sub(r"^\w+", rf"\g<0>({precision})", name)
    return {"float": "real"}.get(name, name)


def plain(type_names):
    return ",".join(type_names).replace(", ", ",").replace('"', "").lower()


def types_of(athena, answer, result):
    """ColumnInfo leaves out the details of some types, so `typeof` is asked for those."""
    described = plain(map(described_type, result.columns))
    if described == plain(answer["types"]):
        return described
    names = ", ".join(f"c{index}" for index in range(len(result.columns)))
    row = athena.value(f"SELECT typeof((SELECT ROW({names}) FROM ({answer['sql']}\n) t({names}) WHERE false))")
    return plain([row.removeprefix("row(").removesuffix(")")])


def difference(athena, case, answer):
    """What Firn said, if that is wrong."""
    error = "NOT_SUPPORTED" if case.refused else answer.get("error")
    try:
        result = athena.run(case.sql)
        if error or not same_rows(result.text, answer):
            return result.text
        types = types_of(athena, answer, result)
    except QueryError as failure:
        return None if failure.name == error else str(failure)[:400]
    return None if types == plain(answer["types"]) else f"{types}, not {plain(answer['types'])}"


@pytest.mark.parametrize("topic", topics())
def test_answers_equal_those_of_trino(athena, topic):
    answers, differences = answers_of(topic), []
    for case in cases_of(topic):
        assert case.sql in answers, f"run ./dev record {topic}"
        answer = answers[case.sql]
        if (said := difference(athena, case, answer)) is not None:
            differences.append(f"{case.sql}\n  Trino: {answer.get('error') or answer['rows']}\n  Firn:  {said}")
    if differences:
        pytest.fail("\n".join(differences), pytrace=False)
