"""Makes the JSON schema of a tool as short as it can be."""

from collections.abc import Mapping
from typing import Any

_UNTOLD = ("additionalProperties", "minimum", "maximum", "minItems", "maxItems")
"""What a long listing leaves for an error to say."""
_SELF_EXPLAINING = frozenset(
    "wing room since until limit reveal reason confidence as_of ended source_closet source_file".split()
)


def compacted(schema: Any, definitions: Mapping[str, Any], lean: bool) -> Any:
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
        compact["properties"] = {
            name: compacted(each, definitions, lean) for name, each in schema["properties"].items()
        }
        for name in _SELF_EXPLAINING & compact["properties"].keys() if lean else ():
            compact["properties"][name].pop("description", None)
    if "items" in compact:
        compact["items"] = compacted(compact["items"], definitions, lean)
        for each in compact["items"].get("properties", {}).values() if lean else ():
            each.pop("description", None)
    return compact
