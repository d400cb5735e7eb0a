"""Misses and false alarms of credential masking. The labels are model-labelled: a model read each line of the data
that has a word such as key, secret or community, and wrote the patterns below for those that hold a credential."""

import json
import re

from benchmarks.harness import parser, row
from mempalace.core.credentials import MASK, mask

HOLDS_ONE = re.compile(
    r"^\s*(?:username .* (?:password|secret) |neighbor \S+ password |pre-shared-key |enable (?:password|secret) )"
    r"|-ingestauth=key,|key-string \"|Community (?:name|SecurityName): |Aboot password \(encrypted\): \S"
    r"|(?:private|preshared|authentication|md5)-key=(?!\"\"|\s)|(?<![\w-])(?:password|secret)=(?!\"\"|\s)"
    r"|Authentication text(?:, string)? \""
)

if __name__ == "__main__":
    arguments = parser(__doc__, data=True)
    arguments.add_argument("--show", action="store_true", help="print each line on which masking and labels disagree")
    options = arguments.parse_args()
    patterns = {
        "configs": "batfish-configs/**/configs/**/*",
        "show outputs": "ntc-show-outputs/**/*.raw",
        "decision records": "adrs/0*.md",
    }
    corpora = {
        name: [path.read_text() for path in options.data.glob(glob) if path.is_file()]
        for name, glob in patterns.items()
    }
    talks = (sample["conversation"] for sample in json.loads((options.data / "locomo/locomo-first5.json").read_bytes()))
    corpora["conversations"] = [
        turn["text"] for talk in talks for turns in talk.values() if isinstance(turns, list) for turn in turns
    ]
    for name, texts in corpora.items():
        lines = [pair for text in texts for pair in zip(text.split("\n"), mask(text).text.split("\n"), strict=True)]
        verdicts = [(bool(HOLDS_ONE.search(line)) and MASK not in line, line != masked, line) for line, masked in lines]
        missed = [line for holds, is_masked, line in verdicts if holds and not is_masked]
        false = [line for holds, is_masked, line in verdicts if is_masked and not holds]
        row(
            name,
            f"{len(lines):,} lines",
            f"{sum(each[0] for each in verdicts)} hold one",
            f"{len(missed)} missed",
            f"{len(false)} false alarms",
        )
        for line in sorted({*missed, *false}) if options.show else ():
            print("  missed" if line in missed else "  false ", line.strip()[:160])
