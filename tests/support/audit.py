"""Reads a server's audit log."""

import json


class AuditLog:
    """Follows the log from where it ended when this was made."""

    def __init__(self, server):
        self.file = server.data / "audit.log"
        self.offset = self.file.stat().st_size

    def take(self, **members):
        """The lines since the last call, or only those of them that have these members."""
        with self.file.open("rb") as file:
            file.seek(self.offset)
            text = file.read()
        text = text[: text.rfind(b"\n") + 1]
        self.offset += len(text)
        lines = [json.loads(line) for line in text.splitlines()]
        return [line for line in lines if members.items() <= line.items()]
