"""Builds the archive that installs aes-offline on a machine with no network. Needs `pip install uv`.

python packaging/bundle.py windows
"""

import argparse
import email
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON = (ROOT / ".python-version").read_text(encoding="utf-8").strip()
INSTALLER = Path(__file__).with_name("installer")
SUMS = "SHA256SUMS"


@dataclass(frozen=True)
class Target:
    triple: str
    """For uv, which reads markers for the target. pip would read them for this machine."""
    tags: tuple[str, ...]
    system: str
    machine: str
    script: str


TARGETS = {
    "linux": Target(
        "x86_64-manylinux_2_28",
        ("manylinux2014_x86_64", *(f"manylinux_2_{minor}_x86_64" for minor in range(5, 29))),
        "linux",
        "x86_64",
        "install.sh",
    ),
    "windows": Target("x86_64-pc-windows-msvc", ("win_amd64",), "win32", "AMD64", "install.cmd"),
    "macos": Target("aarch64-apple-darwin", ("macosx_14_0_arm64",), "darwin", "arm64", "install.command"),
}


def run(module: str, *arguments: object) -> None:
    if subprocess.call(
        [sys.executable, "-m", module, *map(str, arguments), "--quiet"], cwd=ROOT, stdout=subprocess.DEVNULL
    ):
        sys.exit(f"{module} failed; its message is above.")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def gather_wheels(folder: Path, target: Target, python: str, *, cuda: bool) -> None:
    """Locks the dependencies for the target, fetches them, and proves that they resolve from the
    folder alone.
    """
    wheels, lock, extra = folder / "wheels", folder / "requirements.txt", "[cuda]" * cuda
    resolve = (
        "pip",
        "compile",
        "--python-platform",
        target.triple,
        "--python-version",
        python,
        "--only-binary=:all:",
        "--no-header",
        "--no-annotate",
    )
    run(
        "uv", *resolve, "pyproject.toml", *["--extra=cuda"] * cuda, "--generate-hashes", "--output-file", lock
    )
    for_target = (
        "--only-binary=:all:",
        "--python-version",
        python,
        *(f"--platform={tag}" for tag in target.tags),
    )
    run("pip", "download", "--no-deps", "--require-hashes", "-r", lock, "--dest", wheels, *for_target)
    run("pip", "download", "--no-deps", "pip", "--dest", wheels, *for_target)
    run("uv", "build", "--wheel", "--no-create-gitignore", "--out-dir", wheels)
    [own] = wheels.glob("aes_offline-*.whl")
    (wanted := folder / "wanted.in").write_text(f"aes-offline{extra}", encoding="utf-8")
    run("uv", *resolve, wanted, "--no-index", "--no-config", "--offline", "--find-links", wheels)
    wanted.unlink()
    with lock.open("a", encoding="utf-8") as file:
        file.write(f"aes-offline=={own.name.split('-')[1]} --hash=sha256:{checksum(own)}\n")


def gather_licences(folder: Path) -> None:
    lines = []
    for wheel in sorted((folder / "wheels").glob("*.whl")):
        with zipfile.ZipFile(wheel) as archive:
            names = [name for name in archive.namelist() if not name.endswith(("/", ".py"))]
            about = next(
                name for name in names if name.endswith(".dist-info/METADATA") and name.count("/") == 1
            )
            texts = [
                name
                for name in names
                if any(w in name.upper() for w in ("LICEN", "COPYING", "NOTICE", "MODEL_CARD"))
            ]
            archive.extractall(folder / "licences", texts or [about])
            fields = email.message_from_bytes(archive.read(about))
        classes = (
            line.rpartition(" :: ")[2]
            for line in fields.get_all("Classifier", [])
            if line.startswith("License")
        )
        licence = (
            fields["License-Expression"]
            or ", ".join(classes)
            or str(fields["License"] or "see its folder").splitlines()[0]
        )
        lines.append(f"{fields['Name']} {fields['Version']}: {licence}\n")
    (folder / "licences" / "INDEX.txt").write_text("".join(lines), encoding="utf-8")


def add_installer(folder: Path, target: Target, python: str) -> None:
    shutil.copy(INSTALLER / "install.py", folder)
    is_windows = target.system == "win32"
    script = (INSTALLER / ("install.cmd" if is_windows else "install.sh")).read_text(encoding="utf-8")
    (folder / target.script).write_text(
        script.replace("VERSION", python), "utf-8", newline="\r\n" if is_windows else "\n"
    )
    (folder / target.script).chmod(0o755)
    about = {"python": python, "system": target.system, "machine": target.machine}
    (folder / "bundle.json").write_text(json.dumps(about), encoding="utf-8")


def add_manual(folder: Path) -> None:
    for name in ("docs", "examples"):
        shutil.copytree(ROOT / name, folder / "manual" / name)
    for name in ("README.md", "CHANGELOG.md", "LICENSE", "models/MODEL_CARD.md"):
        (folder / "manual" / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, folder / "manual" / name)


def add_python(folder: Path, source: Path) -> None:
    """Links are replaced by copies, since a USB stick's file system may have none."""
    with tempfile.TemporaryDirectory() as scratch:
        if source.is_file():
            shutil.unpack_archive(source, scratch)
            source = Path(scratch)
        homes = [
            home
            for home in (source, *source.iterdir())
            if any((home / n).exists() for n in ("python.exe", "bin/python3"))
        ]
        if not homes:
            sys.exit("The portable Python has neither python.exe nor bin/python3.")
        shutil.copytree(
            homes[0],
            folder / "python",
            ignore=shutil.ignore_patterns("__pycache__"),
            ignore_dangling_symlinks=True,
        )


def seal(folder: Path) -> None:
    """In the form that `sha256sum --check` reads."""
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path != folder / SUMS)
    lines = (f"{checksum(path)}  {path.relative_to(folder).as_posix()}\n" for path in files)
    (folder / SUMS).write_text("".join(lines), encoding="utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platform", choices=TARGETS, help="x86-64 for Linux and Windows, arm64 for macOS")
    parser.add_argument("--python", default=PYTHON, metavar="3.N", help="the target's (default %(default)s)")
    parser.add_argument("--cuda", action="store_true", help="add NVIDIA's libraries")
    parser.add_argument("--portable-python", type=Path, metavar="PATH", help="a folder or archive to include")
    parser.add_argument("--to", type=Path, default=Path("dist"), metavar="DIR")
    options = parser.parse_args()
    if options.cuda and options.platform == "macos":
        parser.error("macOS has no CUDA.")
    target, version = (
        TARGETS[options.platform],
        tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"],
    )
    name = (
        f"aes-offline-{version}-{options.platform}-{'cuda' if options.cuda else 'cpu'}-python{options.python}"
    )
    os.environ["MACOSX_DEPLOYMENT_TARGET"] = "14.0"
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch) / name).mkdir()
        if options.portable_python:
            add_python(folder, options.portable_python)
        gather_wheels(folder, target, options.python, cuda=options.cuda)
        gather_licences(folder)
        add_installer(folder, target, options.python)
        add_manual(folder)
        seal(folder)
        # Wheels are compressed already, and a tar keeps the right to run a script.
        archive = Path(
            shutil.make_archive(
                str(options.to.absolute() / name), "zip" if target.system == "win32" else "tar", scratch, name
            )
        )
    print(f"{archive} ({archive.stat().st_size >> 20} MB)\nSHA-256: {checksum(archive)}")


if __name__ == "__main__":
    main()
