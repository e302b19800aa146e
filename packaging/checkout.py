"""Runs the product or its tests from a checkout, after setting up a virtual environment for it.

    python packaging/checkout.py score examples     any aes-offline command
    python packaging/checkout.py test               the tests; further arguments go to pytest
    python packaging/checkout.py lint               ruff, mypy and import-linter

Only the first run, or the first after pyproject.toml changes, needs a package index.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON = (ROOT / ".python-version").read_text(encoding="utf-8").strip()
LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])


def environment(name: str, extras: str) -> Path:
    """The folder of programs in an up-to-date environment."""
    folder = ROOT / name
    programs, stamp = folder / ("Scripts" if os.name == "nt" else "bin"), folder / "installed.toml"
    wanted = f"# Python {PYTHON}\n".encode() + (ROOT / "pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != wanted:
        print(f"Setting up {folder}. This takes a few minutes, once.", file=sys.stderr)
        venv.create(folder, clear=True, with_pip=True)
        install = [str(programs / "python"), "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
        if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
            sys.exit("pip could not install the packages; its message is above.")
        stamp.write_bytes(wanted)
    return programs


def main(arguments: list[str]) -> int:
    if arguments[:1] not in (["test"], ["lint"]):
        return subprocess.call([environment(".venv", "") / "aes-offline", *arguments])
    # Apart from the product's, because spaCy loads torch wherever it finds it, which slows every start.
    programs = environment(".venv-dev", "[dev]")
    commands = [["pytest", *arguments[1:]]] if arguments[0] == "test" else LINTERS
    return max(abs(subprocess.call([programs / name, *rest], cwd=ROOT)) for name, *rest in commands)


if __name__ == "__main__":
    if not sys.version.startswith(f"{PYTHON}."):
        if other := shutil.which(f"python{PYTHON}"):
            sys.exit(subprocess.call([other, __file__, *sys.argv[1:]]))
        sys.exit(f"aes-offline needs Python {PYTHON}. Install it, and run this with it.")
    sys.exit(main(sys.argv[1:]))
