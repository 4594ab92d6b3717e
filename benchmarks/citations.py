"""Answers with citations or refusals: python benchmarks/citations.py benchmarks/data/citations_test.jsonl

A row is right if both its outcome (supported, abstained or neither) and its `miscited` are.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from explicans import Checker


def outcome(label: str, miscited: bool) -> tuple[str, bool]:
    return label if label in ("supported", "abstained") else "unsupported", miscited


if __name__ == "__main__":
    rows = [json.loads(line) for line in Path(sys.argv[1]).read_text("utf-8").splitlines()]
    checks = Checker.load().check([(row["source"], row["claim"], row["question"]) for row in rows])
    gold = [outcome(row["label"], row["miscited"]) for row in rows]
    found = [outcome(check.label, any(claim.miscited for claim in check.claims)) for check in checks]
    right = sum(first == second for first, second in zip(gold, found, strict=True))
    print(f"{right} of {len(rows)} right; the commonest outcome alone has {max(Counter(gold).values())}")
