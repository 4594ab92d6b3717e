"""Corrections of wrong summaries, to rate: python benchmarks/corrections.py ROWS FILE

It checks a seeded sample of the rows that people corrected, and prints each correction as JSON Lines.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

from explicans import Checker, InputError
from explicans.corpora.claims import read_claims

if __name__ == "__main__":
    wrong = [case for case in read_claims([Path(sys.argv[2])]) if case.corrected]
    checker, cases, count = Checker.load(), Random(0).sample(wrong, int(sys.argv[1])), 0
    for case in cases:
        with suppress(InputError):
            if (corrected := checker.check(case)[0].corrected) != case.text:
                count += 1
                print(json.dumps({"source": case.passages[0], "text": case.text, "corrected": corrected}))
    print(f"{count} of {len(cases)} have a correction", file=sys.stderr)
