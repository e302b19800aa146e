"""Walks folders and zips in a stable order. No member of a zip is ever written to disk."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from aes_offline.errors import InputError

MOST_ZIP_BYTES = 2 * 2**30
MOST_MEMBERS = 200_000
MOST_INNER_ZIP_BYTES = 500 * 2**20

_CLUTTER = re.compile(r"\.(?!\.?$).*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini", re.IGNORECASE)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


@dataclass(frozen=True)
class File:
    name: str
    """Its path below what the user named."""
    source: str
    read: Callable[[int], bytes]
    """Takes the most bytes allowed, and raises `InputError`. Good until the walk moves on."""
    is_clutter: bool = False

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()


def walk(path: Path) -> Iterator[File]:
    if path.is_dir():
        return _folder(path, path)
    if path.suffix.lower() == ".zip":
        return _archive(partial(_on_disk, path), "", _printable(str(path)), [MOST_ZIP_BYTES, MOST_MEMBERS])
    return iter([File(_printable(path.name), _printable(str(path)), partial(_read_file, path))])


def _folder(folder: Path, root: Path) -> Iterator[File]:
    def named(path: Path) -> tuple[str, str]:
        return _printable(path.relative_to(root).as_posix()), _printable(str(path))

    try:
        children = sorted(folder.iterdir(), key=lambda child: (child.name.casefold(), child.name))
    except OSError as error:
        yield _failed(*named(folder), f"Cannot open this folder: {error.strerror}.")
        return
    for child in children:
        is_folder = os.path.isdir(child)  # noqa: PTH112 - unlike Path.is_dir, it never raises
        is_clutter = bool(_CLUTTER.fullmatch(child.name)) or (is_folder and child.is_symlink())
        if is_folder and not is_clutter:
            yield from _folder(child, root)
        elif child.suffix.lower() == ".zip" and not is_clutter:
            yield from _archive(partial(_on_disk, child), *named(child), [MOST_ZIP_BYTES, MOST_MEMBERS])
        else:
            yield File(*named(child), partial(_read_file, child), is_clutter)


def _archive(
    opener: Callable[[], IO[bytes]], name: str, source: str, room: list[int], *, inner: bool = False
) -> Iterator[File]:
    """`room` is the bytes and members still allowed, shared with the zips inside this one."""
    try:
        with opener() as file, _open_zip(file, room) as archive:
            members = [(_member_name(m), m) for m in archive.infolist() if not m.is_dir()]
            for path, member in sorted(members, key=lambda pair: (pair[0].casefold(), pair[0])):
                named = f"{name}/{path}" if name else path, f"{source}/{path}"
                read = partial(_read_member, archive, member)
                is_clutter = any(map(_CLUTTER.fullmatch, path.split("/")))
                if is_clutter or not path.lower().endswith(".zip"):
                    yield File(*named, read, is_clutter)
                elif inner:
                    yield _failed(*named, "Zips may be nested to a limit of one level. Unpack this one.")
                else:
                    yield from _archive(partial(_in_memory, read), *named, room, inner=True)
    except InputError as error:
        yield _failed(name or PurePosixPath(source).name, source, str(error))
    except (OSError, *_ZIP_ERRORS):
        yield _failed(name or PurePosixPath(source).name, source, "This zip is damaged. Download it again.")


def _open_zip(file: IO[bytes], room: list[int]) -> zipfile.ZipFile:
    too_much = InputError(
        f"This zip is past the limit of {MOST_ZIP_BYTES >> 30} GB unpacked or "
        f"{MOST_MEMBERS:,} files. Split it."
    )
    # Opening a zip lists all its members, so their stated number and the list's size are checked first.
    end = vars(zipfile)["_EndRecData"](file)
    if end and (end[4] > room[1] or end[5] > 400 * MOST_MEMBERS):
        raise too_much
    archive = zipfile.ZipFile(file)
    size, count = sum(member.file_size for member in archive.filelist), len(archive.filelist)
    if size > room[0] or count > room[1]:
        raise too_much
    room[:] = room[0] - size, room[1] - count
    return archive


def _member_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so."""
    name = member.filename.replace("\\", "/")
    try:
        return name if member.flag_bits & 0x800 else name.encode("cp437").decode("utf-8")
    except UnicodeError:
        return name


def _on_disk(path: Path) -> IO[bytes]:
    return path.open("rb")


def _in_memory(read: Callable[[int], bytes]) -> IO[bytes]:
    return io.BytesIO(read(MOST_INNER_ZIP_BYTES))


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> bytes:
    _check_size(member.file_size, limit)
    if member.flag_bits & 1:
        raise InputError("This zip has a password. Unpack it first.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (OSError, *_ZIP_ERRORS) as error:
        raise InputError("This file is damaged inside its zip. Unpack it, or download it again.") from error


def _read_file(path: Path, limit: int) -> bytes:
    try:
        _check_size(path.stat().st_size, limit)
        if not path.is_file():
            raise InputError("This is not an ordinary file.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot open this file: {error.strerror}.") from error


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"Larger than the limit of {limit >> 20:,} MB.")


def _failed(name: str, source: str, message: str) -> File:
    def read(limit: int) -> bytes:
        raise InputError(message)

    return File(name, source, read)


def _printable(name: str) -> str:
    """A file name need not be valid Unicode, but an id must be."""
    return name.encode("utf-8", "backslashreplace").decode("utf-8")
