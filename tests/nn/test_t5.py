import pytest
import torch
from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

from explicans.backbones.pretrained import Backbone
from explicans.nn import decoding, t5
from explicans.nn.decoding import Search, decode
from explicans.nn.t5 import T5Writer
from explicans.nn.tokens import pad

SOURCES = ["a dog runs", "the girl sleeps while the bird sings outside", "ice melts \u2603"]


@pytest.fixture(params=["flan", "original"])
def writer(request, tiny_t5, tmp_path, monkeypatch):
    folder = tiny_t5
    torch.manual_seed(0)
    if request.param == "original":  # no gate, and a scaled head that is tied to the embeddings
        tokenizer, folder = AutoTokenizer.from_pretrained(tiny_t5), tmp_path
        shape = {"d_model": 16, "d_kv": 4, "d_ff": 24, "num_layers": 2, "num_heads": 2}
        config = T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **shape)
        T5ForConditionalGeneration(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    monkeypatch.setattr(t5, "_COMMONEST", 6)
    writer = T5Writer(Backbone(name=str(folder), rank=2), shortlist=["\u2581water", "q", "no such piece"])
    for name, parameter in writer.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(parameter, std=0.1)
    return writer.eval()


def test_reading_for_inference_equals_reading_for_training(writer):
    source = pad(writer.target_ids(SOURCES))
    trained = writer.read(source)
    with torch.no_grad():
        inferred = writer.read(source)
    assert trained.requires_grad
    torch.testing.assert_close(inferred[source.mask], trained[source.mask], atol=1e-4, rtol=1e-4)


@torch.no_grad()
def test_the_picker_takes_the_best_of_the_shortlist_and_of_its_own_row(writer):
    ids = writer.target_ids(SOURCES)
    source, rows = pad(ids), [0, 1, 2]
    memory = writer.read(source)
    picker, stepper = writer.picker(memory, source, None), writer.stepper(memory, source.mask, None)
    listed = {1, 3, 4, 5, *writer.subwords.tokenizer.convert_tokens_to_ids(["\u2581water", "q"])}
    picked, logits, seen = picker.start(), stepper.start(), set()
    for step in range(30):
        for row, own, token in zip(rows, logits.tolist(), picked.tolist(), strict=True):
            assert token == max(listed | set(ids[row]), key=own.__getitem__)
            seen.add(token in listed)
        if step == 10:
            rows = [2, 0]
            picker.reorder(torch.tensor(rows))
            stepper.reorder(torch.tensor(rows))
        tokens = torch.randint(3, 40, (len(rows),))
        picked, logits = picker.step(tokens), stepper.step(tokens)
    assert seen == {True, False}


@pytest.mark.parametrize(
    "family",
    ["drop drops dropped dropping", "race races raced racing", "fly flies", "ball balls", "run runner"],
)
def test_inflections_share_a_stem(family):
    assert len({t5._ENDING.sub("", f"\u2581{word}") for word in family.split()}) == 1


def test_the_shortlist_is_what_targets_write_without_copying(writer):
    sources, targets = writer.target_ids(["a dog runs", "ice"]), writer.target_ids(["a dog moves", "a ice"])
    assert writer.shortlist(zip(sources, targets, strict=True)) == ["\u2581a", "\u2581moves"]


@torch.no_grad()
@pytest.mark.parametrize("options", [{}, {"beams": 3}, {"temperature": 2.0}])
def test_looking_for_ended_rows_less_often_changes_nothing(writer, monkeypatch, options):
    source, search = pad(writer.target_ids(SOURCES)), Search(max_tokens=11, **options)

    def written(end):
        return decode(writer.stepper(writer.read(source), source.mask, None), end, search, [1, 2, 3])

    end = written(-1)[0][0].tokens[2]  # an untrained writer seldom ends of itself
    expected = written(end)
    monkeypatch.setattr(decoding, "_steps_a_look", lambda _: 8)
    assert expected[0][0].finished
    assert written(end) == expected
