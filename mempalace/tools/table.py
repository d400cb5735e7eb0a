"""The table of tools. Each is declared once, as a typed function; MCP, the CLI, the API and the docs read it."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property
from typing import Annotated, Any, Generic, NamedTuple, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError, create_model, model_validator
from pydantic_core import ErrorDetails

from mempalace.core.credentials import mask
from mempalace.core.errors import PalaceError, invalid, quote
from mempalace.palace import history
from mempalace.palace.palace import Call
from mempalace.tools.access import Need, hide_foreign_sources, objection
from mempalace.tools.arguments import EXTRA, Flag, Id, Remark

PREFIX = "mempalace_"
_FAMILY_OF_MODULE = {
    "browsing": "drawers",
    "rearranging": "drawers",
    "mining": "drawers",
    "policy": "recall",
    "page": "facts",
    "tokens": "upkeep",
}
_UNTOLD = ("additionalProperties", "minimum", "maximum", "minItems", "maxItems")
"""What a long listing leaves for an error to say."""
_SELF_EXPLAINING = frozenset(
    "wing room since until limit reveal reason confidence as_of ended source_closet source_file".split()
)

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")


class Hints(NamedTuple):
    read_only: bool
    destructive: bool
    idempotent: bool
    repeatable: bool
    """Sending it again, when the first answer was lost, does no harm and gives a true answer."""


class Effect(Hints, Enum):
    READS = Hints(read_only=True, destructive=False, idempotent=True, repeatable=True)
    ADDS = Hints(read_only=False, destructive=False, idempotent=True, repeatable=True)
    APPENDS = Hints(read_only=False, destructive=False, idempotent=False, repeatable=True)
    REVISES = Hints(read_only=False, destructive=True, idempotent=True, repeatable=True)
    REMOVES = Hints(read_only=False, destructive=True, idempotent=True, repeatable=False)


class Listing(list[Item], Generic[Item]):
    """A result that is a bare list. What else must be said goes in `note`, which is a second text block."""

    note: dict[str, Any] | None = None


class Arguments(BaseModel):
    """The arguments of a tool, or of one item in a batch."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_and_given(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        is_required = _requirements(cls)
        if not given.keys() <= is_required.keys():
            unknown, valid = next(name for name in given if name not in is_required), ", ".join(is_required) or "none"
            message = f"There is no argument {quote(unknown)}; the valid ones are: {valid}."
            raise PalaceError("unknown_argument", message, "Correct or remove it, and call again.")
        return {name: v for name, v in given.items() if v is not None and (v != "" or is_required[name])}


@cache
def _requirements(model: type[Arguments]) -> dict[str, bool]:
    return {name: field.is_required() for name, field in model.model_fields.items()}


