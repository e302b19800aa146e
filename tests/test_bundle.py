"""The installer on a bundle whose one wheel only prints. Building a real one needs a package index."""

import ensurepip
import os
import platform
import runpy
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

BUILDER = runpy.run_path(str(Path(__file__).parents[1] / "packaging" / "bundle.py"))
PYTHON = ".".join(platform.python_version_tuple()[:2])

pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="the Linux bundle"
)


@pytest.fixture
def bundle(tmp_path):
    (wheels := tmp_path / "usb stick" / "wheels").mkdir(parents=True)
    shutil.copy(next(Path(ensurepip.__file__).with_name("_bundled").glob("pip-*.whl")), wheels)
    with zipfile.ZipFile(own := wheels / "aes_offline-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("aes_offline.py", "import sys; print('ran', *sys.argv[1:])")
        wheel.writestr(
            "aes_offline-1.dist-info/METADATA",
            "Metadata-Version: 2.1\nName: aes-offline\nVersion: 1\nLicense: MIT",
        )
        wheel.writestr(
            "aes_offline-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any"
        )
        wheel.writestr("aes_offline-1.dist-info/RECORD", "")
    (wheels.parent / "requirements.txt").write_text(
        f"aes-offline==1 --hash=sha256:{BUILDER['checksum'](own)}"
    )
    BUILDER["gather_licences"](wheels.parent)
    BUILDER["add_installer"](wheels.parent, BUILDER["TARGETS"]["linux"], PYTHON)
    BUILDER["seal"](wheels.parent)
    return wheels.parent


def install(bundle, *options):
    env = {"HOME": str(bundle.parent / "a home"), "PATH": f"{Path(sys.executable).parent}:{os.defpath}"}
    return subprocess.run([bundle / "install.sh", *options], env=env, capture_output=True, text=True)


def test_it_installs_twice_and_is_removed_and_leaves_workspaces_alone(bundle):
    home = bundle.parent / "a home"
    (workspace := home / ".local/share/aes-offline/workspaces/mine").mkdir(parents=True)
    assert all("ran doctor" in install(bundle).stdout for _ in range(2))
    assert subprocess.check_output([home / ".local/bin/aes-offline", "a b"], text=True) == "ran a b\n"
    assert len([*(home / ".local/share/aes-offline/programs").iterdir()]) == 1
    assert "aes-offline 1: MIT" in (bundle / "licences/INDEX.txt").read_text()
    assert install(bundle, "--remove").returncode == 0
    assert ([path for path in home.rglob("*") if path.is_file()], workspace.exists()) == ([], True)


def test_one_changed_byte_is_refused_by_name(bundle):
    wheel = next(bundle.glob("wheels/aes*"))
    wheel.write_bytes(wheel.read_bytes().replace(b"ran", b"run"))
    done = install(bundle)
    assert (done.returncode, wheel.name in done.stderr, (bundle.parent / "a home").exists()) == (
        1,
        True,
        False,
    )


def test_a_wrong_python_is_told_which_is_needed(bundle):
    BUILDER["add_installer"](bundle, BUILDER["TARGETS"]["linux"], "3.99")
    BUILDER["seal"](bundle)
    assert "needs 64-bit Python 3.99" in install(bundle).stderr
