"""A TCP relay on loopback that can cut a connection at a chosen moment."""

import contextlib
import select
import socket
import socketserver
import threading


class Cutter(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), Relay)
        self.target_port, self.port, self.armed, self.cuts = port, self.server_address[1], None, 0

    def cut(self, trigger, delivered):
        """The next message that holds `trigger` gets no reply, and reaches the server only if `delivered`."""
        self.armed = trigger, delivered

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Relay(socketserver.BaseRequestHandler):
    def handle(self):
        cutter, client = self.server, self.request
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", cutter.target_port)) as server:
            for end in client, server:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while message := (source := select.select([client, server], [], [])[0][0]).recv(1 << 20):
                if source is client and cutter.armed and cutter.armed[0] in message:
                    delivered, cutter.armed = cutter.armed[1], None
                    cutter.cuts += 1
                    if delivered:
                        server.sendall(message)
                        server.recv(1)
                    return
                (server if source is client else client).sendall(message)
