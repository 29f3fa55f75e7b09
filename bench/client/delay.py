"""A relay on loopback that adds a round trip's time to every connection through it."""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bench.client.signing import HOST


async def _pipe(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, seconds: float) -> None:
    loop = asyncio.get_running_loop()
    with suppress(ConnectionError):
        while data := await reader.read(1 << 20):
            loop.call_later(seconds, writer.write, data)
    loop.call_later(seconds, writer.close)


@contextmanager
def delayed(port: int, round_trip_seconds: float) -> Iterator[int]:
    """Yields the port that leads to the given one."""

    async def relay(client_reader: asyncio.StreamReader, client_writer: asyncio.StreamWriter) -> None:
        reader, writer = await asyncio.open_connection(HOST, port)
        one_way = round_trip_seconds / 2
        with suppress(asyncio.CancelledError):
            await asyncio.gather(_pipe(client_reader, writer, one_way), _pipe(reader, client_writer, one_way))

    with asyncio.Runner() as runner:
        server, stop = runner.run(asyncio.start_server(relay, HOST, 0)), asyncio.Event()
        thread = threading.Thread(target=runner.run, args=[stop.wait()])
        thread.start()
        try:
            yield server.sockets[0].getsockname()[1]
        finally:
            runner.get_loop().call_soon_threadsafe(stop.set)
            thread.join()
            server.close()
