"""The Conclude and Prove views' answers, for reading: python benchmarks/page_answers.py [ADDRESS]

Each ordinary step gets a conclusion and its origins. Each proof loses a fact that it needs, and gets it back
from what the answer names as missing.
"""

import json
import sys
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

from explorer import ask, served


def rows(name: str) -> list[dict]:
    return list(map(json.loads, (Path(__file__).with_name("data") / name).read_text("utf-8").splitlines()))


if __name__ == "__main__":
    counts = Counter()
    with nullcontext((sys.argv[1], None)) if sys.argv[1:] else served() as (address, _):
        for row in rows("ordinary_steps.jsonl"):
            found = json.loads(ask(address, "/page/conclude", row))["conclusion"]
            origins = " ".join(f"[{part['text']}]{part['premise']}" for part in found["parts"])
            print(*row["premises"], f"-> {found['rule'] if found['follows'] else 'REFUSED'}: {origins}")
            traced = any(part["premise"] is not None for part in found["parts"])
            counts["steps with a conclusion and origins"] += found["follows"] and traced
        for row in rows("struck_facts.jsonl"):
            whole = {"hypothesis": row["hypothesis"], "facts": "\n".join(row["facts"])}
            struck = whole | {"without": [row["struck"]]}
            before, after = (json.loads(ask(address, "/page/prove", asked)) for asked in (whole, struck))
            again = json.loads(ask(address, "/page/prove", struck | {"added": after["needs"]}))
            print(f"{before['label']}; without {row['struck']!r}, {after['label']}: {after['needs']}")
            counts["proved with every fact"] += before["label"] == "proved"
            counts["proved without one"] += after["label"] == "proved"
            counts["proved again with what is named"] += again["label"] == "proved"
    print(dict(counts))
