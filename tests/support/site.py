"""A real installation in a scratch folder: its own database, Redis, web processes and workers."""

import itertools
import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import uuid
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psycopg2

from benchmarks.support import REPOSITORY

# The system hands out ports from 32768 up, and might give one away before its server has started.
_PORTS = itertools.cycle(range(20_000, 32_768))
_claims = []


def free_port():
    """Holding the UDP port of the same number keeps the tests in other processes off it."""
    while True:
        port, claim = next(_PORTS), socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind(("127.0.0.1", port))
            with socket.socket() as listener:
                listener.bind(("127.0.0.1", port))
        except OSError:
            claim.close()
        else:
            _claims.append(claim)
            if len(_claims) > 100:
                _claims.pop(0).close()
            return port


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {condition}")
        time.sleep(0.05)
    return result


def accepts_connections(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


class Site:
    """On Postgres and Redis if `postgres` is a server's URL, and otherwise on SQLite."""

    def __init__(self, folder, postgres=None):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.postgres = postgres
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / "log.txt"
        self.processes = []
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("DATABASE_URL", "REDIS_URL", "DAING_", "DJANGO_"))
        }
        self.env["DAING_NO_BROWSER"] = "1"
        self.env["DAING_DATA_DIR"] = str(self.folder / "data")
        if installed := os.environ.get("DAING_TEST_COMMAND"):
            self.command = [installed]
            self.env.pop("PYTHONPATH", None)
        else:
            self.command = [sys.executable, "-m", "daing"]
            self.env["PYTHONPATH"] = str(REPOSITORY)
        if postgres:
            self.database = f"daing_site_{uuid.uuid4().hex}"
            self._on_server(f"CREATE DATABASE {self.database}")
            self.env["DATABASE_URL"] = urlsplit(postgres)._replace(path=self.database).geturl()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            process.wait()
        if self.postgres:
            self._on_server(f"DROP DATABASE {self.database} WITH (FORCE)")

    def _on_server(self, statement):
        with closing(psycopg2.connect(self.postgres)) as connection:
            connection.autocommit = True
            connection.cursor().execute(statement)

    def query(self, statement):
        """Read or change what is stored, without going through Daing."""
        if self.postgres:
            connection = psycopg2.connect(self.env["DATABASE_URL"])
        else:
            connection = sqlite3.connect(Path(self.env["DAING_DATA_DIR"], "daing.sqlite3"), 90)
        with closing(connection), connection:
            cursor = connection.cursor()
            cursor.execute(statement)
            return cursor.description and cursor.fetchall()

    def jobs_are_over(self):
        return not self.query("SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running')")

    def run(self, *arguments, check=True, input=""):
        """Run a `daing` command to its end."""
        result = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.env,
            cwd=self.folder,
            input=input,
            capture_output=True,
            encoding="utf-8",
            timeout=1200,
        )
        assert "Traceback" not in result.stderr, result.stderr
        assert not check or result.returncode == 0, result.stderr
        return result

    def manage(self, *arguments):
        command = [sys.executable, REPOSITORY / "manage.py", *arguments]
        return subprocess.check_output(command, env=self.env, text=True)

    def spawn(self, *command):
        with self.log.open("a") as log:
            process = subprocess.Popen(
                [str(part) for part in command],
                env=self.env,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        self.processes.append(process)
        return process

    def start_redis(self):
        """Start a Redis of the site's own: empty, and on the same port each time."""
        self.env.setdefault("REDIS_URL", f"redis://127.0.0.1:{free_port()}/0")
        port = urlsplit(self.env["REDIS_URL"]).port
        self.redis = self.spawn("redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "")
        wait_for(lambda: accepts_connections(port))
        return self.redis

    def start_worker(self, *arguments):
        self.worker = self.spawn(*self.command, "worker", *arguments)
        return self.worker

    def start_web(self, *arguments, port=None):
        port = port or self.port
        self.web = process = self.spawn(*self.command, "serve", "--port", port, *arguments)

        def answers():
            assert process.poll() is None, self.log.read_text("utf-8")
            return accepts_connections(port)

        wait_for(answers)
        httpx.get(f"http://127.0.0.1:{port}/healthz", timeout=120).raise_for_status()
        return process

    def interrupt_web(self):
        """Press Ctrl-C. On Windows, only Ctrl-Break can be aimed at one process."""
        self.web.send_signal(getattr(signal, "CTRL_BREAK_EVENT", signal.SIGINT))

    def start(self, *arguments):
        """Start what this kind of site needs."""
        if self.postgres:
            self.start_redis()
            self.start_worker()
        self.start_web(*arguments)
        return self

    def printed_link(self, label):
        return re.findall(rf"^{label}: (http\S+)$", self.log.read_text("utf-8"), re.MULTILINE)[-1]

    def api(self, user="researcher"):
        """A client for the HTTP API. The first user is the owner, who sees commands' projects."""
        self.run("user", "add", user, check=False)
        token = self.run("user", "token", user).stdout.strip()
        headers = {"Authorization": f"Bearer {token}"}
        return httpx.Client(base_url=f"{self.url}/api/v1/", headers=headers, timeout=300)

    def browser(self, user="researcher"):
        """A client for pages, signed in with a new password."""
        link = urlsplit(self.run("user", "reset", user).stdout.strip()).path
        browser = httpx.Client(base_url=self.url, follow_redirects=True, timeout=300)
        browser.get(link)
        form = dict.fromkeys(["password", "password_again"], "only for this scratch site")
        browser.post(link, data={**form, "csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        return browser