@dataclass(frozen=True)
class Tool:
    function: Callable[..., Any]
    effect: Effect
    is_core: bool
    """One of the 19 that are listed without a profile."""
    is_listed: bool
    """False for one that only serves a command of ours, and would cost an agent tokens for nothing."""
    is_journalled: bool
    """It is a write that can name an episode and a reason."""
    reads_if: Callable[[Mapping[str, Any]], bool] | None
    """For a tool that writes, the arguments with which it only reads."""
    needs: Need | None

    @property
    def name(self) -> str:
        return PREFIX + self.function.__name__

    @property
    def family(self) -> str:
        module = self.function.__module__.split(".")[2]
        return _FAMILY_OF_MODULE.get(module, module)

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def parameters(self) -> list[inspect.Parameter]:
        """Its own, and after them those that the table gives to every tool of its sort."""
        common: dict[str, tuple[object, object]] = {}
        if self.is_journalled:
            common = {"episode_id": (Id | None, None), "reason": (Remark | None, None)}
        elif self.effect.read_only and self._own.keys() & {"limit", "last_n"}:
            common = {"table": (Flag, False)}
        keyword = inspect.Parameter.KEYWORD_ONLY
        return [*self._own.values()] + [
            inspect.Parameter(name, keyword, default=default, annotation=Annotated[kind, EXTRA])
            for name, (kind, default) in common.items()
            if name not in self._own
        ]

    @cached_property
    def _own(self) -> dict[str, inspect.Parameter]:
        return dict(list(inspect.signature(self.function).parameters.items())[1:])

    @cached_property
    def _model(self) -> type[Arguments]:
        fields: dict[str, Any] = {
            each.name: (each.annotation, ... if each.default is each.empty else each.default)
            for each in self.parameters
        }
        return create_model(self.name, __base__=Arguments, **fields)

    def schema(self, with_extras: bool, lean: bool = False) -> dict[str, Any]:
        whole = self._model.model_json_schema()
        schema: dict[str, Any] = _compact(whole, whole.get("$defs", {}), lean)
        for each in self.parameters:
            if not with_extras and any(mark is EXTRA for mark in get_args(each.annotation)):
                del schema["properties"][each.name]
        return schema

    def read(self, given: Mapping[str, object]) -> dict[str, Any]:
        try:
            return dict(self._model.model_validate(dict(given)))
        except ValidationError as error:
            raise self._explained(error.errors()[0]) from None

    def writes(self, arguments: Mapping[str, Any]) -> bool:
        return not self.effect.read_only and not (self.reads_if and self.reads_if(arguments))

    def run(self, call: Call, given: Mapping[str, object]) -> Any:
        arguments = self.read(given)
        if refusal := objection(
            call.rights, self.name, self.needs, self.writes(arguments), bool(arguments.get("reveal"))
        ):
            raise refusal
        if self.is_journalled:
            call = history.within(call, arguments["episode_id"], arguments["reason"])
        result = self.function(call, **{name: arguments[name] for name in self._own})
        hide_foreign_sources(call, result)
        return _tabulated(result) if arguments.get("table") else result

    def _explained(self, error: ErrorDetails) -> PalaceError:
        name = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"]).lstrip(".")
        context, given = error.get("ctx", {}), error["input"]
        given = quote(mask(given[:4_000]).text) if isinstance(given, str) else mask(quote(given)).text
        if error["type"] == "missing":
            required = ", ".join(each.name for each in self.parameters if each.default is each.empty)
            return invalid(f"{name} is required.", f"{self.name} needs {required}.")
        if error["type"] == "refused":
            message = f"{name} {given} {context['problem']}."
            return PalaceError(context["code"], message, context["hint"])
        if error["type"] == "too_long":
            message = f"{name} has {context['actual_length']:,} items, and the limit is {context['max_length']:,}."
            return PalaceError("too_large", message, "Send them in several calls.")
        problem = error["msg"].removeprefix("Input ").partition(" or instance of")[0]
        return invalid(f"{name} {given}: {problem}.", "Correct it, and call again.")


TOOLS: dict[str, Tool] = {}


def tool(
    effect: Effect,
    core: bool = False,
    listed: bool = True,
    journalled: bool = True,
    reads_if: Callable[[Mapping[str, Any]], bool] | None = None,
    needs: Need | None = None,
) -> Callable[[Function], Function]:
    """Enters a function in the table. Its docstring is its description, and its module its family."""

    def enter(function: Function) -> Function:
        need: Need | None = "facts" if function.__name__.startswith("kg_") else needs
        declared = Tool(function, effect, core, listed, journalled and not effect.read_only, reads_if, need)
        TOOLS[declared.name] = declared
        return function

    return enter


def _tabulated(result: Any) -> dict[str, Any]:
    """Each list of records as `columns` and `rows`, which says each key once."""

    def table(value: Any) -> Any:
        if not (isinstance(value, list) and all(isinstance(each, dict) for each in value)):
            return value
        columns = list(dict.fromkeys(key for each in value for key in each))
        return {"columns": columns, "rows": [[each.get(key) for key in columns] for each in value]}

    if isinstance(result, Listing):
        return {**table(result), **(result.note or {})}
    return {key: value if key == "suggestions" else table(value) for key, value in result.items()}


def _compact(schema: Any, definitions: Mapping[str, Any], lean: bool) -> Any:
    """Without what costs an agent tokens and tells it nothing: titles, null defaults, references."""
    if not isinstance(schema, dict):
        return schema
    schema = dict(schema)
    schema |= next((choice for choice in schema.pop("anyOf", []) if choice != {"type": "null"}), {})
    schema |= definitions.get(schema.pop("$ref", "").rpartition("/")[2], {})
    compact = {key: value for key, value in schema.items() if key not in ("title", "$defs") and value is not None}
    if lean:
        compact = {key: value for key, value in compact.items() if key not in _UNTOLD and (key != "default" or value)}
    if "properties" in compact:
        compact["properties"] = {name: _compact(each, definitions, lean) for name, each in schema["properties"].items()}
        for name in _SELF_EXPLAINING & compact["properties"].keys() if lean else ():
            compact["properties"][name].pop("description", None)
    if "items" in compact:
        compact["items"] = _compact(compact["items"], definitions, lean)
        for each in compact["items"].get("properties", {}).values() if lean else ():
            each.pop("description", None)
    return compact
