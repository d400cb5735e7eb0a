"""The command that calls any tool."""

import json
from pathlib import Path
from typing import Annotated

import typer

from mempalace.cli import output
from mempalace.cli.app import AsJson, Palace, app, connected
from mempalace.core.errors import invalid
from mempalace.core.limits import MESSAGE_BYTES
from mempalace.sources.text import read_text


@app.command()
def call(
    tool: Annotated[str, typer.Argument(help="Its name, with or without mempalace_.")],
    arguments: Annotated[str, typer.Argument(help="A JSON object, or - to read one from stdin.")] = "{}",
    palace: Palace = None,
    as_json: AsJson = True,
) -> None:
    """Call any tool, and print its JSON."""
    try:
        given = json.loads(read_text(Path("-"), MESSAGE_BYTES) if arguments == "-" else arguments)
    except (ValueError, RecursionError) as error:
        raise invalid(f"The arguments are not JSON: {error}.", """Quote them: '{"query": "…"}'.""") from error
    if not isinstance(given, dict):
        raise invalid("The arguments are not a JSON object.", """Write them as '{"query": "…"}'.""")
    with connected(palace) as session:
        result, *notes = session.call(tool, given)
    output.print_json(result)
    for note in notes:
        output.remark_on(note)
