"""Runs Moontable from a checkout on a machine that has only Python.

    python3 run.py serve     the site, or any other `moontable` command
    python3 run.py test      the tests; extra arguments go to pytest
    python3 run.py setup     only the development environment

The first run installs the pinned packages into .venv, and so does the first run after they change.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
SITE_PACKAGES = sysconfig.get_path("purelib", "venv", vars={"base": "."})


def run_python_module(*arguments: str | Path) -> None:
    # Redirect to stderr, because `--json` promises exactly one object on stdout.
    subprocess.run([PYTHON, "-m", *arguments], check=True, stdout=sys.stderr, cwd=ROOT)


def install_requirements(pins: Path) -> None:
    installed_pins = VENV / pins.name
    if installed_pins.exists() and installed_pins.read_bytes() == pins.read_bytes():
        return
    print(f"Installing {pins.name} into {VENV}", file=sys.stderr)
    # A virtual environment left by an older Python cannot be upgraded in place.
    is_outdated = VENV.exists() and not (VENV / SITE_PACKAGES).exists()
    venv.create(VENV, clear=is_outdated, with_pip=True, symlinks=os.name != "nt")
    run_python_module("pip", "install", "--quiet", "--disable-pip-version-check", "uv==0.14.1")
    options = ["--quiet", "--system-certs", "--compile-bytecode"]
    run_python_module("uv", "pip", "install", *options, "--python", PYTHON, "-r", pins, "-e", ".")
    shutil.copyfile(pins, installed_pins)


def exec_module(*arguments: str) -> None:
    """Replace this process with `python -m ARGUMENTS` where the OS allows, so that signals reach the command."""
    command = [str(PYTHON), "-m", *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 15):  # noqa: UP036
        sys.exit(f"Moontable requires Python 3.15 or later; {sys.executable} is {sys.version.split()[0]}.")
    if arguments[:1] not in (["test"], ["setup"]):
        install_requirements(ROOT / "requirements.txt")
        exec_module("moontable", *arguments)
    install_requirements(ROOT / "requirements-dev.txt")
    if not shutil.which("chromium"):
        run_python_module("playwright", "install", "chromium")
    if arguments[0] == "test":
        os.chdir(ROOT)
        # The tests start about a hundred processes, each of which would otherwise recompile the project.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        # `worksteal` keeps the collected order, in which the tests of the shared server are consecutive.
        exec_module("pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", *arguments[1:])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except subprocess.CalledProcessError as error:
        sys.exit(f"Setup failed at: {' '.join(map(str, error.cmd[2:]))}")
