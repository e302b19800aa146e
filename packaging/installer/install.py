"""Installs this bundle for the present user: no network, no compiler, no administrator's rights.

It keeps to what an old Python can read, so that a wrong one gets a message and no syntax error.
"""

from __future__ import annotations

import hashlib
import json
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
IS_WINDOWS = sys.platform == "win32"
# As it loads, pip would open a loopback socket to test for IPv6, and an audit would see that call.
QUIET_PIP = """import runpy, socket, sys
socket.has_ipv6 = False
sys.path.insert(0, sys.argv.pop(1))
runpy.run_module("pip", run_name="__main__")"""


def verify() -> None:
    try:
        lines = (HERE / "SHA256SUMS").read_text(encoding="utf-8").splitlines()
        sums = {line[66:]: line[:64] for line in lines}
    except (OSError, ValueError):
        sys.exit("SHA256SUMS is missing or damaged. Unpack the whole archive again.")
    for path in (HERE / "wheels").glob("[!.]*"):
        sums.setdefault(f"wheels/{path.name}", "")
    for name, expected in sums.items():
        try:
            with (HERE / name).open("rb") as file:
                digest = hashlib.sha256()
                for block in iter(lambda: file.read(2**20), b""):
                    digest.update(block)
        except (OSError, ValueError):
            sys.exit(
                f"{name} is missing, or SHA256SUMS is damaged. Nothing was installed. Copy the bundle again."
            )
        if digest.hexdigest() != expected:
            sys.exit(f"{name} does not match SHA256SUMS. Nothing was installed. Copy the bundle again.")


def check_python() -> None:
    wanted = json.loads((HERE / "bundle.json").read_text(encoding="utf-8"))
    found = {
        "python": ".".join(platform.python_version_tuple()[:2]),
        "system": sys.platform,
        "machine": platform.machine(),
    }
    if found != wanted or sys.maxsize < 2**32:
        needs, has = ("Python {python} for {system} on {machine}".format(**each) for each in (wanted, found))
        sys.exit(f"This bundle needs 64-bit {needs}. This is {has}. Install that one, or get another bundle.")


def programs() -> Path:
    """Beside the workspaces' folder, which nothing here touches."""
    if IS_WINDOWS:
        return Path(os.environ["LOCALAPPDATA"], "aes-offline", "programs")
    usual = "Library/Application Support" if sys.platform == "darwin" else ".local/share"
    return Path.home() / usual / "aes-offline" / "programs"


def launchers(python: Path) -> dict[Path, str]:
    """The command first; then what opens the UI on a double click. -I keeps files beside the essays
    from being imported.
    """
    home = Path.home()
    if IS_WINDOWS:
        # By the variable, since a batch file cannot hold every letter that a user's name may have.
        call = f'@"%LOCALAPPDATA%\\{python.relative_to(os.environ["LOCALAPPDATA"])}" -I -m aes_offline %*'
        menu = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs")
        opens = f'@cd /d "%USERPROFILE%"\n{call} || pause\n'
        command = Path(os.environ["LOCALAPPDATA"], "Microsoft/WindowsApps/aes-offline.cmd")
        return {
            command: f"{call}\n",
            menu / "aes-offline.cmd": opens,
            home / "Desktop/aes-offline.cmd": opens,
        }
    command, script = (
        home / ".local/bin/aes-offline",
        f'#!/bin/sh\nexec {shlex.quote(str(python))} -I -m aes_offline "$@"\n',
    )
    if sys.platform == "darwin":
        return {command: script, home / "Applications/aes-offline.command": script}
    entry = (
        "[Desktop "
        f'Entry]\nType=Application\nName=aes-offline\nExec="{command}"\nTerminal=true\nCategories=Education;\n'
    )
    return {
        command: script,
        home / ".local/share/applications/aes-offline.desktop": entry,
        home / "Desktop/aes-offline.desktop": entry,
    }


def install() -> None:
    """Into a new folder, so that a failed upgrade leaves the working version as it was."""
    programs().mkdir(0o700, parents=True, exist_ok=True)
    folder, base = Path(tempfile.mkdtemp(dir=programs(), prefix="v")), Path(sys.executable)
    python = folder / "env" / ("Scripts/python.exe" if IS_WINDOWS else "bin/python")
    try:
        if (HERE / "python").is_dir():
            shutil.copytree(HERE / "python", folder / "python")
            base = folder / "python" / ("python.exe" if IS_WINDOWS else "bin/python3")
        # pip runs from its own wheel, since some systems ship a Python without it.
        pip = next((HERE / "wheels").glob("pip-*.whl"))
        offline = [
            "--isolated",
            "install",
            "--quiet",
            "--no-index",
            "--no-deps",
            "--no-cache-dir",
            "--disable-pip-version-check",
        ]
        locked = [
            "--find-links",
            "wheels",
            "--require-hashes",
            "-r",
            "requirements.txt",
            "--no-warn-script-location",
        ]
        subprocess.run([base, "-I", "-m", "venv", "--without-pip", folder / "env"], check=True)
        subprocess.run([python, "-I", "-c", QUIET_PIP, pip, *offline, *locked], cwd=HERE, check=True)
        subprocess.run([python, "-I", "-m", "aes_offline", "doctor"], check=True)
    except (OSError, subprocess.CalledProcessError, KeyboardInterrupt) as error:
        shutil.rmtree(folder, ignore_errors=True)
        sys.exit(f"The install failed, and nothing was changed. {error}")
    written = [path for path in launchers(python) if path.parent.name != "Desktop" or path.parent.is_dir()]
    for path in written:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(launchers(python)[path], encoding="utf-8")
        path.chmod(0o755)
    for older in set(programs().iterdir()) - {folder}:
        shutil.rmtree(older, ignore_errors=True)
    print(f"Installed. The command is {written[0]}\nTo open the UI, double-click {written[-1]}")


def remove() -> None:
    for path in launchers(programs()):
        if path.exists():
            path.unlink()
    shutil.rmtree(programs(), ignore_errors=True)
    print(f"Removed. Any workspaces are still in {programs().with_name('workspaces')}")


if __name__ == "__main__":
    if sys.argv[1:] == ["--remove"]:
        remove()
    elif sys.argv[1:]:
        sys.exit("Run it with no option to install, or with --remove.")
    else:
        print("Checking the files, then installing. This takes a minute or two.", flush=True)
        verify()
        check_python()
        install()
