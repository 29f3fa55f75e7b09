"""A proxy on loopback that can lose or change what passes between a command and the server."""

import contextlib
import http.client
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Proxy(ThreadingHTTPServer):
    """`meddle(request, forward)` returns (status, headers, body), or None to hang up. It may edit request.headers."""

    def __init__(self, server, meddle=lambda request, forward: forward()):
        super().__init__(("127.0.0.1", 0), Relay)
        self.target_port, self.meddle = server.port, meddle
        self.requests, self.connections = [], 0
        self.variables = {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.server_port}"}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Relay(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def setup(self):
        super().setup()
        self.server.connections += 1

    def handle(self):
        with contextlib.suppress(ConnectionError):  # Tests kill clients and servers.
            super().handle()

    def forward(self):
        upstream = http.client.HTTPConnection("127.0.0.1", self.server.target_port)
        upstream.request(self.command, self.path, self.body, dict(self.headers))
        reply = upstream.getresponse()
        answer = reply.status, dict(reply.getheaders()), reply.read()
        upstream.close()
        return answer

    def relay(self):
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.requests.append((self.command, self.path))
        answer = self.server.meddle(self, self.forward)
        if answer is None:
            self.close_connection = True
            return
        status, headers, body = answer
        self.send_response_only(status)
        for name, value in headers.items():
            if name.lower() != "content-length" or self.command == "HEAD":
                self.send_header(name, value)
        if self.command != "HEAD":
            self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay
