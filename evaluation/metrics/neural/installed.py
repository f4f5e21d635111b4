"""Finds the tools' commands, and installs COMET. Only the operator's environment names one."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from evaluation.metrics.neural.tools import COMET, Tool
from ground.errors import InputError
from ground.folders import data_folder

COMET_REQUIREMENTS = (
    "unbabel-comet==2.2.7",
    # COMET and its torchmetrics import pkg_resources, which later releases lack.
    "setuptools<81",
    # Later releases load checkpoints more strictly than COMET was written for.
    "pytorch-lightning<2.6",
)
NEWEST_PYTHON = (3, 12)
"""COMET needs NumPy 1, which has no wheels for later Pythons."""
SCRIPTS = "Scripts" if sys.platform == "win32" else "bin"


def command_of(tool: Tool) -> list[str]:
    """This is empty if the tool is not set up on this machine."""
    if line := _setting(tool, "COMMAND"):
        try:
            # A backslash is part of a path on Windows.
            return shlex.split(line.replace("\\", "\\\\") if sys.platform == "win32" else line)
        except ValueError as error:
            raise InputError(f"{_variable(tool, 'COMMAND')} cannot be read: {error}.") from None
    if tool is COMET and (_environment() / "ready").exists():
        return [_script("comet-score")]
    return []


def how_to_set_up(tool: Tool) -> str:
    way = "run `daing neural setup`" if tool is COMET else f"set {_variable(tool, 'COMMAND')}"
    return f"{tool.label} is not set up. Whoever runs Daing can {way}."


def default_model(tool: Tool, with_references: bool) -> str:
    if with_references:
        return _setting(tool, "MODEL") or tool.model
    if not tool.model_without_references:
        raise InputError(f"{tool.label} needs references.")
    return _setting(tool, "MODEL_WITHOUT_REFERENCES") or tool.model_without_references


def version_of(tool: Tool, program: str) -> str:
    """COMET's releases can score differently. Its own is read from the folder that holds it."""
    if tool is COMET and (found := shutil.which(program)):
        environment = Path(found).resolve().parents[1]
        for libraries in ("lib/python*", "Lib"):
            for record in environment.glob(f"{libraries}/site-packages/unbabel_comet-*.dist-info"):
                return record.stem.partition("-")[2]
    return ""


def install_comet(python: str | None, pip_arguments: Sequence[str]) -> Path:
    """It counts as set up only once its command has run, so a broken install is never used."""
    environment = _environment()
    if python or sys.version_info[:2] <= NEWEST_PYTHON:
        create = [python or sys.executable, "-m", "venv", "--clear"]
    elif uv := os.environ.get("UV") or shutil.which("uv"):
        create = [uv, "venv", "--seed", "--clear", "--python", "{}.{}".format(*NEWEST_PYTHON)]
    else:
        raise InputError("COMET needs Python 3.12 or older. Name one with --python, or install uv.")
    _step("Making the environment", [*create, str(environment)])
    install = [_script("python"), "-m", "pip", "install", "--no-compile", *COMET_REQUIREMENTS]
    _step("Installing COMET", [*install, *pip_arguments])
    _step("Starting COMET", [_script("comet-score"), "--help"], subprocess.DEVNULL)
    (environment / "ready").touch()
    return environment


def _step(name: str, command: list[str], output: int | None = None) -> None:
    variables = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    if subprocess.run(command, stdout=output, env=variables).returncode:
        raise InputError(f"{name} failed, for the reason above. Run this again to start afresh.")


def _environment() -> Path:
    return data_folder() / "comet"


def _script(name: str) -> str:
    return str(_environment() / SCRIPTS / (f"{name}.exe" if sys.platform == "win32" else name))


def _variable(tool: Tool, name: str) -> str:
    return f"DAING_{tool.key.upper()}_{name}"


def _setting(tool: Tool, name: str) -> str:
    return os.environ.get(_variable(tool, name), "").strip()
