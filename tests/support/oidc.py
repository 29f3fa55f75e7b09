"""A small OpenID Connect provider on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from joserfc import jwt
from joserfc.jwk import ECKey, RSAKey

AUDIENCE = "firn"


def new_key(algorithm, name):
    if algorithm == "RS256":
        return RSAKey.generate_key(2048, {"kid": name})
    return ECKey.generate_key("P-256", {"kid": name})


class Issuer:
    """Signs tokens. `keys` are those that it publishes."""

    def __init__(self, url):
        self.url, self.name = url, url.partition("://")[2]
        self.keys = [new_key("ES256", "first")]

    def key_set(self):
        return {"keys": [key.as_dict(private=False) for key in self.keys]}

    def token(self, key=None, header=None, **claims):
        """A claim that is None is left out."""
        key = key or self.keys[0]
        usual = {"iss": self.url, "aud": AUDIENCE, "sub": "alice", "exp": int(time.time()) + 600}
        claims = {name: value for name, value in (usual | claims).items() if value is not None}
        algorithm = "RS256" if key.key_type == "RSA" else "ES256"
        return jwt.encode({"alg": algorithm, "kid": key.kid} | (header or {}), claims, key)


def flags_trusting(issuer, folder):
    """For a server that gets the issuer's keys as a file."""
    (folder / "keys.json").write_text(json.dumps(issuer.key_set()))
    return "--oidc-providers", f"issuer={issuer.url} audience={AUDIENCE} keys={folder}/keys.json"


class Provider:
    """Serves issuers under /NAME. `requests` lists the paths asked for, and `documents` overrides the answers."""

    def __init__(self):
        self.issuers, self.documents, self.requests = {}, {}, []
        provider = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                provider.requests.append(self.path)
                document = provider.document(self.path)
                body = json.dumps(document).encode()
                self.send_response(200 if document else 404)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def __getitem__(self, name):
        if name not in self.issuers:
            self.issuers[name] = Issuer(f"{self.url}/{name}")
        return self.issuers[name]

    def document(self, path):
        if path in self.documents:
            return self.documents[path]
        _, name, rest = path.split("/", 2)
        if issuer := self.issuers.get(name):
            configuration = {"issuer": issuer.url, "jwks_uri": f"{issuer.url}/keys"}
            return {".well-known/openid-configuration": configuration, "keys": issuer.key_set()}.get(rest)
        return None
