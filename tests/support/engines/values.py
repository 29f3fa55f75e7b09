"""One spelling for each value, whether it comes from an engine's driver or from Firn's JSON."""

import json
import struct
from datetime import UTC, date, datetime, time
from decimal import Decimal


def instant(value):
    moment = datetime.fromisoformat(value) if isinstance(value, str) else value
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def octets(value):
    return bytes.fromhex(value) if isinstance(value, str) else bytes(value)


PRIMITIVES = {
    "float": lambda value: repr(struct.unpack("f", struct.pack("f", float(value)))[0]),  # As text, NaN equals NaN.
    "double": lambda value: repr(float(value)),
    "decimal": Decimal,
    "date": lambda value: date.fromisoformat(str(value)),
    "time": lambda value: time.fromisoformat(str(value)),
    "timestamp": instant,
    "timestamptz": instant,
    "uuid": str,
    "binary": octets,
    "fixed": octets,
}


def canonical(kind, value):
    """`kind` is the value's Iceberg type, as JSON."""
    match kind:
        case _ if value is None:
            return None
        case {"type": "struct", "fields": fields}:
            names = [field["name"] for field in fields]
            members = value if isinstance(value, dict) else dict(zip(names, value, strict=True))
            assert list(members) == names
            return {field["name"]: canonical(field["type"], members[field["name"]]) for field in fields}
        case {"type": "list", "element": element}:
            return [canonical(element, item) for item in value]
        case {"type": "map"}:
            return {canonical(kind["key"], key): canonical(kind["value"], item) for key, item in value.items()}
        case _:
            convert = PRIMITIVES.get(kind.partition("(")[0].partition("[")[0])
            return convert(value) if convert else value


def parse_lines(text):
    return [json.loads(line, parse_float=Decimal) for line in text.splitlines()]
