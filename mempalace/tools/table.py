"""The table of tools. Each is declared once, as a typed function; MCP, the CLI, the API and the docs read it."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property
from typing import Any, Generic, NamedTuple, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError, create_model, model_validator
from pydantic_core import ErrorDetails

from mempalace.core.credentials import mask
from mempalace.core.errors import PalaceError, invalid, quote
from mempalace.palace.palace import Call
from mempalace.tools.arguments import EXTRA

PREFIX = "mempalace_"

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

    @property
    def name(self) -> str:
        return PREFIX + self.function.__name__

    @property
    def family(self) -> str:
        return self.function.__module__.split(".")[2]

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.function).parameters.values())[1:]

    @cached_property
    def _model(self) -> type[Arguments]:
        fields: dict[str, Any] = {
            each.name: (each.annotation, ... if each.default is each.empty else each.default)
            for each in self.parameters
        }
        return create_model(self.name, __base__=Arguments, **fields)

    def schema(self, with_extras: bool) -> dict[str, Any]:
        whole = self._model.model_json_schema()
        schema: dict[str, Any] = _compact(whole, whole.get("$defs", {}))
        for each in self.parameters:
            if not with_extras and any(mark is EXTRA for mark in get_args(each.annotation)):
                del schema["properties"][each.name]
        return schema

    def run(self, call: Call, given: Mapping[str, object]) -> Any:
        try:
            arguments = self._model.model_validate(dict(given))
        except ValidationError as error:
            raise self._explained(error.errors()[0]) from None
        return self.function(call, **dict(arguments))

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


def tool(effect: Effect, core: bool = False, listed: bool = True) -> Callable[[Function], Function]:
    """Enters a function in the table. Its docstring is its description, and its module its family."""

    def enter(function: Function) -> Function:
        declared = Tool(function, effect, core, listed)
        TOOLS[declared.name] = declared
        return function

    return enter


def _compact(schema: Any, definitions: Mapping[str, Any]) -> Any:
    """Without what costs an agent tokens and tells it nothing: titles, null defaults, references."""
    if not isinstance(schema, dict):
        return schema
    schema = dict(schema)
    schema |= next((choice for choice in schema.pop("anyOf", []) if choice != {"type": "null"}), {})
    schema |= definitions.get(schema.pop("$ref", "").rpartition("/")[2], {})
    compact = {key: value for key, value in schema.items() if key not in ("title", "$defs") and value is not None}
    if "properties" in compact:
        compact["properties"] = {name: _compact(each, definitions) for name, each in schema["properties"].items()}
    if "items" in compact:
        compact["items"] = _compact(compact["items"], definitions)
    return compact
