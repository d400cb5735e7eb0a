"""Transcripts of Claude Code, Codex, OpenClaw, ChatGPT and Slack, as exchanges. A model's thinking is left out."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from mempalace.sources.mining.pieces import Joint, Line
from mempalace.sources.text import short_lines, without_colours

_ROLES = {"user": "User", "assistant": "Assistant", "tool": "Tool result", "toolResult": "Tool result"}
_TEXT_KEYS = ("text", "content", "parts", "message", "result", "output", "stdout", "stderr")
_UNSPOKEN = ("thinking", "redacted_thinking", "reasoning", "thoughts", "reasoning_recap", "image", "encrypted_content")
_CALL = re.compile(r"tool_use|toolCall|.*_call")
_RESULT = re.compile(r"(?:tool|function)_result|.*_call_output")
_SESSION_KEYS = {"leafUuid", "parentUuid", "isSnapshotUpdate"}
_CODEX_TYPES = ("session_meta", "response_item", "event_msg", "turn_context")
_CODEX_SPEAKERS = {"user_message": "User", "agent_message": "Assistant"}
_SLACK_PAUSE_SECONDS = 1_800
_DEEPEST = 20


class Turn(NamedTuple):
    speaker: str
    text: str
    date: str | None
    line: int | None = None
    joint: Joint = Joint.PARAGRAPH


def is_session_record(record: object) -> bool:
    if not isinstance(record, dict):
        return False
    message = _dict(record.get("message")) or record
    is_spoken = message.get("role") in tuple(_ROLES) and not message.keys().isdisjoint(("content", "message"))
    is_codex = isinstance(record.get("payload"), dict) and record.get("type") in _CODEX_TYPES
    return (
        is_spoken
        or is_codex
        or (record.get("type") == "session" and "version" in record)
        or not _SESSION_KEYS.isdisjoint(record)
    )


def as_lines(turns: Iterable[Turn]) -> Iterator[Line]:
    for turn in turns:
        text = without_colours(turn.text.encode(errors="replace").decode()).replace("\0", "").replace("\r\n", "\n")
        if text.strip():
            gap = "\n" if turn.speaker.startswith("Tool") else " "
            for number, line in enumerate(short_lines([f"{turn.speaker}:{gap}{text.strip(chr(10))}\n\n"])):
                yield Line(turn.line, line, Joint.NONE if number else turn.joint, turn.date)


def session_turns(records: Iterable[tuple[int, Any]]) -> Iterator[Turn]:
    """The agents' three formats differ in their wrapping, and little in what is wrapped."""
    last: dict[str, tuple[str, object]] = {}
    for line, record in records:
        if isinstance(record, dict):
            date = _date(record.get("timestamp") or record.get("created_at"))
            inner = next((each for key in ("payload", "message") if isinstance(each := record.get(key), dict)), record)
            for speaker, text in _spoken(inner):
                # Codex writes each message twice: as an event, and as an item.
                twin = {"event_msg": "response_item", "response_item": "event_msg"}.get(str(record.get("type")), "none")
                if text.strip() and last.pop(speaker, None) == (text, twin):
                    continue
                last |= {speaker: (text, record.get("type"))} if text.strip() else {}
                yield Turn(speaker, text, date, line, Joint.SECTION if speaker == "User" else Joint.PARAGRAPH)


def chatgpt_turns(item: object) -> Iterator[Turn]:
    """The branch that the conversation ended on."""
    conversation = _dict(item)
    nodes, branch = _dict(conversation.get("mapping")), dict[str, dict[str, Any]]()
    at = str(conversation.get("current_node") or next(reversed(nodes), None))
    while at in nodes and at not in branch:
        branch[at], at = _dict(_dict(nodes[at]).get("message")), str(_dict(nodes[at]).get("parent"))
    if branch:
        yield Turn("Conversation", _text(conversation.get("title")) or "untitled", None, joint=Joint.SECTION)
    has_begun = False
    for message in reversed(branch.values()):
        speaker, content = _ROLES.get(str(_dict(message.get("author")).get("role"))), _dict(message.get("content"))
        if speaker and str(content.get("content_type")) not in _UNSPOKEN and (text := _text(content)):
            joint = Joint.NONE if not has_begun else Joint.SECTION if speaker == "User" else Joint.PARAGRAPH
            yield Turn(speaker, text, _date(message.get("create_time") or conversation.get("create_time")), joint=joint)
            has_begun = True


