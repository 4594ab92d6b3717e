import re

from explicans.corpora.model_written_steps import drawn_steps, written_steps
from explicans.corpora.wordings import WORDINGS
from explicans.text.conclusions import as_solved, as_steps


def test_each_is_a_step_with_one_verdict():
    valid, invalid = ([step for own in side for step in own] for side in zip(*written_steps(), strict=True))
    assert len(as_solved(valid + invalid)) > 1_500 and not set(valid) & set(invalid)
    assert not any(set("|>!;") & set(text) for s in valid + invalid for text in (*s.premises, s.conclusion))


def test_the_generators_steps_have_one_conclusion_or_none():
    steps = drawn_steps()
    drawn, barren = ({s.premises for s in steps if bool(s.conclusion) == side} for side in (True, False))
    assert len(drawn) > 500 and len(barren) > 300 and not drawn & barren
    assert as_steps([step for step in steps if len(step.premises) > 1])
    assert not any(set("|>!;") & set(text) for s in steps for text in (*s.premises, s.conclusion or ""))


def test_none_of_the_verifiers_is_in_a_wording_that_is_kept_for_the_test():
    wordings = [wording for own in WORDINGS["test"].values() for wording in own.split("|")]
    held = re.compile("|".join(re.sub(r"{.*?}", ".+", wording) for wording in wordings))
    steps = [step for own in written_steps() for step in own.valid + own.invalid]
    assert not [text for s in steps for text in (*s.premises, s.conclusion) if held.fullmatch(text)]
