"""Records Trino's answers to the cases that have none yet: ./dev record [TOPIC...]"""

import argparse
import base64
import contextlib
import json
import tempfile
import urllib.request
from pathlib import Path

from support.sql_cases import answers_file, answers_of, cases_of, topics

# Without the capability, times come rounded to milliseconds.
HEADERS = {"X-Trino-User": "tests", "X-Trino-Time-Zone": "UTC", "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME"}
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def pages(port, sql):
    address, body = f"http://127.0.0.1:{port}/v1/statement", sql.encode()
    while address:
        with OPENER.open(urllib.request.Request(address, body, HEADERS)) as reply:
            page = json.load(reply, parse_float=str)  # Keeps Java's text of a double.
        yield page
        address, body = page.get("nextUri"), None


def inner_text(value, signature):
    return "null" if value is None else text_of(value, signature)


def text_of(value, signature):
    """As Athena prints it."""
    inner = [argument["value"] for argument in signature["arguments"]]
    match signature["rawType"]:
        case _ if value is None:
            return None
        case "array":
            parts = [inner_text(element, inner[0]) for element in value]
            return f"[{', '.join(parts)}]"
        case "map":
            parts = [f"{key}={inner_text(item, inner[1])}" for key, item in value.items()]  # Keys come as text.
            return f"{{{', '.join(parts)}}}"
        case "row":
            names = [field.get("fieldName", {}).get("name", f"field{index}") for index, field in enumerate(inner)]
            texts = [inner_text(item, field["typeSignature"]) for item, field in zip(value, inner, strict=True)]
            return f"{{{', '.join(map('='.join, zip(names, texts, strict=True)))}}}"
        case "varbinary":
            return base64.b64decode(value).hex(" ")
        case "boolean":
            return str(value).lower()
        case _:
            return str(value)


def ask(port, sql):
    columns, rows = [], []
    for page in pages(port, sql):
        if "error" in page:
            print(f"{sql}\n    {page['error']['errorName']}: {page['error'].get('message', '')[:150]}")
            return {"sql": sql, "error": page["error"]["errorName"]}
        columns = page.get("columns", columns)
        rows += page.get("data", [])
    texts = [
        [text_of(cell, column["typeSignature"]) for cell, column in zip(row, columns, strict=True)] for row in rows
    ]
    return {"sql": sql, "types": [column["type"] for column in columns], "rows": texts}


def record(port, topic):
    known = answers_of(topic)
    answers = [known.get(case.sql) or ask(port, case.sql) for case in cases_of(topic)]
    answers_file(topic).write_text("".join(json.dumps(answer, ensure_ascii=False) + "\n" for answer in answers))


@contextlib.contextmanager
def new_trino():
    from support.engines import trino

    with tempfile.TemporaryDirectory() as folder, trino.launch(Path(folder)) as port:
        yield port


def main():
    parser = argparse.ArgumentParser(prog="./dev record", description=__doc__)
    parser.add_argument("topics", nargs="*", default=topics())
    parser.add_argument("--port", type=int, help="of a Trino that is already running on this machine")
    options = parser.parse_args()
    with contextlib.nullcontext(options.port) if options.port else new_trino() as port:
        for topic in options.topics:
            record(port, topic)


if __name__ == "__main__":
    main()
