"""A text file as people save it: any of the usual encodings, any line ends."""

import codecs
import io
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from mempalace.core.errors import PalaceError

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_CHUNK_BYTES = 1 << 18
_RETURNS_AND_FEED = re.compile(r"(?<!\r)\r++\n")
_CONTROL = re.compile("[\x00-\x06\x0e-\x19\x1c-\x1f]")
_LINE_OR_PART = re.compile(r"[^\n]{0,3000}\n|[^\n]{1,3000}\Z|[^\n]{1,3000} |[^\n]{1,3000}")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]{0,30}[A-Za-z]")
_UTF8_SEQUENCE = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")


def _stray_bytes_are_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    stray = error.object[error.start : error.end]
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in stray), error.end


codecs.register_error("windows", _stray_bytes_are_windows)


def unreadable(name: object, cause: str, hint: str = "Correct the file and try again.") -> PalaceError:
    return PalaceError("unreadable_file", f"{name}: {cause}.", hint)


def read_text(path: Path, most_bytes: int) -> str:
    """`-` is stdin."""
    try:
        with open(sys.stdin.fileno() if str(path) == "-" else path, "rb", closefd=str(path) != "-") as file:
            raw = file.read(most_bytes + 1)
    except OSError as error:
        raise unreadable(f"{path} cannot be read", str(error.strerror), "Check the path.") from error
    if len(raw) > most_bytes:
        raise PalaceError("too_large", f"{path} is over the limit of {most_bytes >> 20} MB.", "Split the file.")
    return decode(raw, path)


def decode(raw: bytes, name: object) -> str:
    return "".join(decoded_chunks(io.BytesIO(raw), name))


def decoded_chunks(stream: IO[bytes], name: object) -> Iterator[str]:
    """With plain line ends, and without the NULs that a crash leaves in a log."""
    raw = stream.read(_CHUNK_BYTES)
    encoding = _wide_encoding(raw)
    decoder = codecs.getincrementaldecoder(encoding or "utf-8")("replace" if encoding else "windows")
    is_first, is_utf8, held = True, False, ""
    while raw:
        is_utf8 = is_utf8 or bool(_UTF8_SEQUENCE.search(raw))
        following = stream.read(_CHUNK_BYTES)
        # A UTF-8 file cut inside its last character loses only that.
        text = held + decoder.decode(raw, final=not (following or is_utf8 or encoding))
        if is_first and _is_binary(text):
            raise unreadable(name, "it is not text", "Save it as text, in UTF-8.")
        body = text.rstrip("\r") if following else text.rstrip("\x1a")
        lines = _RETURNS_AND_FEED.sub("\n", body.lstrip("\ufeff") if is_first else body)
        yield lines.replace("\r", "\n").replace("\0", "")
        is_first, raw, held = False, following, text[len(body) :][:1]


def whole_lines(chunks: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    for chunk in chunks:
        *ended, rest = chunk.split("\n")
        for line in ended:
            yield "".join([*held, line, "\n"])
            held = []
        held.append(rest)
    yield from filter(None, ["".join(held)])


def short_lines(chunks: Iterable[str]) -> Iterator[str]:
    """A very long line comes in parts, cut at spaces."""
    held = ""
    for chunk in chunks:
        parts = _LINE_OR_PART.findall(held + chunk)
        held = parts.pop() if parts and not parts[-1].endswith("\n") else ""
        yield from parts
    yield from filter(None, [held])


def _is_binary(head: str) -> bool:
    body = re.sub("\0{8,}", "", head.rstrip("\0"))
    return head.startswith("%PDF-") or len(_CONTROL.findall(body)) > max(len(body) // 50, 4)


def _wide_encoding(raw: bytes) -> str | None:
    if marked := next((encoding for mark, encoding in _MARKS if raw.startswith(mark)), None):
        return marked
    even, odd = raw[0:2000:2], raw[1:2000:2]
    for zeros, letters, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros.count(0) > 0.6 * len(zeros) and letters.count(0) < 0.05 * len(letters):
            return encoding
    return None


def without_colours(text: str) -> str:
    return _TERMINAL_CODE.sub("", text)
