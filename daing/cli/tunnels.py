"""Runs a tunnel program that the user has installed, and learns its address from what it prints."""

import os
import re
import shutil
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import click
from django.conf import settings

from ground.errors import InputError
from ground.web.logs import SECRET_PATH

PATIENCE_SECONDS = 45
LONGEST_PAUSE_SECONDS = 60
# Both programs print the address alone, on a line or in a box. Their other links have a path.
_ADDRESS = re.compile(r"(?:^|\|)\s*(https://[\w.-]+(?::\d+)?)/?[\s|]*$")


class Program(NamedTuple):
    places: tuple[str, ...]
    arguments: Callable[[str], list[str]]
    """It is given the local address that the tunnel leads to."""
    privacy: str


def _quick_tunnel(target: str) -> list[str]:
    # The rules in a user's own configuration would overrule --url, and might lead anywhere.
    config = settings.DATA_DIR / "cloudflared.yml"
    config.write_text("no-autoupdate: true\n", "utf-8")
    return ["tunnel", "--config", str(config), "--url", target]


# Tailscale comes first, since it keeps its address and cannot read the traffic.
PROGRAMS = {
    "tailscale": Program(
        ("tailscale", "/Applications/Tailscale.app/Contents/MacOS/Tailscale"),
        lambda target: ["funnel", target],
        "Tailscale relays judges’ traffic. It sees their IP addresses and when they connect, but "
        "cannot read texts, answers or links.",
    ),
    "cloudflared": Program(
        ("cloudflared",),
        _quick_tunnel,
        "Cloudflare relays judges’ traffic. It sees their IP addresses, and can read their links, "
        "the texts and their answers. The address changes each time Daing starts.",
    ),
}


class Tunnel:
    def __init__(self, name: str | None) -> None:
        """Without a name, it uses the first program that is installed."""
        names = [name] if name else list(PROGRAMS)
        found = [
            (each, path)
            for each in names
            for path in filter(None, map(shutil.which, PROGRAMS[each].places))
        ]
        if not found:
            raise InputError(
                f"Sharing needs {' or '.join(names)}. Install it, open a new terminal and try "
                "again. The manual’s page “Operating” compares the two programs."
            )
        self.name, self.path = found[0]
        self.program = PROGRAMS[self.name]
        self.process: subprocess.Popen[str] | None = None
        self.is_over = threading.Event()
        self.starting = threading.Lock()

    @contextmanager
    def kept_open(self, port: int, on_address: Callable[[str], None]) -> Iterator[None]:
        """`on_address` hears of each address, and is given "" while there is none."""
        command = [self.path, *self.program.arguments(f"http://127.0.0.1:{port}")]
        try:
            on_address(self._open(command))
            threading.Thread(target=self._reopen, args=(command, on_address), daemon=True).start()
            yield
        finally:
            with self.starting:
                self.is_over.set()
            self._stop()

    def _open(self, command: list[str]) -> str:
        with self.starting:
            if self.is_over.is_set():
                raise InputError("Daing is stopping.")
            self.process = process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                # cloudflared takes options from these too, and they might name another tunnel.
                env={name: os.environ[name] for name in os.environ if name[:7] != "TUNNEL_"},
                encoding="utf-8",
                errors="replace",
            )
        assert process.stdout
        self.output = process.stdout
        deadline = threading.Timer(PATIENCE_SECONDS, process.kill)
        deadline.daemon = True
        deadline.start()
        last_words: deque[str] = deque(maxlen=8)
        try:
            for line in self.output:
                if found := _ADDRESS.search(line):
                    return found[1]
                last_words.append(SECRET_PATH.sub(r"/\1/[secret]", line))
        finally:
            deadline.cancel()
        self._stop()
        other = next(name for name in PROGRAMS if name != self.name)
        raise InputError(
            f"{self.name} gave no address. It said:\n{''.join(last_words).rstrip() or 'nothing'}\n"
            f"Check that this computer is online, or try --tunnel {other}."
        )

    def _reopen(self, command: list[str], on_address: Callable[[str], None]) -> None:
        while True:
            # The output is read and dropped: it can hold judges' links, and a full pipe blocks.
            deque(self.output, maxlen=0)
            self._stop()
            # Ctrl-C reaches the program too, perhaps before it reaches Daing.
            if self.is_over.wait(1):
                return
            on_address("")
            click.echo(f"{self.name} has stopped, and is being started again.", err=True)
            pause = 1
            while True:
                try:
                    on_address(self._open(command))
                    break
                except (InputError, OSError) as error:
                    if pause == 1:
                        click.echo(f"{error}\nDaing keeps trying.", err=True)
                    self._stop()
                pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
                if self.is_over.wait(pause):
                    return

    def _stop(self) -> None:
        if process := self.process:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(3)
            process.kill()
            process.wait()
