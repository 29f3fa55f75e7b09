"""What a case is: a limit of docs/limits.md, and a way to reach it."""

from collections.abc import Callable
from dataclasses import dataclass

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30
UNITS = {"KiB": KIB, "MiB": MIB, "GiB": GIB}


class RefusalError(Exception):
    """For clients that raise nothing of their own. The text is the server's."""


@dataclass(frozen=True)
class Limit:
    row: str  # How its row begins.
    most: int
    act: Callable  # Takes a World, and a size or a serial number.
    adds_up: bool  # Each act adds one thing, and those count.
    slack: int = 0  # How far the act's size can be from what the server counts.

    def spellings(self):
        units = [f"{self.most // size} {unit}" for unit, size in UNITS.items() if self.most % size == 0]
        return [f"{self.most:,}", str(self.most), *units]

    def reach(self, world):
        for number in range(1, self.most + 1) if self.adds_up else [self.most - self.slack]:
            self.act(world, number)

    def exceed(self, world):
        self.act(world, self.most + self.slack + 1)


def size(row, most, act):
    return Limit(row, most, act, adds_up=False)


def about(row, most, act):
    return Limit(row, most, act, adds_up=False, slack=most // 20)


def count(row, most, act):
    return Limit(row, most, act, adds_up=True)


def sent(reply):
    """Raises a refusal of `requests` or of support.wire."""
    status = reply.status_code if hasattr(reply, "status_code") else reply.status
    assert status < 500, reply
    if status >= 400:
        raise RefusalError(reply.text if hasattr(reply, "text") else reply.body.decode())


def names(number):
    return [f"n{one}" for one in range(number)]
