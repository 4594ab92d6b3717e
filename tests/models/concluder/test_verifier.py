from collections import Counter
from itertools import repeat
from random import Random

import pytest
import torch

from explicans import Concluder, ExplicansWarning, InputError
from explicans.backbones.nli import NLIClassifier
from explicans.corpora.model_written_steps import written_steps
from explicans.models import unwrap
from explicans.models.concluder.base_method import Draft
from explicans.models.concluder.pipeline import with_bare_name
from explicans.models.concluder.selection import choose
from explicans.models.concluder.verifier.examples import _written
from explicans.models.concluder.verifier.model import Verifier, shared_verifier
from explicans.models.concluder.verifier.network import Batch, VerifierNetwork
from explicans.models.model import DataOptions
from explicans.models.train import load_recipe, train
from explicans.nn.tokens import pad
from explicans.reasoning.conclude.soundness import Ruling, Verified
from explicans.text.records import Step
from explicans.training.weights import own_state, restore

CAT = ("a cat is a kind of animal", "the animal sings outside")
HOLDS, COPIES = Step(CAT, "a cat sings outside"), Step(CAT, CAT[1])
CPU = torch.device("cpu")


def test_a_refused_draft_gives_way_to_the_likeliest_that_convinces():
    chances = {"fine": 0.68, "weak": 0.4, "fair": 0.68, "good": 0.8, "best": 0.99, CAT[0]: 0.99, "cut": 0.99}
    offered = [[Draft(text) for text in ("weak", CAT[0], "fair", "good", "best")], [Draft("fair")], []]
    asked, verified = [], []

    def verify(steps):
        verified.extend(one.conclusion for one in steps)
        return [Verified(chances[one.conclusion], Ruling()) for one in steps]

    def others(steps):
        asked.append(len(steps))
        return offered

    drafts = [Draft("fine"), Draft("weak"), Draft(CAT[0]), Draft("cut", finished=False)]
    found = choose([Step(CAT)] * 4, drafts, others, verify)
    assert asked == [3] and "best" not in verified
    assert [(one.draft.text, one.confidence, one.reason) for one in found] == [
        ("fine", 0.68, ""),
        ("good", 0.8, ""),
        (CAT[0], 0.99, "the draft adds nothing to the words of premise 1"),
        ("cut", 0.99, "the draft was cut off before it ended"),
    ]


@pytest.mark.parametrize(
    ("draft", "chance", "reason"),
    [
        (Draft("a cat sings", nats=1.0), 0.9, ""),  # odds of 9, times 0.37
        (Draft("a cat sings", nats=2.0), 0.9, "too doubtful"),  # times 0.14
        (Draft("a cat sings", nats=2.0), 0.99, ""),
        (Draft("a cat sings", nats=1.0, silence=0.6), 0.9, "too doubtful"),
        (Draft("a cat sings", silence=0.6), 0.1, "allow no inference"),
        (Draft("a cat is an animal and sings outside"), 0.99, "only lists"),
    ],
)
def test_an_unlikely_draft_needs_a_surer_verifier_and_starts_no_search(draft, chance, reason):
    (found,) = choose(
        [Step(CAT)], [draft], lambda _: pytest.fail("it searched"), lambda _: [Verified(chance, Ruling())]
    )
    assert reason in found.reason and bool(found.reason) == bool(reason) and found.confidence == chance
    assert found.unsure == (reason in ("too doubtful", "only lists"))


def test_the_solver_s_word_on_a_draft_stands():
    rulings = [Verified(0.0, Ruling(fault="it runs a rule backwards")), Verified(1.0, Ruling("abstraction"))]
    drafts = [Draft("a cat sings", nats=9.0)] * 2
    found = choose([Step(CAT)] * 2, drafts, lambda steps: [[]] * len(steps), lambda _: rulings)
    assert [(one.reason, one.unsure, one.rule) for one in found] == [
        ("it runs a rule backwards", False, "informal"),
        ("", False, "abstraction"),
    ]


@pytest.mark.parametrize(
    ("first", "expected"),
    [("Ginger is a cat.", "ginger purrs a lot"), ("A ginger is a cat.", "a ginger purrs a lot")],
)
def test_a_name_takes_no_article(first, expected):
    step = Step((first, "A cat purrs a lot."))
    assert with_bare_name(step, Draft("a ginger purrs a lot")).text == expected


def test_it_learns_and_leaves_the_shared_classifier_alone(toy_verifier, tiny_deberta):
    classifier, tokens = NLIClassifier.shared(str(tiny_deberta), CPU), pad([[2, 7, 9, 3]])
    before = classifier(tokens)[0]
    verifier = shared_verifier(str(toy_verifier()), CPU)
    holds, copies = verifier.probabilities([HOLDS, COPIES])
    assert holds > 0.5 > copies
    assert torch.equal(classifier(tokens)[0], before)
    assert shared_verifier(str(toy_verifier()), CPU) is verifier


def test_order_case_and_batch_change_nothing(toy_verifier):
    verifier = unwrap(Verifier.load(toy_verifier(), device="cpu"))
    typed = Step(("The animal sings outside.", CAT[0].upper()), "A cat sings outside.")
    together = verifier.probabilities([Step(CAT * 2, "the sun melts ice " * 9), typed])
    assert together[1] == pytest.approx(verifier.probabilities([HOLDS])[0], abs=1e-5)


