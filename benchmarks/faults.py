"""Reasons for claims that are rightly rejected, to rate: python benchmarks/faults.py ROWS FILE...

It prints ROWS of each file, as JSON Lines, with the source and the words that people marked as wrong, if any.
"""

import json
import sys
from itertools import islice
from pathlib import Path
from random import Random

from explicans import Checker
from explicans.corpora.claims import read_claims


def rejected(checker: Checker, path: str):
    cases = [case for case in read_claims([Path(path)]) if case.label != "supported"]
    for case in Random(0).sample(cases, len(cases)):
        (found,) = checker.check(case)
        if found.label != "supported":
            worst = min(found.claims, key=lambda claim: claim.support)
            wrong = [case.text[start:end] for start, end in case.wrong]
            yield {"claim": worst.text, "reason": worst.reason, "wrong": wrong, "source": case.passages[0]}


if __name__ == "__main__":
    checker = Checker.load()
    for path in sys.argv[2:]:
        for row in islice(rejected(checker, path), int(sys.argv[1])):
            print(json.dumps(row), flush=True)
