"""Commands for the tokens of a team server."""

from typing import Annotated, Any

import typer

from mempalace.cli.app import AsJson, Palace, app, run
from mempalace.cli.output import say, table
from mempalace.core.rights import Role

token = typer.Typer(no_args_is_help=True, help="Make, list and revoke the tokens of `mempalace serve`.")
app.add_typer(token, name="token")

Name = Annotated[str, typer.Argument(help="The agent that holds it, as the journal will record it.")]


@token.command()
def create(
    name: Name,
    wing: Annotated[list[str] | None, typer.Option(help="Limit it to this wing. Repeatable.")] = None,
    role: Annotated[Role, typer.Option(help="read-only, read-write or admin.")] = "read-write",
    facts: Annotated[
        bool | None, typer.Option("--facts/--no-facts", help="Grant the fact graph; default: unless --wing is given.")
    ] = None,
    reveal: Annotated[bool, typer.Option("--reveal", help="Let it show credentials in clear.")] = False,
    palace: Palace = None,
    as_json: AsJson = False,
) -> None:
    """Print a new token. It cannot be shown again."""
    run(
        palace,
        "token_create",
        lambda made: print(made["token"]),
        name=name,
        role=role,
        wings=wing,
        facts=facts,
        reveal=reveal,
    )


@token.command("list")
def list_tokens(palace: Palace = None, as_json: AsJson = False) -> None:
    """Show each token's name and rights."""

    def cells(each: Any) -> list[str]:
        rights = ("yes" if each[right] else "no" for right in ("facts", "reveal"))
        return [each["name"], each["role"], ", ".join(each["wings"]) or "all", *rights, each["created_at"]]

    run(
        palace,
        "token_list",
        lambda found: table(["name", "role", "wings", "facts", "reveal", "made"], map(cells, found["tokens"])),
    )


@token.command()
def revoke(name: Name, palace: Palace = None, as_json: AsJson = False) -> None:
    """End a token, at once and on every server."""
    run(palace, "token_revoke", lambda _: say(f"Revoked {name}."), name=name)
