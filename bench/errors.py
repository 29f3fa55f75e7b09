"""The one way in which a measurement fails."""


class BenchError(Exception):
    """A server misbehaved or gave a wrong result, so its figures mean nothing."""


def check_equal(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise BenchError(f"{what}: expected {expected!r:.300}, found {found!r:.300}")
