"""Commands that ask about facts."""

from typing import Annotated, Any

import typer

from mempalace.cli.app import AsJson, Palace, app, run
from mempalace.cli.output import say, table


@app.command()
def facts(
    entity: Annotated[str, typer.Argument(help="A device, address, person or anything else.")],
    as_of: Annotated[str | None, typer.Option(metavar="DATE", help="Only what held at the close of it.")] = None,
    direction: Annotated[str, typer.Option(help="outgoing, incoming or both.")] = "both",
    offset: Annotated[int, typer.Option(help="Skip this many.")] = 0,
    palace: Palace = None,
    as_json: AsJson = False,
) -> None:
    """Show what is, was or will be true of an entity."""

    def show(result: Any) -> None:
        show_facts(result["facts"])
        if result.get("ended_that_day"):
            say(f"\nEnded during {result['as_of']}:", "bold")
            show_facts(result["ended_that_day"])

    run(palace, "kg_query", show, entity=entity, as_of=as_of, direction=direction, offset=offset)


def show_facts(found: list[dict[str, Any]]) -> None:
    rows = [
        (f["subject"], f["predicate"], f["object"], f["valid_from"] or "?", f["valid_to"], "yes" * f["current"])
        for f in found
    ]
    return table(["subject", "predicate", "object", "from", "to", "now"], rows) if rows else say("No facts.")
