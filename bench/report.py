"""Prints the outcome of a run, as an aligned table or as JSON."""

import json
import math
from dataclasses import asdict, dataclass, field

from bench.figures import Figure, RatioAtLeast, Reading, Unit, ValueAtLeast, ValueAtMost

HEADINGS = ("Row", "Figure", "Firn", "Baseline", "Of", "Ratio", "Target", "Result")
NUMERIC_HEADINGS = ("Firn", "Baseline", "Ratio", "Target")
ABSENT = "-"
TARGETS = {  # The name in JSON, and the text.
    RatioAtLeast: ("ratio_at_least", ">= {bound:.3g}x"),
    ValueAtMost: ("value_at_most", "<= {bound:g} {unit}"),
    ValueAtLeast: ("value_at_least", ">= {bound:g} {unit}"),
}


@dataclass
class Report:
    machine: str
    peer_versions: dict[str, str]
    quick: bool
    figures: dict[str, list[Figure]] = field(default_factory=dict)  # By row.
    failures: dict[str, str] = field(default_factory=dict)  # By row.

    def as_json(self) -> str:
        figures = [_record(row, figure) for row, figure in self._flattened()]
        return json.dumps(asdict(self) | {"figures": figures}, indent=2)

    def as_text(self) -> str:
        lines = _align([HEADINGS, *(_cells(row, figure) for row, figure in self._flattened())])
        lines += ["", "A ratio above 1 is in Firn's favour."]
        lines += dict.fromkeys(note for row, figure in self._flattened() for note in _notes(row, figure))
        lines += [f"{row}: FAILED: {reason.splitlines()[0]}" for row, reason in self.failures.items()]
        if self.quick:
            lines.append("Sizes were cut by --quick; the targets are meant for the full ones.")
        lines.append(f"Machine: {self.machine}")
        lines += [f"Peer: {name} {version}" for name, version in self.peer_versions.items()]
        return "\n".join(lines)

    def _flattened(self) -> list[tuple[str, Figure]]:
        return [(row, figure) for row, figures in self.figures.items() for figure in figures]


def _record(row: str, figure: Figure) -> dict[str, object]:
    target = {TARGETS[type(figure.target)][0]: figure.target.bound}
    derived = {"unit": figure.unit.symbol, "target": target, "ratio": figure.ratio, "met": figure.met}
    return {"row": row} | asdict(figure) | derived


def _cells(row: str, figure: Figure) -> tuple[str, ...]:
    return (
        row,
        figure.label,
        _quantity(figure.firn, figure.unit),
        _quantity(figure.baseline, figure.unit),
        figure.baseline_name,
        ABSENT if figure.ratio is None else f"{_three_digits(figure.ratio)}x",
        TARGETS[type(figure.target)][1].format(bound=figure.target.bound, unit=figure.unit.symbol),
        {True: "met", False: "missed", None: ABSENT}[figure.met],
    )


def _notes(row: str, figure: Figure) -> list[str]:
    sides = (("Firn", figure.firn), (figure.baseline_name, figure.baseline))
    return [f"{row}, {name}: {reading.note}." for name, reading in sides if reading and reading.note]


def _quantity(reading: Reading | None, unit: Unit) -> str:
    return ABSENT if reading is None else f"{_three_digits(reading.value)} {unit.symbol}"


def _three_digits(value: float) -> str:
    """At least three significant digits, and never an exponent."""
    decimals = max(0, 2 - math.floor(math.log10(value))) if value > 0 else 0
    return f"{value:,.{decimals}f}"


def _align(table: list[tuple[str, ...]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    pads = [str.rjust if heading in NUMERIC_HEADINGS else str.ljust for heading in HEADINGS]
    return [
        "  ".join(pad(cell, width) for pad, cell, width in zip(pads, cells, widths, strict=True)).rstrip()
        for cells in table
    ]
