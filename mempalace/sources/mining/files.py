"""Finds the files to mine, in folders and zip archives, and accounts for those that it passes over."""

import hashlib
import os
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePath
from typing import IO, NamedTuple

from pathspec import GitIgnoreSpec

from mempalace.core.errors import PalaceError
from mempalace.sources.text import read_text

_MOST_EXPANSION = 200
_NEVER = {".git": "it is git's own", "__MACOSX": "it is macOS's own"}


class File(NamedTuple):
    source: str
    relative: PurePath
    """To the folder that was named."""
    size: int
    changed: float
    open: Callable[[], IO[bytes]]
    beside: Callable[[str], IO[bytes]]
    """Opens a file of the folder above this one's, where Slack keeps its users."""

    def digest(self, settings: str) -> str:
        digest = hashlib.sha256(settings.encode())
        with self.open() as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
        return digest.hexdigest()[:32]


class Skipped(NamedTuple):
    source: str
    reason: str


Ignores = Sequence[tuple[Path, GitIgnoreSpec]]


def find_files(named: Path, palace: Path) -> Iterator[File | Skipped]:
    named = named.resolve()
    if not named.is_dir():
        yield from _file(named, PurePath(named.name))
        return
    top = next((folder for folder in (named, *named.parents) if (folder / ".git").exists()), named)
    above = [folder for folder in reversed(named.parents) if folder.is_relative_to(top)]
    # What is named is wanted, so a rule that ignores the whole of it is set aside.
    ignores = [rule for folder in above for rule in _rules_of(folder) if not _is_ignored(named, [rule])]
    yield from _walk(named, named, ignores, palace)


def _walk(folder: Path, root: Path, ignores: Ignores, palace: Path) -> Iterator[File | Skipped]:
    try:
        entries, ignores = sorted(folder.iterdir()), [*ignores, *_rules_of(folder)]
    except OSError as error:
        yield Skipped(_name(folder), str(error.strerror).lower())
        return
    for path in entries:
        reasons = {
            "it is a symbolic link": path.is_symlink(),
            "it is the palace": path == palace,
            ".gitignore excludes it": _is_ignored(path, ignores),
            "it is hidden": path.name.startswith("."),
        }
        if reason := _NEVER.get(path.name) or next((why for why, holds in reasons.items() if holds), None):
            yield Skipped(_name(path), reason)
        elif path.is_dir():
            yield from _walk(path, root, ignores, palace)
        else:
            yield from _file(path, path.relative_to(root))


def _file(path: Path, relative: PurePath) -> Iterator[File | Skipped]:
    if not path.is_file():
        yield Skipped(_name(path), "it is not an ordinary file")
    elif path.suffix.lower() == ".zip":
        yield from _members(path)
    else:
        about = path.stat()
        yield File(
            _name(path),
            relative,
            about.st_size,
            about.st_mtime,
            partial(_open, path),
            lambda name: _open(path.parent.parent / name),
        )


def _members(path: Path) -> Iterator[File | Skipped]:
    try:
        archive = zipfile.ZipFile(path)
    except (OSError, zipfile.BadZipFile) as error:
        yield Skipped(_name(path), f"it cannot be opened as a zip archive ({error})")
        return
    members = sorted((each for each in archive.infolist() if not each.is_dir()), key=lambda each: each.filename)
    if sum(each.file_size for each in members) > _MOST_EXPANSION * path.stat().st_size + (1 << 20):
        yield Skipped(_name(path), f"it would unpack to over {_MOST_EXPANSION} times its size")
        return
    for member in members:
        inside, source = PurePath(member.filename), f"{_name(path)}!/{member.filename}"
        if member.flag_bits & 1 or any(part in _NEVER or part.startswith(".") for part in inside.parts):
            yield Skipped(source, "it is encrypted" if member.flag_bits & 1 else "it is hidden")
        else:
            beside = partial(lambda above, name: archive.open((above / name).as_posix()), inside.parent.parent)
            yield File(source, inside, member.file_size, path.stat().st_mtime, partial(archive.open, member), beside)


def _rules_of(folder: Path) -> Ignores:
    rules = folder / ".gitignore"
    return [(folder, GitIgnoreSpec.from_lines(_patterns(rules)))] if rules.is_file() else []


def _patterns(rules: Path) -> list[str]:
    with suppress(PalaceError):  # git takes a file of rules that is not text for an empty one, in effect
        return read_text(rules, 1 << 24).splitlines()
    return []


def _is_ignored(path: Path, ignores: Ignores) -> bool:
    """The nearest .gitignore that speaks of it decides."""
    suffix = "/" if path.is_dir() else ""
    verdicts = (spec.check_file(path.relative_to(base).as_posix() + suffix).include for base, spec in reversed(ignores))
    return bool(next((verdict for verdict in verdicts if verdict is not None), False))


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _name(path: Path) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")
