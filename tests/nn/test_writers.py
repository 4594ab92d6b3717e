import pytest
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from explicans.backbones.pretrained import Backbone, merge_adapters
from explicans.nn.decoding import Search, decode
from explicans.nn.t5 import T5Writer
from explicans.nn.tokens import pad
from explicans.nn.transformer import Shape
from explicans.nn.word_writer import WordWriter, build_vocabulary

SOURCES = [
    [("premise", "a dog runs"), ("hypothesis", "an animal moves")],
    [("premise", "the girl sleeps while the bird sings outside"), ("hypothesis", "the girl is awake")],
    [("premise", "ice melts"), ("hypothesis", "water")],
]
TEXTS = ["a dog is an animal", "the girl is not awake while the girl sleeps", "ice"]
WIDTH = 6


def with_live_adapters(writer):
    """New adapters are zero, and would hide a path that skips them."""
    for name, parameter in writer.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(parameter, std=0.1)
    return writer.eval()


@pytest.fixture(params=["t5", "words", "words, norm last"])
def writer(request):
    folder = request.getfixturevalue("tiny_t5") if request.param == "t5" else None
    torch.manual_seed(0)
    if folder:
        return with_live_adapters(T5Writer(Backbone(name=str(folder), rank=2), WIDTH))
    shape = Shape(width=16, heads=2, layers=2, inner=24, norm_first=request.param == "words")
    texts = [*TEXTS, *(text for fields in SOURCES for _, text in fields)]
    return WordWriter(shape, build_vocabulary(texts, 1), WIDTH).eval()


@pytest.fixture(params=["with z", "without z"])
def z(request):
    codes = torch.randn(3, WIDTH, generator=torch.Generator().manual_seed(1))
    return codes if request.param == "with z" else None


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


def read(writer, sources=SOURCES):
    source = pad(writer.source_ids(sources))
    return writer.read(source), source.mask


def inputs(writer, length):
    ids = torch.randint(7, 20, (3, length), generator=torch.Generator().manual_seed(2))
    ids[:, 0] = writer.start_id
    return ids


def assert_same_where_allowed(stepped, forced):
    allowed = stepped.isfinite()
    assert allowed.float().mean() > 0.7
    torch.testing.assert_close(stepped[allowed], forced[allowed], atol=2e-4, rtol=1e-4)


def test_cached_decoding_equals_teacher_forcing(writer, z):
    ids = inputs(writer, 40)  # the cache grows twice
    forced = writer.logits(writer.states(*read(writer), ids, z))
    stepper = writer.stepper(*read(writer), z)
    stepped = [stepper.start(), *(stepper.step(column) for column in ids.T[1:])]
    assert_same_where_allowed(torch.stack(stepped, 1), forced)


def test_reordered_rows_go_on_from_their_own_past(writer, z):
    ids, rows = inputs(writer, 9), torch.arange(3)
    forced = writer.logits(writer.states(*read(writer), ids, z))
    stepper = writer.stepper(*read(writer), z)
    stepper.start()
    for position in range(1, 9):
        if order := {3: [2, 0, 0, 1], 6: [3, 0]}.get(position):
            stepper.reorder(torch.tensor(order))
            rows = rows[order]
        assert_same_where_allowed(stepper.step(ids[rows, position]), forced[rows, position])


def test_a_later_token_cannot_change_earlier_logits(writer, z):
    ids = inputs(writer, 8)
    changed = ids.clone()
    changed[:, 5] += 1
    before, after = (writer.logits(writer.states(*read(writer), x, z)) for x in (ids, changed))
    torch.testing.assert_close(before[:, :5], after[:, :5])
    assert (before[:, 5:] - after[:, 5:]).abs().amax(-1).min() > 1e-3


def test_padding_adds_no_loss(writer, z):
    together = writer.reconstruction(*read(writer), pad(writer.target_ids(TEXTS), value=9), z)
    for row, (source, text) in enumerate(zip(SOURCES, TEXTS, strict=True)):
        code = None if z is None else z[row : row + 1]
        (target,) = writer.target_ids([text])
        given = torch.tensor([[writer.start_id, *target[:-1]]])
        log_p = writer.logits(writer.states(*read(writer, [source]), given, code))[0].log_softmax(-1)
        assert together[row].item() == pytest.approx(-log_p[range(len(target)), target].sum().item(), 1e-4)


@pytest.mark.parametrize("options", [{}, {"beams": 3}, {"temperature": 1.0}], ids=str)
def test_a_row_decodes_the_same_alone_and_in_a_batch(writer, options):
    z, search = torch.randn(3, WIDTH), Search(max_tokens=6, **options)
    together = decode(writer.stepper(*read(writer), z), writer.end_id, search, [5, 6, 7])
    for row, source in enumerate(SOURCES):
        stepper = writer.stepper(*read(writer, [source]), z[row : row + 1])
        assert decode(stepper, writer.end_id, search, [5 + row]) == [together[row]]


def test_z_reaches_every_position(writer):
    ids = inputs(writer, 6)
    one, other = (writer.states(*read(writer), ids, torch.randn(3, WIDTH)) for _ in range(2))
    assert (one - other).abs().amax(-1).min() > 1e-2


def test_text_survives_the_vocabulary(writer):
    for text, ids in zip(TEXTS, writer.target_ids(TEXTS), strict=True):
        assert ids[-1] == writer.end_id
        assert writer.text(ids[:-1]) == text


def test_t5_without_z_is_transformers_own_model_with_its_untied_head(tiny_t5):
    writer = T5Writer(Backbone(name=str(tiny_t5))).eval()
    plain = AutoModelForSeq2SeqLM.from_pretrained(tiny_t5).eval()
    assert not torch.equal(writer.t5.lm_head.weight, writer.t5.shared.weight)
    source, ids = pad(writer.source_ids(SOURCES)), inputs(writer, 7)
    expected = plain(input_ids=source.ids, attention_mask=source.mask.long(), decoder_input_ids=ids).logits
    torch.testing.assert_close(writer.logits(writer.states(*read(writer), ids, None)), expected)


def test_t5_never_writes_a_special_token_or_one_that_its_tokenizer_lacks(tiny_t5):
    writer = T5Writer(Backbone(name=str(tiny_t5))).eval()
    tokenizer = AutoTokenizer.from_pretrained(tiny_t5)
    banned = writer.stepper(*read(writer), None).start()[0].isinf().nonzero().flatten().tolist()
    special = tokenizer.convert_tokens_to_ids(["<pad>", "<unk>", "<extra_id_1>", "<extra_id_0>"])
    assert banned == [*special, *range(len(tokenizer), len(tokenizer) + 3)]


def test_merged_adapters_give_the_same_logits(tiny_t5):
    writer = with_live_adapters(T5Writer(Backbone(name=str(tiny_t5), rank=2)))
    before = writer.states(*read(writer), inputs(writer, 5), None)
    merge_adapters(writer)
    after = writer.states(*read(writer), inputs(writer, 5), None)
    torch.testing.assert_close(after, before, atol=1e-4, rtol=1e-4)


def test_rare_words_share_one_id():
    vocabulary = build_vocabulary(["The dog runs", "the dog swims", "the cat"], min_count=2)
    writer = WordWriter(Shape(width=4, heads=1, layers=1, inner=4), vocabulary)
    assert writer.text(writer.target_ids(["The cat and the dog"])[0][:-1]) == "the <unk> <unk> the dog"
