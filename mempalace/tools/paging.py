"""How every result says that it was cut, or that a name was unknown."""

from typing import NotRequired, TypedDict


class Remarks(TypedDict):
    truncated: NotRequired[bool]
    hint: NotRequired[str]
    suggestions: NotRequired[list[str]]


def remarks(total: int = 0, shown_up_to: int = 0, suggestions: list[str] | None = None) -> Remarks:
    said: Remarks = {}
    if shown_up_to < total:
        said |= {"truncated": True, "hint": f"{total - shown_up_to} more: call again with offset {shown_up_to}."}
    if suggestions is not None:
        said["suggestions"] = suggestions
    return said
