"""The one error that callers see. The front imports this, so it needs nothing but Python."""

from __future__ import annotations


class PalaceError(Exception):
    """What was wrong (`message`), its kind (`code`), and what to do next (`hint`)."""

    def __init__(self, code: str, message: str, hint: str, **details: object) -> None:
        # A message may quote a lone surrogate, which could not be sent or printed.
        self.message = message.encode(errors="backslashreplace").decode()
        self.hint = hint.encode(errors="backslashreplace").decode()
        self.code = code
        self.details = details
        super().__init__(self.message)

    def as_result(self) -> dict[str, object]:
        return {"success": False, "error": self.message, "code": self.code, "hint": self.hint, **self.details}

    @classmethod
    def from_result(cls, result: dict[str, object]) -> PalaceError:
        details = {key: result[key] for key in result.keys() - {"success", "error", "code", "hint"}}
        return cls(str(result["code"]), str(result["error"]), str(result["hint"]), **details)


class located:
    """Makes an error inside the block say which item of a batch, or line of a file, it concerns."""

    def __init__(self, where: str) -> None:
        self._where = where

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, PalaceError):
            raise PalaceError(error.code, f"{self._where}: {error.message}", error.hint, **error.details) from error


def invalid(message: str, hint: str) -> PalaceError:
    return PalaceError("invalid_argument", message, hint)


def quote(value: object) -> str:
    """A value as an error names it: recognisable, and never megabytes long."""
    shown = repr(value[:200] if isinstance(value, str) else value)
    return shown if len(shown) <= 90 else shown[:88] + "…"
