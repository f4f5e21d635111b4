import os
import re
import signal
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.site import free_port, wait_for

PROGRAM = Path(__file__).with_name("tunnel_program.py")


class Tunnel:
    """Puts the stand-in first on a site's PATH under both names, so that no real one can start."""

    arguments = ("--share", "--tunnel", "cloudflared")

    def __init__(self, site):
        self.site = site
        self.folder = site.folder / "tunnel"
        self.folder.mkdir()
        _write_certificate(self.folder / "certificate.pem")
        (self.folder / "ports").write_text(" ".join(str(free_port()) for _ in range(4)))
        here = '"%~dp0."' if os.name == "nt" else f'"{self.folder}"'
        for name in ("cloudflared", "tailscale"):
            words = f'"{sys.executable}" -I "{PROGRAM}" {here} {name}'
            if os.name == "nt":
                (self.folder / f"{name}.bat").write_text(f"@{words} %*\n")
            else:
                (self.folder / name).write_text(f'#!/bin/sh\nexec {words} "$@"\n')
                (self.folder / name).chmod(0o755)
        site.env["PATH"] = f"{self.folder}{os.pathsep}{site.env['PATH']}"

    def _announced(self):
        log = self.site.log.read_text("utf-8")
        return re.findall(r"^Judges reach Daing at: (\S+)$", log, re.MULTILINE)

    def address(self):
        return self._announced()[-1]

    def restart(self):
        """End the stand-in, and return the address that Daing announces after starting it again."""
        before = len(self._announced())
        os.kill(int((self.folder / "pid").read_text()), signal.SIGTERM)
        wait_for(lambda: len(self._announced()) > before)
        return self.address()

    def target_port(self):
        return int((self.folder / "target").read_text())

    def fail_with(self, message):
        (self.folder / "failure").write_text(message)

    def client(self, **options):
        return httpx.Client(base_url=self.address(), verify=False, timeout=60, **options)


def _write_certificate(path):

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=127.0.0.1")
    now, day = datetime.now(UTC), timedelta(days=1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    path.write_bytes(private + certificate.sign(key, hashes.SHA256()).public_bytes(pem))
