"""What an agent pays in GPT-2 tokens for each listing and for `status`, and what AAAK saves."""

import json
import re
from dataclasses import replace
from pathlib import Path

from tokenizers import Tokenizer

import aaak
from benchmarks.harness import each_product, parser, row
from mempalace.tools.profiles import FAMILIES

_SETS = Path(__file__).parent / "data"
_TOKENIZER = Tokenizer.from_pretrained("openai-community/gpt2")


def tokens(text: str) -> int:
    return len(_TOKENIZER.encode(text).ids)


def listings(peer: str | None) -> None:
    row("product", "what", "tools", "characters", "tokens")
    for made in each_product(peer):
        for profile in [""] if made.is_peer else ["", "full", *FAMILIES]:
            with replace(made, command=made.command + f" --profile {profile}" * bool(profile)).open() as session:
                listed = session.request("tools/list")["result"]["tools"]
                text = json.dumps(listed, ensure_ascii=False)
                row(made.name, profile or "no profile", len(listed), len(text), tokens(text))
                if not profile:
                    session.call("add_drawer", wing="network", room="decisions", content="Area 10 is a stub.")
                    answer = session.request("tools/call", name="mempalace_status", arguments={})
                    text = json.dumps(json.loads(answer["result"]["content"][0]["text"]), ensure_ascii=False)
                    row(made.name, "status", "", len(text), tokens(text))


def corpora(data: Path) -> dict[str, list[str]]:
    sets = [json.loads(path.read_bytes()) for path in sorted(_SETS.glob("judgment-*.json"))]
    blocks = [block for path in sorted(data.glob("adrs/0*.md")) for block in path.read_text().split("\n\n")]
    return {
        "network notes": [note for each in sets for note in each["notes"].values()],
        "paragraphs of decision records": [" ".join(each.split()) for each in blocks if re.match(r"[A-Z].{60}", each)],
    }


def compression(data: Path) -> None:
    row("text", "pieces", "tokens", "in AAAK", "percent saved")
    for name, texts in corpora(data).items():
        book = aaak.Codebook()
        before, after = sum(map(tokens, texts)), sum(tokens(aaak.compress(text, book)) for text in texts)
        row(name, len(texts), before, after, 100 * (1 - after / before))


if __name__ == "__main__":
    options = parser(__doc__, data=True).parse_args()
    listings(options.peer)
    compression(options.data)
