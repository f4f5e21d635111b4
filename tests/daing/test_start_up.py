"""Commands load only what they use."""

import subprocess
import sys

from tests.support.site import Site

SLOW = {"scipy", "sklearn", "matplotlib", "celery", "redis", "httpx"}


def loaded_by(code):
    script = f"import sys\nfrom daing.cli import *\n{code}\nprint(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    return set(result.stdout.decode().splitlines()[-1].split())


def test_the_list_of_commands_loads_none_of_them():
    loaded = loaded_by("main(['--help'], standalone_mode=False)")
    assert "click" in loaded
    assert not loaded & {"django", "numpy"}


def test_asking_for_help_makes_no_database(tmp_path):
    with Site(tmp_path) as site:
        assert "--budget" in site.run("campaign", "create", "--help").stdout
        assert not list(tmp_path.rglob("*.sqlite3"))
        site.run("user", "add", "researcher")
        assert list(tmp_path.rglob("*.sqlite3"))


def test_scoring_a_file_needs_no_django(tmp_path):
    (tmp_path / "text").write_text("A line of text.")
    text = str(tmp_path / "text")
    arguments = ["score", "--reference", text, "--translation", text, "--to", "en"]
    loaded = loaded_by(f"main({arguments}, standalone_mode=False)")
    assert "sacrebleu" in loaded
    assert not loaded & {"django", *SLOW}


def test_no_command_or_page_loads_a_slow_library_before_it_needs_it():
    loaded = loaded_by("[main.get_command(None, name) for name in COMMANDS]\nimport daing.urls")
    assert "evaluation.report.commands" in loaded
    assert not loaded & {"sacrebleu", *SLOW}
