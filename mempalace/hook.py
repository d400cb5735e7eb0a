"""`mempalace hook`, for Claude Code. Whatever goes wrong, it prints nothing, exits 0 and keeps nobody waiting.

It runs on every prompt, so it imports only what the front does.
"""

import json
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from mempalace.core.errors import PalaceError
from mempalace.core.limits import MESSAGE_BYTES, QUERY_CHARS
from mempalace.server.session import ToolSession

_PATIENCE_SECONDS = 8
_SAVING_EVENTS = ("stop", "sessionend", "precompact")


def run(words: Sequence[str], mine: Callable[[ToolSession, str, str], None]) -> None:
    """Never returns. `mine` files a transcript into a wing."""

    def work() -> None:
        with suppress(Exception):  # the edge of the process
            _serve(dict(pairwise(part for word in words for part in word.split("=", 1))), mine)

    (worker := threading.Thread(target=work, daemon=True)).start()
    worker.join(_PATIENCE_SECONDS)
    os._exit(0)


def _serve(options: dict[str, str], mine: Callable[[ToolSession, str, str], None]) -> None:
    event: dict[str, Any] = json.loads(sys.stdin.buffer.read(MESSAGE_BYTES).decode("utf-8-sig", "replace"))
    name = re.sub("[^a-z]", "", (event.get("hook_event_name") or options.get("--hook", "")).lower())
    chosen = options.get("--wing") or os.environ.get("MEMPALACE_WING")
    transcript = os.path.realpath(os.path.expanduser(path)) if (path := event.get("transcript_path")) else ""
    project = os.environ.get("CLAUDE_PROJECT_DIR") or _first_folder(transcript) or event.get("cwd") or os.getcwd()
    wing = chosen or os.path.basename(os.path.normpath(project))[:100] or "files"
    session = ToolSession(options.get("--palace"), "claude-code", options.get("--agent"))
    scope = {"wing": wing, "only_wing": bool(chosen), "transcript": transcript}
    if name == "sessionstart":
        _tell("SessionStart", session.call("hook_context", scope)[0]["context"])
    elif name == "userpromptsubmit" and event["prompt"].strip():
        # Recall first, or it would hand the user's correction back to them as a memory.
        with suppress(PalaceError):
            _tell(
                "UserPromptSubmit",
                session.call("hook_context", {**scope, "prompt": event["prompt"][:QUERY_CHARS]})[0]["context"],
            )
        session.call("capture", {"text": event["prompt"][:QUERY_CHARS], "wing": wing})
    elif name in _SAVING_EVENTS and os.path.isfile(transcript):
        _apart(lambda: mine(session, transcript, wing), session.palace)


def _first_folder(transcript: str) -> str | None:
    """Where the session began. An event's `cwd` follows each `cd`."""
    if not os.path.isfile(transcript):
        return None
    with open(transcript, errors="replace") as lines:
        found = re.search(r'"cwd": ?("(?:[^"\\]|\\.)*")', lines.read(200_000))
    return str(json.loads(found[1])) if found else None


def _tell(event: str, context: str) -> None:
    if context:
        print(json.dumps({"hookSpecificOutput": {"hookEventName": event, "additionalContext": context}}), flush=True)


def _apart(work: Callable[[], None], palace: str) -> None:
    """In a process of its own, which may outlast our patience. Such processes take turns."""
    if not hasattr(os, "fork"):
        return work()
    if child := os.fork():
        deadline = time.monotonic() + _PATIENCE_SECONDS / 2
        while not os.waitpid(child, os.WNOHANG)[0] and time.monotonic() < deadline:
            time.sleep(0.02)
        return None
    try:
        import fcntl

        os.setsid()
        for stream in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        os.makedirs(palace, mode=0o700, exist_ok=True)
        fcntl.flock(os.open(palace, os.O_RDONLY), fcntl.LOCK_EX)
        work()
    finally:
        os._exit(0)
