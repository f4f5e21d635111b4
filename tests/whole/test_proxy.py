import os
import subprocess
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
PROXY = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]["proxy"]


@pytest.mark.parametrize("typed", ["https://daing.example.org", "https://daing.example.org/"])
def test_caddy_gets_the_public_address_without_a_path(typed, tmp_path):
    caddy = tmp_path / "caddy"
    caddy.write_text('#!/bin/sh\necho "$DAING_PUBLIC_URL"\n')
    caddy.chmod(0o755)
    command = [word.replace("$$", "$") for word in PROXY["command"]]
    variables = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "DAING_PUBLIC_URL": typed}
    assert subprocess.check_output(command, env=variables) == b"https://daing.example.org\n"


def test_caddy_offers_http3_only_if_its_port_is_published():
    offers_http3 = "protocols h1 h2\n" not in (ROOT / "Caddyfile").read_text()
    assert offers_http3 == ("443:443/udp" in PROXY["ports"])
