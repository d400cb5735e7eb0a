"""Lists in results: how they say that they were cut or that a name was unknown, and their form as tables."""

from collections.abc import Sequence
from typing import Any, Generic, NotRequired, TypedDict, TypeVar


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


Item = TypeVar("Item")


class Listing(list[Item], Generic[Item]):
    """A result that is a bare list. What else must be said goes in `note`, which is a second text block."""

    note: dict[str, Any] | None = None


def tabulated(result: Any) -> dict[str, Any]:
    """Each list of records as `columns` and `rows`, which says each key once."""

    def table(value: Any) -> Any:
        if not (isinstance(value, list) and all(isinstance(each, dict) for each in value)):
            return value
        columns = list(dict.fromkeys(key for each in value for key in each))
        return {"columns": columns, "rows": [[each.get(key) for key in columns] for each in value]}

    if isinstance(result, Listing):
        return {**table(result), **(result.note or {})}
    return {key: value if key == "suggestions" else table(value) for key, value in result.items()}