def test_the_adapted_walk_gives_what_transformers_gives(toy_verifier):
    network = (own := unwrap(Verifier.load(toy_verifier(), device="cpu"))).network
    tokens = Batch.of([network.case(HOLDS), network.case(Step(CAT[:1], "a cat"))]).tokens
    stock = VerifierNetwork(own.recipe).eval()  # on transformers' own layers, with the adapters apart
    restore(stock, own_state(network), "")
    expected = stock.encoder(tokens.ids, attention_mask=tokens.mask.long(), output_hidden_states=True)
    found = network.deberta.classify(tokens)
    torch.testing.assert_close(
        found, (expected.logits, expected.hidden_states[-1][:, 0]), atol=1e-4, rtol=1e-4
    )


def test_every_piece_of_a_word_has_its_marks(tiny_deberta):
    network = VerifierNetwork(load_recipe("verifier", [f"encoder.name='{tiny_deberta}'", "frozen_layers=1"]))
    case = network.case(Step(("yak \u200b runs",), "yak"))  # spelled in three pieces, and in none
    assert [mark[0] for mark in case.marks] == [0, 3, 3, 3, 1, 0, 0, 8, 8, 8, 0, 0]
    trained = [name for name, value in network.encoder.named_parameters() if value.requires_grad]
    assert trained and all(".layer.1." in name for name in trained)


@pytest.mark.filterwarnings("ignore:.*search.max_tokens")
def test_training_takes_a_concluders_drafts_and_goes_without_forms_if_it_must(
    tiny_deberta, toy_concluder, toy_steps, tmp_path
):
    settings = [f"encoder.name='{tiny_deberta}'", "frozen_layers=0", "training.steps=1", "cases.written=0"]
    recipe = load_recipe("verifier", [*settings, f"cases.concluder='{toy_concluder('text')}'"])
    with pytest.warns(ExplicansWarning, match="no logical forms are added"):
        assert 10 < train(recipe, DataOptions([toy_steps]), tmp_path / "run").rows["train"] <= 18


def test_every_invalid_written_step_is_set_against_a_valid_one():
    pairs, written = list(_written(repeat(HOLDS), Random(0))), written_steps()
    holding, failing = map(Counter, zip(*pairs, strict=True))
    assert failing.keys() == {step for own in written for step in own.invalid}
    assert holding.pop(HOLDS) and max(holding.values()) == 2
    assert holding.keys() <= {step for own in written for step in own.valid}


def test_an_encoder_that_cannot_serve_is_named(tiny_nli):
    with pytest.raises(InputError, match="must be a DeBERTa-v3"):
        VerifierNetwork(load_recipe("verifier", [f"encoder.name='{tiny_nli}'", "frozen_layers=0"]))


@pytest.fixture(scope="module")
def bundled():
    return Concluder.load(device="cpu")


def test_verify_takes_a_lone_step_and_a_lone_premise(bundled):
    assert bundled.verify([]) == []
    assert bundled.verify((CAT, HOLDS.conclusion)) == bundled.verify([HOLDS]) == bundled.verify(HOLDS)
    assert bundled.verify((CAT[0], "cats are animals")) == bundled.verify([([CAT[0]], "cats are animals")])


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("a cat", r"step 1 must be \(premises, conclusion\)"),
        ([[*CAT, "a cat"]], r"step 1 must be \(premises, conclusion\)"),
        ([([], "a cat")], "step 1 has 0 premises; a conclusion needs 1 to 5"),
        ([(CAT * 3, "a cat")], "has 6 premises"),
        ([HOLDS, Step(CAT)], "step 2: the conclusion is empty"),
        ([(["dog " * 300] * 2, "a cat")], "step 1: the premises with the conclusion comes to"),
    ],
)
def test_verify_names_bad_input(bundled, steps, message):
    with pytest.raises(InputError, match=message):
        bundled.verify(steps)


def test_the_bundled_verifier_tells_a_form_from_its_fallacy(bundled):
    rule = "If the fuse blows, the lamp fails."
    both = "The safe opens if the key fits and the code is right."
    twins = [
        ([rule, "The fuse blows."], "The lamp fails."),
        ([rule, "The lamp fails."], "The fuse blows."),
        (["An adder is a snake.", "No snakes have eyelids."], "Adders do not have eyelids."),
        (["An adder is a snake.", "No snakes have eyelids."], "Adders have eyelids."),
        ([both, "The key fits.", "The code is right."], "The safe opens."),
        ([both, "The key fits."], "The safe opens."),
        (["Fido is a muzzled dog.", "Muzzled dogs may ride the bus."], "Fido may ride the bus."),
        (["Fido is a dog.", "Muzzled dogs may ride the bus."], "Fido may ride the bus."),
    ]
    assert [chance > 0.5 for chance in bundled.verify(twins)] == [True, False] * 4


def test_the_bundled_concluder_says_when_nothing_follows(bundled):
    steps = [["An adder is a kind of snake.", "No snakes have eyelids."], ["Tea is hot.", "Owls hunt mice."]]
    drawn, refused = bundled.derive(steps)
    assert drawn.follows and not drawn.reason and {"no", "not"} & set(drawn.text.split())
    assert not refused.follows and refused.reason == "the premises seem to allow no inference"
    assert bundled.conclude(steps) == [drawn.text, refused.text]


def test_the_bundled_concluder_keeps_number_and_refuses_a_mere_shared_word(bundled):
    steps = [["Bella is a cow.", "Cows have udders."], ["A bank lends money.", "The river bank is muddy."]]
    drawn, refused = unwrap(bundled).verdicts([Step(tuple(premises)) for premises in steps], {})
    assert drawn.draft.text == "bella has an udder"
    assert refused.reason and refused.draft.text and refused.draft.silence > 0.5 > drawn.draft.silence
