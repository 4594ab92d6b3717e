"""Every result as plain data, and as HTML."""

import json
from dataclasses import is_dataclass

import numpy as np
import pytest
from lxml import html

import explicans
from explicans import (
    Check,
    Claim,
    Conclusion,
    Explanation,
    Ground,
    Highlight,
    Inference,
    Part,
    Passage,
    Proof,
    Sentence,
    metrics,
    probes,
)
from explicans.text.checks import Evidence
from explicans.text.result_base import Result, Results

TEXT = "<img src=x onerror=alert(1)> $5"
WHOLE = Passage(0, len(TEXT), TEXT)
CLAIM = Claim(0, len(TEXT), TEXT, "contradicted", 0.1, [Evidence(0, 3, TEXT)], [WHOLE], TEXT, [1], True, TEXT)
STEPS = (
    Inference("int1", TEXT, 0.2, ("sent1", "sent2"), (TEXT, TEXT), fault=TEXT),
    Inference("hypothesis", TEXT, 1.0, ("int1", "sent3"), (TEXT, TEXT), "abstraction"),
)
POINT = probes.Point(0.5, TEXT, np.ones(2, np.float32))
SCORE = metrics.Score(np.float32(0.5), (0.25, 0.75), 8, "higher", TEXT, control=0.1, control_name=TEXT)
RESULTS = [
    Explanation(
        "neutral",
        {"neutral": 1.0},
        TEXT,
        (Highlight("premise", 0, 1, TEXT, 2.0),),
        grounds=(Ground("clashes", WHOLE, WHOLE),),
    ),
    Check("contradicted", 0.1, False, [CLAIM], [WHOLE], TEXT),
    Conclusion((TEXT, TEXT), TEXT, (Part(TEXT, "V", 0, "V"),), follows=True),
    Conclusion((TEXT, TEXT), TEXT, reason=TEXT),
    Proof(TEXT, "unknown", 0.2, STEPS, needs=(TEXT,), reworded=((TEXT, TEXT),)),
    Sentence([TEXT], ["V"]),
    probes.Interpolation(TEXT, TEXT, "straight", [POINT]),
    probes.Separation({TEXT: SCORE}, (1, 2), [probes.Node((1, 2))]),
    probes.Topics(np.arange(2), [[TEXT]], [TEXT], TEXT, print),
]


def test_every_public_record_is_a_result():
    public = [getattr(module, name) for module in (explicans, probes, metrics) for name in module.__all__]
    records = [one for one in public if is_dataclass(one)]
    assert len(records) > 30 and all(issubclass(one, Result) for one in records)


@pytest.mark.parametrize("result", RESULTS, ids=lambda one: type(one).__name__)
def test_a_result_is_json_and_its_text_stays_text(result):
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()
    for shown in (result, Results([result])):
        page = html.fromstring(shown._repr_html_())
        assert TEXT in page.text_content() and not page.xpath("//img")
        assert "mathjax_ignore" in page.get("class")


def test_a_dict_has_what_the_result_derives_and_nothing_private():
    assert RESULTS[4].to_dict()["proved"] is False
    assert RESULTS[1].to_dict()["claims"][0]["unsure"] is False
    assert POINT.to_dict() == {"position": 0.5, "text": TEXT, "code": [1, 1], "moving": [], "replaced": False}
    assert list(RESULTS[-1].to_dict()) == ["labels", "themes", "examples", "signature"]


def test_a_sound_step_above_a_failed_one_is_not_shown_as_sound():
    text = html.fromstring(RESULTS[4]._repr_html_()).text_content()
    assert "rests on a failed step" in text and "abstraction" not in text


def test_a_long_list_says_how_much_it_leaves_out_and_a_long_check_keeps_its_faults():
    assert "and 70 more" in Results([POINT] * 100)._repr_html_()
    fine = Claim(0, 1, "a", "supported", 0.9, [], [], "")
    assert "correction" in Check("contradicted", 0.1, False, [*[fine] * 40, CLAIM])._repr_html_()
