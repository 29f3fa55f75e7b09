"""The client that every server is measured with.

Requests are encoded and signed before the clock starts, and replies are decoded after it stops. What remains in
between costs little enough for Python to outrun the servers.
"""
