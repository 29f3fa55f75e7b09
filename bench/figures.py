"""A measured figure, what it is compared with, and whether it meets its target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Unit:
    symbol: str
    higher_is_better: bool


PER_SECOND = Unit("/s", higher_is_better=True)
MB_PER_SECOND = Unit("MB/s", higher_is_better=True)
REQUESTS = Unit("requests", higher_is_better=False)
SECONDS = Unit("s", higher_is_better=False)
MILLISECONDS = Unit("ms", higher_is_better=False)
MEGABYTES = Unit("MB", higher_is_better=False)
MEBIBYTES = Unit("MiB", higher_is_better=False)


@dataclass(frozen=True)
class RatioAtLeast:
    bound: float


@dataclass(frozen=True)
class ValueAtMost:
    bound: float


@dataclass(frozen=True)
class ValueAtLeast:
    bound: float


@dataclass(frozen=True)
class Reading:
    """One side of a comparison. The note is whatever a reader needs to judge the value."""

    value: float
    note: str = ""


@dataclass(frozen=True)
class Figure:
    """Firn beside a baseline: a peer, or Firn itself in easier conditions. A side that was not run is None."""

    label: str
    unit: Unit
    firn: Reading | None
    baseline: Reading | None
    baseline_name: str
    target: RatioAtLeast | ValueAtMost | ValueAtLeast

    @property
    def ratio(self) -> float | None:
        """Above 1 when Firn is the better of the two, whatever the unit."""
        if self.firn is None or self.baseline is None:
            return None
        quotient = self.firn.value / self.baseline.value
        return quotient if self.unit.higher_is_better else 1 / quotient

    @property
    def met(self) -> bool | None:
        if isinstance(self.target, ValueAtMost):
            return None if self.firn is None else self.firn.value <= self.target.bound
        if isinstance(self.target, ValueAtLeast):
            return None if self.firn is None else self.firn.value >= self.target.bound
        return None if self.ratio is None else self.ratio >= self.target.bound
