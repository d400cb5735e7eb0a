"""A text file as people save it: any of the usual encodings, any line ends."""

import codecs
import re
import sys
from pathlib import Path

from mempalace.core.errors import PalaceError

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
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
    if wide := _wide_encoding(raw):
        text = raw.decode(wide, errors="replace")
    elif _UTF8_SEQUENCE.search(raw):
        # Not final, so that a file cut inside its last character loses only that.
        text = codecs.getincrementaldecoder("utf-8")("windows").decode(raw)
    else:
        text = raw.decode(errors="windows")
    text = text.rstrip("\0\x1a")
    if "\0" in text:
        raise unreadable(name, "it is not text", "Save it as text, in UTF-8.")
    return re.sub(r"\r+\n|\r", "\n", text.lstrip("\ufeff"))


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
