"""Finds the files in a folder or a zip, as a learning platform delivers them. Nothing is unpacked to disk."""

import io
import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from lecture_core.labs.homework.hand_in import MAX_BYTES, is_hand_in
from lecture_core.labs.homework.refusal import one_line

#: The most entries in a zip on disk, and in a zip inside it.
MAX_ENTRIES, MAX_INNER_ENTRIES = 10_000, 200
#: The largest zip inside a zip, and the most that is unpacked from it.
MAX_INNER_BYTES = 20_000_000
#: From a zip on disk, no more is unpacked than this many times its size, or twice MAX_INNER_BYTES.
MAX_RATIO = 50
#: Many tiny entries take time too.
_LEAST_COST = 4000
_TOO_LARGE = f"It is over the limit of {MAX_BYTES // 1000} kB for a hand-in."
_HOUSEKEEPING = re.compile(
    r"(^|/)(__MACOSX/|\.git/|\._[^/]*$|(\.DS_Store|Thumbs\.db|desktop\.ini)$)", re.IGNORECASE
)
#: Blackboard adds one to each attempt.
_RECEIPT = re.compile(r"_attempt_\d{4}(-\d\d){5}\.txt$")
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError, OverflowError)


class Found(NamedTuple):
    """``name`` is for reading only, and is never used as a path."""

    name: str
    data: bytes = b""
    #: Why it was not read.
    refusal: str = ""


@dataclass
class _Allowance:
    """The bytes that may still be unpacked from a zip on disk, with the zips inside it."""

    left: int


def collect(path: Path) -> Iterator[Found]:
    """Every file but those that the platform or the operating system added."""
    for name, data, refusal in _folder(path) if path.is_dir() else _file(path, path.name):
        if not _RECEIPT.search(name) or is_hand_in(data):
            yield Found(one_line(name)[-300:], data, refusal)


def _folder(root: Path) -> Iterator[Found]:
    closed: list[OSError] = []
    for parent, folders, files in os.walk(root, onerror=closed.append):
        folders.sort()
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for path in (Path(parent, name) for name in sorted(files + links)):
            name = path.relative_to(root).as_posix()
            if _HOUSEKEEPING.search(name):
                continue
            if path.is_symlink():
                yield Found(name, refusal="It is a symbolic link, which is not followed.")
            else:
                yield from _file(path, name)
    yield from (
        Found(str(error.filename), refusal=f"It cannot be opened: {error.strerror}.") for error in closed
    )


def _file(path: Path, name: str) -> Iterator[Found]:
    try:
        if not path.is_file():
            yield Found(name, refusal="It is not an ordinary file.")
            return
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
            if _is_zip(name, data):
                allowance = _Allowance(max(2 * MAX_INNER_BYTES, MAX_RATIO * path.stat().st_size))
                yield from _zip(file, name, allowance, is_inner=False)
            else:
                yield Found(name, refusal=_TOO_LARGE) if len(data) > MAX_BYTES else Found(name, data)
    except OSError as error:
        yield Found(name, refusal=f"It cannot be opened: {error.strerror}.")


def _is_zip(name: str, data: bytes) -> bool:
    return data.startswith(b"PK") and not name.lower().endswith((".docx", ".xlsx", ".pptx", ".odt", ".ods"))


def _zip(file: IO[bytes], name: str, allowance: _Allowance, is_inner: bool) -> Iterator[Found]:
    try:
        archive = ZipFile(file)
    except _ZIP_ERRORS:
        yield Found(name, refusal="It is a damaged zip.")
        return
    with archive:
        most = MAX_INNER_ENTRIES if is_inner else MAX_ENTRIES
        if len(archive.infolist()) > most:
            yield Found(name, refusal=f"It is a zip of more than {most:,} files.")
            return
        named = ((entry.filename.replace("\\", "/"), entry) for entry in archive.infolist())
        entries = [
            (own, entry) for own, entry in named if not own.endswith("/") and not _HOUSEKEEPING.search(own)
        ]
        cost = sum(max(0 if _refusal(entry) else entry.file_size, _LEAST_COST) for _, entry in entries)
        if cost > allowance.left or (is_inner and cost > MAX_INNER_BYTES):
            yield Found(
                name, refusal=f"It is a zip that unpacks to {cost / 1e6:,.0f} MB, which is over the limit."
            )
            return
        allowance.left -= cost
        if not entries:
            yield Found(name, refusal="It is an empty zip.")
        for own, entry in sorted(entries, key=lambda pair: pair[0]):
            found = _entry(archive, entry, f"{name}/{own}")
            if not _is_zip(own, found.data):
                yield Found(found.name, refusal=_TOO_LARGE) if len(found.data) > MAX_BYTES else found
            elif is_inner:
                yield Found(found.name, refusal="It is a zip within two others. Unpack it, and grade again.")
            else:
                yield from _zip(io.BytesIO(found.data), found.name, allowance, is_inner=True)


def _refusal(entry: ZipInfo) -> str:
    if entry.flag_bits & 1:
        return "It is protected by a password."
    # Python cannot bound what the other methods unpack.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        return "It is packed in an unusual way. Unpack it, and grade again."
    if entry.filename.lower().endswith(".zip"):
        too_large = f"It is over the limit of {MAX_INNER_BYTES // 10**6} MB for a zip within a zip."
        return too_large if entry.file_size > MAX_INNER_BYTES else ""
    return _TOO_LARGE if entry.file_size > MAX_BYTES else ""


def _entry(archive: ZipFile, entry: ZipInfo, name: str) -> Found:
    if refusal := _refusal(entry):
        return Found(name, refusal=refusal)
    try:
        with archive.open(entry) as file:
            return Found(name, file.read(entry.file_size + 1))
    except _ZIP_ERRORS:
        return Found(name, refusal="It is damaged in the zip.")
