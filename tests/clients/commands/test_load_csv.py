"""CSV files as people save them."""

import gzip
from datetime import date

import pytest

PLAIN = 'id,name,price,day\n1,"Zoë, ""Z""",1234.5,2024-01-31\n2,,-0.25,2024-02-01\n'
GERMAN = 'id;name;price;day\n1;"Zoë, ""Z""";1.234,5;31.01.2024\n2;;-0,25;01.02.2024\n'
ROWS = [
    {"id": 1, "name": 'Zoë, "Z"', "price": 1234.5, "day": date(2024, 1, 31)},
    {"id": 2, "name": None, "price": -0.25, "day": date(2024, 2, 1)},
]
SAVED_AS = {
    "plain": PLAIN,
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "UTF-16": PLAIN.encode("utf-16"),
    "UTF-16 without a mark": PLAIN.encode("utf-16-be"),
    "Windows-1252": PLAIN.encode("cp1252"),
    "gzip in two members": gzip.compress(PLAIN[:30].encode()) + gzip.compress(PLAIN[30:].encode()),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "no last line end": PLAIN.rstrip(),
    "German": GERMAN,
    "tabs": GERMAN.replace(";", "\t"),
    "sep line": "sep=^\r\n" + GERMAN.replace(";", "^"),
    "spaces after delimiters": GERMAN.replace(";", "; "),
    "title": "Sales report,,,\n,,,\n" + PLAIN,
    "comments": "# Exported: 2024-03-01\n# By: Smith, J\n" + PLAIN,
    "blank rows": "\n" + PLAIN.replace("\n", "\n\n  \n,,,\n"),
    "empty columns around": "".join(f",{line},,\n" for line in PLAIN.splitlines()),
    "all quoted": '"ID","Name ","Price","Day"\n"1","Zoë, ""Z""","1,234.5","1/31/2024"\n"2","","(0.25)","2/1/2024"\n',
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_form_gives_the_same_rows(loader, form):
    loader.run(SAVED_AS[form], "--create")
    assert loader.rows() == ROWS
    loader.run(SAVED_AS[form])
    assert loader.rows() == ROWS + ROWS


@pytest.mark.parametrize("filler_rows", [0, 100_000])
def test_shift_jis_is_recognised_wherever_it_starts(loader, filler_rows):
    text = "id,name\n" + "1,plain\n" * filler_rows + "2,表計算ソフト①\\\n"
    report = loader.report(text.encode("cp932"), "--create")
    assert loader.column("name")[-1] == "表計算ソフト①\\"
    assert report["notes"] == ["data.csv: read as Shift_JIS (see --encoding)"]


@pytest.mark.parametrize(
    ("content", "complaint", "flags", "values"),
    [
        ("v\n01/02/2024\n", 'line 2, column "v": "01/02/2024"', ["--date-order", "dmy"], [date(2024, 2, 1)]),
        ("v\n01/02/2024\n", "the day or the month", ["--date-order", "mdy"], [date(2024, 1, 2)]),
        ("id;v\n1;1.234\n", 'line 2, column "v": "1.234"', ["--decimal", "comma"], [1234]),
        ("id;v\n1;1.234\n", "decimals or thousands", ["--decimal", "point"], [1.234]),
        ("id\tv\n1\t1,234\n", "decimals or thousands", ["--decimal", "comma"], [1.234]),
        ("v\nПривет мир\n".encode("cp1251"), "not UTF-8", ["--encoding", "windows-1251"], ["Привет мир"]),
        ("v\n北京市\n".encode("gbk"), "not UTF-8", ["--encoding", "gbk"], ["北京市"]),
        ("v\n男\n".encode("cp932"), "not UTF-8", ["--encoding", "shift_jis"], ["男"]),
        ("id,v\n1,2\nTotal,2\n", "line 3", ["--totals", "skip"], [2]),
        ("id,v\n1,2\nTotal,2\n", "row of totals", ["--totals", "keep"], [2, 2]),
        ("Year,2024.5\nid,v\n1,2\n", "line 1", ["--header", "2"], [2]),
        ('id\tv\n1\t"Weird" Al\n', "line 2, column 2", ["--no-quotes"], ['"Weird" Al']),
    ],
)
def test_an_ambiguous_file_names_the_flag_that_settles_it(loader, content, complaint, flags, values):
    message = loader.refusal(content, "--create")
    assert complaint in message
    assert flags[0] in message
    loader.run(content, "--create", *flags)
    assert loader.column("v") == values


def test_other_columns_settle_an_ambiguous_one(loader):
    loader.run("a;b;c;d\n1.234;2,5;01/02/2024;01/13/2024\n", "--create")
    assert loader.rows() == [{"a": 1234, "b": 2.5, "c": date(2024, 1, 2), "d": date(2024, 1, 13)}]


def test_a_file_without_a_header_goes_by_position(loader):
    assert "--header none" in loader.refusal("1,a\n2,b\n", "--create")
    loader.run("id,name\n0,z\n", "--create")
    loader.run("1,a\n2,b\n", "--header", "none")
    assert sorted(loader.column("name")) == ["a", "b", "z"]


def test_text_is_kept_exactly(loader):
    loader.run('id,v\n1, a \n2,""\n3,\n4,"x\r\ny"\n5,5" disk\n6,NULL\n', "--create")
    assert loader.column("v") == [" a ", "", None, "x\r\ny", '5" disk', "NULL"]


def test_rows_with_line_breaks_survive_the_cuts_between_blocks(loader):
    values = [f'{n}"\r\n,{"é" * (n % 40)}\n' for n in range(80_000)] + ["long\n" * 500_000]
    text = "size,v\r\n" + "".join('5" disk,"{}"\r\n'.format(value.replace('"', '""')) for value in values)
    loader.run(text.encode("utf-16"), "--create")
    assert loader.column("v") == values
    line = text.count("\n") + 1
    assert f"line {line}: the row has 3 of 2 columns" in loader.refusal(text + "a,b,c\r\n")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "the file is empty"),
        ("\n\n", "there are no rows"),
        ("a,b\n1,2\n3\n", "line 3: the row has 1 of 2 columns"),
        ("a,b\n1,2\n3,4,5\n", "line 3: the row has 3 of 2 columns"),
        ('a,b\n1,"x\n2,y\n', "line 2, column 2: the quote is never closed"),
        ('a,b\n1,"x\n2,"y"\n', "line 2, column 2: text follows the closing quote"),
        ("a\né\né\n".encode() + b"\xe9\n", "line 4: the text is not valid UTF-8"),
        ("a\nb\n".encode("utf-16") + b"\x00\xd8", "line 3: the text is not valid UTF-16LE"),
        (gzip.compress(PLAIN.encode())[:-12], "Truncated"),
        (b"PK\x03\x04....", "save it as CSV"),
        (",".join(["a"] * 10_001), "over 10000 columns"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_broken_file_is_reported_and_creates_nothing(loader, content, complaint):
    message = loader.refusal(content, "--create")
    assert "data.csv: " in message
    assert complaint in message
