"""A stand-in for cloudflared and Tailscale, which serves HTTPS on loopback and passes it on.

It takes each program's arguments and prints what that program prints. Like cloudflared, it has a
new address at each start. Like Tailscale, it keeps its address if it is called `tailscale`.
"""

import http.client
import os
import ssl
import sys
import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

CLOUDFLARED_SAYS = """\
2026-01-01T00:00:00Z INF Read the terms (https://terms.example/website-terms/) at https://a.example/b
2026-01-01T00:00:00Z INF +------------------------------------------------+
2026-01-01T00:00:00Z INF |  Your quick Tunnel has been created!           |
2026-01-01T00:00:00Z INF |  {address}                       |
2026-01-01T00:00:00Z INF +------------------------------------------------+"""
TAILSCALE_SAYS = "Available on the internet:\n\n{address}/\n|-- proxy {target}\n"


class _Relay(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        forwarded = [*self.headers.get_all("X-Forwarded-For", []), "192.0.2.1"]
        headers = dict(self.headers) | {"X-Forwarded-For": ", ".join(forwarded)}
        with closing(http.client.HTTPConnection("127.0.0.1", self.server.target_port)) as daing:
            daing.request(self.command, self.path, body, headers)
            reply = daing.getresponse()
            content = reply.read()
        self.send_response_only(reply.status)
        for name, value in reply.getheaders():
            if name.lower() not in ("content-length", "transfer-encoding", "connection"):
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)
        # cloudflared logs the address of a request that fails, with the secret in it.
        print(self.path, flush=True)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = relay


def _end_with_daing():
    """A test may kill Daing outright. The next line that is printed then fails."""
    with suppress(OSError):
        while True:
            print(flush=True)
            time.sleep(0.2)
    os._exit(0)


def _serve(folder, name, *arguments):
    if (folder / "failure").exists():
        sys.exit((folder / "failure").read_text())
    *options, target = arguments
    if name == "tailscale":
        assert options == ["funnel"]
    else:
        assert options[:2] + options[3:] == ["tunnel", "--config", "--url"]
        assert Path(options[2]).is_file()
    port, *others = (folder / "ports").read_text().split()
    if name != "tailscale":
        (folder / "ports").write_text(" ".join([*others, port]))
    server = ThreadingHTTPServer(("127.0.0.1", int(port)), _Relay)
    server.target_port = int(target.removeprefix("http://127.0.0.1:"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "certificate.pem")
    server.socket = context.wrap_socket(
        server.socket, server_side=True, do_handshake_on_connect=False
    )
    (folder / "target").write_text(str(server.target_port))
    (folder / "pid").write_text(str(os.getpid()))
    says = TAILSCALE_SAYS if name == "tailscale" else CLOUDFLARED_SAYS
    address = f"https://127.0.0.1:{server.server_port}"
    stream = sys.stdout if name == "tailscale" else sys.stderr
    print(says.format(address=address, target=target), file=stream, flush=True)
    threading.Thread(target=_end_with_daing, daemon=True).start()
    server.serve_forever()


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), *sys.argv[2:])
