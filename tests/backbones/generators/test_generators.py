from itertools import chain

import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from explicans import InputError, ModelError
from explicans.backbones.adapters import merge_adapters
from explicans.backbones.generators.huggingface import Seq2SeqGenerator
from explicans.backbones.generators.loading import load_generator
from explicans.backbones.pretrained import Backbone
from explicans.models.explainer.recipe import Recurrent
from explicans.models.explainer.recurrent import RecurrentGenerator
from explicans.models.explainer.transformer import TransformerGenerator
from explicans.nn.decoding import Search, decode
from explicans.nn.tokens import Tokens, pad
from explicans.nn.transformer import Shape
from explicans.nn.vocabulary import build_vocabulary

SOURCES = [
    [("premise", "a dog runs"), ("hypothesis", "an animal moves")],
    [("premise", "the girl sleeps while the bird sings outside"), ("hypothesis", "the girl is awake")],
    [("premise", "ice melts"), ("hypothesis", "water")],
]
TEXTS = ["a dog is an animal", "the girl is not awake while the girl sleeps", "ice"]
WIDTH = 6


def with_live_adapters(generator):
    """New adapters are zero, and would hide a path that skips them."""
    for name, parameter in generator.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(parameter, std=0.1)
    return generator.eval()


@pytest.fixture(params=["t5", "bart", "gpt2", "words", "words, norm last", "words, lstm", "words, attention"])
def generator(request):
    folder = None if "words" in request.param else request.getfixturevalue(f"tiny_{request.param}")
    torch.manual_seed(0)
    if folder:
        return with_live_adapters(load_generator(Backbone(name=str(folder), rank=2), WIDTH))
    vocabulary = build_vocabulary([*TEXTS, *(text for fields in SOURCES for _, text in fields)], 1)
    if (attention := {"words, lstm": 0, "words, attention": 7}.get(request.param)) is not None:
        shape = Recurrent(words=8, encoder=5, decoder=12, attention=attention)
        return RecurrentGenerator(shape, vocabulary, WIDTH).eval()
    shape = Shape(width=16, heads=2, layers=2, inner=24, norm_first=request.param == "words")
    return TransformerGenerator(shape, vocabulary, WIDTH).eval()


@pytest.fixture(params=["with z", "without z"])
def z(request):
    codes = torch.randn(3, WIDTH, generator=torch.Generator().manual_seed(1))
    return codes if request.param == "with z" else None


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


def encoded(generator, sources=SOURCES):
    return generator.encode(pad(generator.source_ids(sources)))


def forced_logits(generator, ids, z, sources=SOURCES):
    """[B, T, V], from one pass with no cache."""
    every = Tokens(ids, torch.ones_like(ids, dtype=torch.bool))
    return generator.target_logits(encoded(generator, sources), every, z).unflatten(0, ids.shape)


def inputs(generator, length):
    ids = torch.randint(7, 20, (3, length), generator=torch.Generator().manual_seed(2))
    ids[:, 0] = generator.start_id
    return ids


def assert_same_where_allowed(stepped, forced):
    allowed = stepped.isfinite()
    assert allowed.float().mean() > 0.7
    torch.testing.assert_close(stepped[allowed], forced[allowed], atol=2e-4, rtol=1e-4)


def test_cached_decoding_equals_teacher_forcing(generator, z):
    ids = inputs(generator, 40)  # the cache grows twice
    forced = forced_logits(generator, ids, z)
    stepper = generator.stepper(encoded(generator), z)
    stepped = [stepper.start(), *(stepper.step(column) for column in ids.T[1:])]
    assert_same_where_allowed(torch.stack(stepped, 1), forced)


def test_reordered_rows_go_on_from_their_own_past(generator, z):
    ids, rows = inputs(generator, 9), torch.arange(3)
    forced = forced_logits(generator, ids, z)
    stepper = generator.stepper(encoded(generator), z)
    stepper.start()
    for position in range(1, 9):
        if order := {3: [2, 0, 0, 1], 6: [3, 0]}.get(position):
            stepper.reorder(torch.tensor(order))
            rows = rows[order]
        assert_same_where_allowed(stepper.step(ids[rows, position]), forced[rows, position])


def test_a_later_token_cannot_change_earlier_logits(generator, z):
    ids = inputs(generator, 8)
    changed = ids.clone()
    changed[:, 5] += 1
    before, after = (forced_logits(generator, x, z) for x in (ids, changed))
    torch.testing.assert_close(before[:, :5], after[:, :5])
    assert (before[:, 5:] - after[:, 5:]).abs().amax(-1).min() > 1e-3


