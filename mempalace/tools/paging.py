"""How every result says that it was cut, or that a name was unknown."""

from collections.abc import Sequence
from typing import Any, NotRequired, TypedDict, TypeVar


class Remarks(TypedDict):
    truncated: NotRequired[bool]
    hint: NotRequired[str]
    suggestions: NotRequired[list[str]]


Result = TypeVar("Result", bound=Remarks)


def remarked(result: Result, total: int = 0, shown_up_to: int = 0, suggestions: list[str] | None = None) -> Result:
    if shown_up_to < total:
        result["truncated"] = True
        result["hint"] = f"{total - shown_up_to} more: call again with offset {shown_up_to}."
    if suggestions is not None:
        result["suggestions"] = suggestions
    return result


def longest(lists: Sequence[Any]) -> int:
    """Of a result whose lists are paged together."""
    return max(map(len, lists))
