"""A classifier made of tables, so that these tests need no model."""

import numpy as np
import pytest

from explicans.syntax.lexical_overlap import lemmas

KINDS = {"cat": "animal", "poodle": "dog", "girl": "child", "leap": "jump"}
CLASHES = [{"sit", "run"}, {"red", "blue"}, {"cat", "dog"}]


@pytest.fixture
def classify():
    def one(premise, hypothesis):
        given, claimed = lemmas(premise), lemmas(hypothesis) - {"someone"}
        if "not" in claimed:
            return one(premise, hypothesis.replace("not", ""))[::-1]
        known = given | {KINDS[word] for word in given if word in KINDS}
        if any({old, new} in CLASHES for old in given for new in claimed - known):
            return [0.01, 0.01, 0.98]
        return [0.98, 0.01, 0.01] if claimed <= known else [0.01, 0.98, 0.01]

    def run(questions):
        run.calls.append(list(questions))
        return np.array([one(*question) for question in questions])

    run.calls = []
    return run