def test_padding_adds_no_loss(generator, z):
    together = generator.reconstruction(encoded(generator), pad(generator.target_ids(TEXTS), value=9), z)
    for row, (source, text) in enumerate(zip(SOURCES, TEXTS, strict=True)):
        code = None if z is None else z[row : row + 1]
        (target,) = generator.target_ids([text])
        given = torch.tensor([[generator.start_id, *target[:-1]]])
        log_p = forced_logits(generator, given, code, [source])[0].log_softmax(-1)
        assert together[row].item() == pytest.approx(-log_p[range(len(target)), target].sum().item(), 1e-4)


@pytest.mark.parametrize("options", [{}, {"beams": 3}, {"temperature": 1.0}], ids=str)
def test_a_row_decodes_the_same_alone_and_in_a_batch(generator, options):
    z, search = torch.randn(3, WIDTH), Search(max_tokens=6, **options)
    together = decode(generator.stepper(encoded(generator), z), generator.end_id, search, [5, 6, 7])
    for row, source in enumerate(SOURCES):
        stepper = generator.stepper(encoded(generator, [source]), z[row : row + 1])
        assert decode(stepper, generator.end_id, search, [5 + row]) == [together[row]]


def test_z_reaches_every_position(generator):
    ids = inputs(generator, 6)
    one, other = (forced_logits(generator, ids, torch.randn(3, WIDTH)) for _ in range(2))
    assert (one - other).abs().amax(-1).min() > 1e-2


def test_text_survives_the_vocabulary(generator):
    for text, ids in zip(TEXTS, generator.target_ids(TEXTS), strict=True):
        assert ids[-1] == generator.end_id
        assert generator.text(ids[:-1]) == text


@pytest.mark.parametrize("name", ["t5", "bart"])
def test_without_z_a_seq2seq_generator_is_transformers_own_model(name, request):
    folder = request.getfixturevalue(f"tiny_{name}")
    generator = load_generator(Backbone(name=str(folder))).eval()
    plain = AutoModelForSeq2SeqLM.from_pretrained(folder).eval()
    source, ids = pad(generator.source_ids(SOURCES)), inputs(generator, 7)
    expected = plain(input_ids=source.ids, attention_mask=source.mask.long(), decoder_input_ids=ids).logits
    torch.testing.assert_close(forced_logits(generator, ids, None), expected)


def test_without_z_a_causal_generator_is_transformers_own_model_on_each_row_alone(tiny_gpt2):
    generator = load_generator(Backbone(name=str(tiny_gpt2))).eval()
    plain, ids = AutoModelForCausalLM.from_pretrained(tiny_gpt2).eval(), inputs(generator, 7)
    found = forced_logits(generator, ids, None)
    for row, prompt in enumerate(generator.source_ids(SOURCES)):
        expected = plain(input_ids=torch.tensor([prompt + ids[row].tolist()])).logits[0, -7:]
        torch.testing.assert_close(found[row], expected, atol=1e-4, rtol=1e-4)


def test_t5s_tuned_path_finds_what_the_plain_one_does(tiny_t5):
    tuned = with_live_adapters(load_generator(Backbone(name=str(tiny_t5), rank=2)))
    plain, search = Seq2SeqGenerator(tuned.t5, tuned.subwords), Search(max_tokens=7, beams=3)
    assert not torch.equal(tuned.t5.lm_head.weight, tuned.t5.shared.weight)
    ours, theirs = ([*chain(*one.generate(encoded(one), search))] for one in (tuned, plain))
    assert [one.text for one in ours] == [one.text for one in theirs]
    assert [one[1] for one in ours] == pytest.approx([one[1] for one in theirs], abs=1e-3)


@pytest.mark.parametrize("options", [{}, {"beams": 3}, {"temperature": 2.0}], ids=str)
def test_the_n_best_carry_the_log_probability_of_a_plain_forward_pass(generator, z, options):
    search, source = Search(max_tokens=5, **options), encoded(generator)
    banned = generator.stepper(source, z).start()[0].isinf()
    beams = decode(generator.stepper(source, z), generator.end_id, search)
    for row, candidates in enumerate(generator.generate(source, search, z)):
        assert len(candidates) == search.beams
        for candidate, beam in zip(candidates, beams[row], strict=True):
            target = beam.tokens + [generator.end_id] * beam.finished
            given, code = torch.tensor([[generator.start_id, *target[:-1]]]), z if z is None else z[[row]]
            logits = forced_logits(generator, given, code, [SOURCES[row]])[0].masked_fill(banned, -torch.inf)
            expected = logits.log_softmax(-1)[range(len(target)), target].sum().item()
            assert candidate == (
                generator.text(beam.tokens),
                pytest.approx(expected, abs=1e-3),
                beam.finished,
            )


SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
HALVES = {f"{part}_{name}": 2 for part in ("encoder", "decoder") for name in ("layers", "attention_heads")}


@pytest.mark.parametrize(
    ("architecture", "shape"),
    [
        ("llama", {**SIZES, "intermediate_size": 24, "num_key_value_heads": 1}),
        ("mistral", {**SIZES, "intermediate_size": 24, "num_key_value_heads": 1, "sliding_window": 5}),
        ("gpt_neox", {**SIZES, "intermediate_size": 24}),
        ("opt", {**SIZES, "ffn_dim": 24, "word_embed_proj_dim": 8}),
        ("bloom", SIZES),
        ("marian", {**HALVES, "d_model": 16, "scale_embedding": True, "decoder_start_token_id": 1}),
        ("mt5", {"d_model": 16, "d_kv": 4, "d_ff": 24, "num_layers": 2, "num_heads": 2}),
    ],
)
def test_other_architectures_decode_in_a_batch_as_each_row_is_scored_alone(
    architecture, shape, tiny_bart, tmp_path
):
    tokenizer = AutoTokenizer.from_pretrained(tiny_bart)
    config = AutoConfig.for_model(
        architecture, vocab_size=len(tokenizer), pad_token_id=1, eos_token_id=2, **shape
    )
    torch.manual_seed(0)
    auto = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
    auto.from_config(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    generator = with_live_adapters(load_generator(Backbone(name=str(tmp_path), rank=2), WIDTH))
    ids, z, rows = inputs(generator, 7), torch.randn(3, WIDTH), [2, 0]
    stepper = generator.stepper(encoded(generator), z)
    stepper.start()
    stepper.reorder(torch.tensor(rows))
    stepped = torch.stack([stepper.step(column) for column in ids[rows].T[1:]], 1)
    alone = [forced_logits(generator, ids[[row]], z[[row]], [SOURCES[row]])[0, 1:] for row in rows]
    assert_same_where_allowed(stepped, torch.stack(alone))


def test_an_encoder_is_no_generator(tiny_bert):
    with pytest.raises(ModelError, match="is a bert encoder; name a sequence-to-sequence or causal model"):
        load_generator(Backbone(name=str(tiny_bert)))


def test_a_prompt_that_leaves_no_room_to_write_is_refused(tiny_gpt2):
    generator = load_generator(Backbone(name=str(tiny_gpt2))).eval()
    with pytest.raises(InputError, match="the generator holds 1,024 tokens"):
        generator.generate(generator.encode(pad([[7] * 1_024])), Search())


def test_t5_never_writes_a_special_token_or_one_that_its_tokenizer_lacks(tiny_t5):
    generator = load_generator(Backbone(name=str(tiny_t5))).eval()
    tokenizer = AutoTokenizer.from_pretrained(tiny_t5)
    banned = generator.stepper(encoded(generator), None).start()[0].isinf().nonzero().flatten().tolist()
    special = tokenizer.convert_tokens_to_ids(["<pad>", "<unk>", "<extra_id_1>", "<extra_id_0>"])
    assert banned == [*special, *range(len(tokenizer), len(tokenizer) + 3)]


def test_merged_adapters_give_the_same_logits(tiny_t5):
    generator = with_live_adapters(load_generator(Backbone(name=str(tiny_t5), rank=2)))
    before = forced_logits(generator, inputs(generator, 5), None)
    merge_adapters(generator)
    after = forced_logits(generator, inputs(generator, 5), None)
    torch.testing.assert_close(after, before, atol=1e-4, rtol=1e-4)


def test_rare_words_share_one_id():
    vocabulary = build_vocabulary(["The dog runs", "the dog swims", "the cat"], min_count=2)
    generator = TransformerGenerator(Shape(width=4, heads=1, layers=1, inner=4), vocabulary)
    assert generator.text(generator.target_ids(["The cat and the dog"])[0][:-1]) == "the <unk> <unk> the dog"
