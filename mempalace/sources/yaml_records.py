"""The records of YAML."""

from collections.abc import Iterator

import yaml

from mempalace.sources.records import Record, as_record, bad

_LoadsYaml = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MOST_DEPTH = 20
_MOST_VALUES_A_CHARACTER = 20


def yaml_records(text: str) -> Iterator[Record]:
    allowance = _MOST_VALUES_A_CHARACTER * len(text)

    def plain(node: yaml.Node, depth: int) -> object:
        nonlocal allowance
        if (allowance := allowance - 1) < 0 or depth > _MOST_DEPTH:
            raise bad(node.start_mark.line + 1, "its anchors expand too far")
        if isinstance(node, yaml.MappingNode):
            pairs = [(str(plain(key, depth + 1)), plain(value, depth + 1)) for key, value in node.value]
            inherited = [
                each for key, value in pairs if key == "<<" for each in (value if isinstance(value, list) else [value])
            ]
            own = dict(pair for pair in pairs if pair[0] != "<<")
            return {
                key: value for each in reversed(inherited) if isinstance(each, dict) for key, value in each.items()
            } | own
        if isinstance(node, yaml.SequenceNode):
            return [plain(item, depth + 1) for item in node.value]
        return None if not node.style and node.value in ("~", "null", "Null", "NULL") else node.value  # type: ignore[attr-defined]

    try:
        _refuse_deep_nesting(text)
        for document in yaml.compose_all(text, _LoadsYaml):
            for name, node in _items(document):
                item = plain(node, 0)
                yield as_record(
                    node.start_mark.line + 1, {"subject": name, **item} if name and isinstance(item, dict) else item
                )
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise bad(mark.line + 1 if mark else 1, f"it is not YAML ({getattr(error, 'problem', error)})") from error


def _refuse_deep_nesting(text: str) -> None:
    """The composer recurses in C, where running out of stack is a crash."""
    depth = 0
    for event in yaml.parse(text, _LoadsYaml):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _MOST_DEPTH:
            raise bad(
                event.start_mark.line + 1 if event.start_mark else 1, f"it is nested more than {_MOST_DEPTH} deep"
            )


def _items(node: yaml.Node) -> Iterator[tuple[str | None, yaml.Node]]:
    """The members of a list, or of a mapping by name. A heading such as `devices:` is looked through."""

    def holds_records(inner: yaml.Node) -> bool:
        members = [each[1] if isinstance(each, tuple) else each for each in inner.value]
        wanted = yaml.MappingNode if isinstance(inner, yaml.MappingNode) else yaml.CollectionNode
        return isinstance(inner, yaml.CollectionNode) and all(isinstance(member, wanted) for member in members)

    if isinstance(node, yaml.SequenceNode):
        yield from ((None, item) for item in node.value)
    elif isinstance(node, yaml.MappingNode) and all(isinstance(value, yaml.CollectionNode) for _, value in node.value):
        for key, value in node.value:
            yield from _items(value) if holds_records(value) else [(str(key.value), value)]
    elif node.value:
        yield None, node
