import pytest
import torch
from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

from explicans.backbones.adapters import merge_adapters
from explicans.backbones.bare_weights import Layers
from explicans.backbones.generators import t5
from explicans.backbones.generators.loading import load_generator
from explicans.backbones.pretrained import Backbone, _set_dropout, backbone_fingerprints, for_inference
from explicans.nn import decoding
from explicans.nn.decoding import Search, decode
from explicans.nn.tokens import pad
from explicans.training.weights import own_state, restore

SOURCES = ["a dog runs", "the girl sleeps while the bird sings outside", "ice melts \u2603"]


@pytest.fixture(params=["flan", "original"])
def generator(request, tiny_t5, tmp_path, monkeypatch):
    folder = tiny_t5
    torch.manual_seed(0)
    if request.param == "original":  # no gate, and a scaled head that is tied to the embeddings
        tokenizer, folder = AutoTokenizer.from_pretrained(tiny_t5), tmp_path
        shape = {"d_model": 16, "d_kv": 4, "d_ff": 24, "num_layers": 2, "num_heads": 2}
        config = T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **shape)
        T5ForConditionalGeneration(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    monkeypatch.setattr(t5, "_COMMONEST", 6)
    generator = load_generator(
        Backbone(name=str(folder), rank=2), shortlist=["\u2581water", "q", "no such piece"]
    )
    for name, parameter in generator.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(parameter, std=0.1)
    return generator.eval()


@pytest.mark.parametrize("outlined", [False, True])
def test_inference_equals_transformers_forward_pass(generator, outlined):
    long = " ".join(SOURCES * 12)  # past the farthest bucket
    source, target = (pad(generator.target_ids(texts)) for texts in ([*SOURCES, long], [long, *SOURCES]))

    def run(own):
        encoded = own.encode(source)
        return encoded.states[source.mask], own.target_logits(encoded, target, None)

    _set_dropout(generator, 0.0)
    trained, inferring = run(generator.train()), generator.eval()
    if outlined:
        with for_inference():
            inferring = load_generator(Backbone(name=next(iter(backbone_fingerprints(generator))), rank=2))
        restore(inferring, own_state(generator), "")
        merge_adapters(inferring.eval())
        assert isinstance(inferring.t5, Layers)
        assert backbone_fingerprints(inferring) == backbone_fingerprints(generator)
    with torch.no_grad():
        torch.testing.assert_close(run(inferring), trained, atol=1e-4, rtol=1e-4)


@torch.no_grad()
def test_greedy_search_takes_the_best_of_the_shortlist_and_of_its_own_row(generator):
    ids = generator.target_ids(SOURCES)
    source, rows = pad(ids), [0, 1, 2]
    source = generator.encode(source)
    greedy, stepper = generator.greedy_stepper(source, None), generator.stepper(source, None)
    listed = {1, 3, 4, 5, *map(generator.subwords.vocabulary().get, ["\u2581water", "q"])}

    def kin(row):
        return [id for piece in row for id in generator._kin.get(piece, ())]

    picked, logits, seen = greedy.start(), stepper.start(), set()
    for step in range(30):
        for row, own, token, score in zip(rows, logits, picked.tokens.tolist(), picked[1], strict=True):
            allowed = [id for id in listed | {*ids[row], *kin(ids[row])} if own[id].isfinite()]
            assert token == max(allowed, key=own.__getitem__)
            assert score.item() == pytest.approx((own[token] - own[allowed].logsumexp(0)).item(), abs=1e-4)
            seen.add(token in listed)
        if step == 10:
            rows = [2, 0]
            greedy.reorder(torch.tensor(rows))
            stepper.reorder(torch.tensor(rows))
        tokens = torch.randint(3, 40, (len(rows),))
        picked, logits = greedy.step(tokens), stepper.step(tokens)
    assert seen == {True, False}


@pytest.mark.parametrize(
    "family",
    ["drop drops dropped dropping", "race races raced racing", "fly flies", "ball balls", "run runner"],
)
def test_inflections_share_a_stem(family):
    assert len({t5._ENDING.sub("", f"\u2581{word}") for word in family.split()}) == 1


def test_the_shortlist_is_what_targets_write_without_copying(generator):
    sources, targets = (
        generator.target_ids(["a dog runs", "ice"]),
        generator.target_ids(["a dog moves", "a ice"]),
    )
    assert generator.shortlist(zip(sources, targets, strict=True)) == ["\u2581a", "\u2581moves"]


@torch.no_grad()
@pytest.mark.parametrize("options", [{}, {"beams": 3}, {"temperature": 2.0}])
def test_looking_for_ended_rows_less_often_changes_nothing(generator, monkeypatch, options):
    source, search = pad(generator.target_ids(SOURCES)), Search(max_tokens=11, **options)

    def written(end):
        return decode(generator.stepper(generator.encode(source), None), end, search, [1, 2, 3])

    end = written(-1)[0][0].tokens[-1]  # an untrained generator seldom ends of itself
    expected = written(end)
    monkeypatch.setattr(decoding, "_steps_a_look", lambda _: 8)
    assert expected[0][0].finished
    assert written(end) == expected