def slack_turns(messages: Iterable[object], users: Mapping[str, str]) -> Iterator[Turn]:
    last = 0.0
    for message in map(_dict, messages):
        if message.get("subtype") not in ("channel_join", "channel_leave"):
            extras = (
                each for key in ("attachments", "files") if isinstance(message.get(key), list) for each in message[key]
            )
            attached = [_text(each) or _text(_dict(each).get("preview")) for each in extras]
            text = "\n".join(filter(None, [_text(message.get("text")), *attached]))
            text = re.sub(r"<@(\w+)(?:\|[^<>]*)?>", lambda found: "@" + users.get(found[1], found[1]), text)
            text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
            own_name = (
                _dict(message.get("user_profile")).get("real_name") or message.get("username") or message.get("user")
            )
            stamp = re.fullmatch(r"[0-9]{1,12}(?:\.[0-9]+)?", str(message.get("ts")))
            sent = float(stamp[0]) if stamp else last
            is_fresh, last = sent - last > _SLACK_PAUSE_SECONDS, sent
            speaker = users.get(str(message.get("user")), _text(own_name) or "Bot")
            yield Turn(speaker, text, _date(last), joint=Joint.SECTION if is_fresh else Joint.PARAGRAPH)


def _spoken(item: Mapping[str, Any], speaker: str | None = None) -> Iterator[tuple[str, str]]:
    kind = str(item.get("type"))
    if _RESULT.fullmatch(kind):
        yield "Tool result", _text(item)
    elif _CALL.fullmatch(kind):
        name = item.get("name") or _dict(item.get("function")).get("name") or kind
        yield f"Tool call {name}", _arguments(item.get("input") or item.get("arguments") or item.get("action"))
    elif speaker:
        yield speaker, _text(item)
    elif speaker := _ROLES.get(str(item.get("role"))) or _CODEX_SPEAKERS.get(kind):
        blocks = item["content"] if isinstance(item.get("content"), list) else [{"text": _text(item)}]
        for block in blocks:
            yield from _spoken(block if isinstance(block, dict) else {"text": block}, speaker)


def _text(value: object, depth: int = 0) -> str:
    if depth > _DEEPEST or not isinstance(value, list | dict):
        return value if isinstance(value, str) else ""
    if isinstance(value, dict):
        value = [] if str(value.get("type")) in _UNSPOKEN else [value.get(key) for key in _TEXT_KEYS]
    return "\n".join(filter(None, (_text(each, depth + 1) for each in value)))


def _arguments(given: object) -> str:
    """A line for each, with a config's own line breaks, so that its identifiers and credentials are recognised."""
    if isinstance(given, str):
        with suppress(ValueError, RecursionError):
            given = json.loads(given)
    if not isinstance(given, dict):
        return str(given or "")

    def shown(value: object) -> str:
        lines = value if isinstance(value, list) and all(isinstance(each, str) for each in value) else [value]
        return "\n".join(each if isinstance(each, str) else json.dumps(each, ensure_ascii=False) for each in lines)

    return "\n".join(
        f"{name}:" + ("\n" if "\n" in shown(value) else " ") + shown(value) for name, value in given.items()
    )


def _dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _date(stamp: object) -> str | None:
    try:
        if isinstance(stamp, int | float):
            return datetime.fromtimestamp(stamp / (1000 if stamp > 1e11 else 1), UTC).isoformat(timespec="seconds")
        return datetime.fromisoformat(str(stamp)).isoformat(timespec="seconds")
    except (ValueError, OverflowError, OSError):
        return None
