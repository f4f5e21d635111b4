"""Daing extends Waitress's channel, which is not public, so this fails if that changes."""

import socket
from threading import Thread

from waitress.adjustments import Adjustments
from waitress.wasyncore import close_all

from ground.web.server import Server

PIECE = bytes(range(256)) * 4096


def test_a_download_larger_than_the_buffers_arrives_whole(monkeypatch):
    pieces = 3 * Adjustments.outbuf_high_watermark // len(PIECE)

    def download(environ, start_response):
        start_response("200 OK", [])
        return [PIECE] * pieces

    monkeypatch.setattr("ground.web.server.get_wsgi_application", lambda: download)
    server = Server("127.0.0.1", [0], 1, may_upload=lambda *_: False)
    loop = Thread(target=server.run, daemon=True)
    loop.start()
    received = bytearray()
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as client:
        client.sendall(b"GET / HTTP/1.0\r\n\r\n")
        # Small reads fill the buffers, so the thread and the loop must take turns to send.
        while part := client.recv(1024):
            received += part
    server._waitress.trigger.pull_trigger(lambda: close_all(server._channels))
    loop.join(60)
    server._waitress.task_dispatcher.shutdown()
    assert received.partition(b"\r\n\r\n")[2] == PIECE * pieces
