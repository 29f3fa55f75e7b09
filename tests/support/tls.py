"""Certificates for servers on loopback."""

import subprocess


def self_signed(folder):
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=firn"
    outputs = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), *outputs], check=True, capture_output=True)
    return str(certificate), str(key)
