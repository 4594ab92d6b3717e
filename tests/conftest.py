import io
import json
import os
import shutil
import string
import sys
import warnings
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import pytest


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("there is no CUDA device")


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora, which are never part of the repository."""
    folder = os.environ.get("EXPLICANS_TEST_DATA")
    if not folder:
        pytest.skip("EXPLICANS_TEST_DATA is not set")
    return Path(folder)


class Outcome(NamedTuple):
    status: int
    stdout: str
    stderr: str


@pytest.fixture
def cli(monkeypatch, capsys):
    """`cli("explain", "-i", path)` runs the command in this process. A traceback fails the test."""
    from explicans.cli.main import main

    def run(*words, stdin=""):
        monkeypatch.setattr(sys, "argv", ["explicans", *map(str, words)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode()))))
        capsys.readouterr()
        try:
            main()
        except SystemExit as stop:
            return Outcome(stop.code or 0, *capsys.readouterr())
        return Outcome(0, *capsys.readouterr())

    return run


# Tiny random backbones, each a folder that loads as a real one does. Their tokenizers know these words whole
# and spell out any other in ASCII.
WORDS = """a an the is are not of and kind because premise hypothesis dog cat girl boy bird man animal person
runs sleeps sings swims moves tired outside awake may be cannot while plants need water sun melts ice"""
CHARACTERS = string.ascii_letters + string.digits + string.punctuation


def saved(factory, name, tokenizer, architecture, config):
    import torch

    folder = factory.mktemp(name)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        architecture(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def saved_bert(factory, name, architecture, **options):
    from transformers import BertConfig, BertTokenizer

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS.split(), *CHARACTERS.lower()]
    pieces = dict.fromkeys([*pieces, *(f"##{character}" for character in CHARACTERS.lower())])
    tokenizer = BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)})
    shape = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(pieces), initializer_range=0.2, **shape, **options)
    return saved(factory, name, tokenizer, architecture, config)


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    from transformers import BertModel

    return saved_bert(tmp_path_factory, "tiny_bert", BertModel)


@pytest.fixture(scope="session")
def tiny_nli(tmp_path_factory):
    """A cross-encoder whose labels are in another order than ours, as the real ones' are."""
    from transformers import BertForSequenceClassification

    labels = dict(enumerate(["contradiction", "entailment", "neutral"]))
    return saved_bert(tmp_path_factory, "tiny_nli", BertForSequenceClassification, id2label=labels)


@pytest.fixture(scope="session")
def tiny_deberta(tmp_path_factory, tiny_bert):
    """A cross-encoder laid out as DeBERTa-v3 is."""
    from transformers import AutoTokenizer, DebertaV2Config, DebertaV2ForSequenceClassification

    tokenizer = AutoTokenizer.from_pretrained(tiny_bert)
    config = DebertaV2Config(
        vocab_size=len(tokenizer),
        id2label=dict(enumerate(["contradiction", "entailment", "neutral"])),
        hidden_size=16,
        pooler_hidden_size=16,
        intermediate_size=24,
        initializer_range=0.2,
        num_hidden_layers=2,
        num_attention_heads=2,
        position_buckets=8,
        norm_rel_ebd="layer_norm",
        relative_attention=True,
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        position_biased_input=False,
    )
    return saved(tmp_path_factory, "tiny_deberta", tokenizer, DebertaV2ForSequenceClassification, config)


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    """Like Flan-T5: gated, with a head of its own, and more logits than its tokenizer has pieces."""
    import torch
    from transformers import T5Config, T5ForConditionalGeneration, T5Tokenizer

    def untied(config):
        model = T5ForConditionalGeneration(config)
        model.lm_head.weight = torch.nn.Parameter(0.5 * torch.randn_like(model.shared.weight))
        return model

    pieces = [("<pad>", 0.0), ("</s>", 0.0), ("<unk>", 0.0), ("\u2581", -2.0)]
    pieces += [(f"\u2581{word}", -3.0) for word in WORDS.split()] + [(letter, -6.0) for letter in CHARACTERS]
    tokenizer = T5Tokenizer(vocab=[*pieces, ("<extra_id_1>", 0.0), ("<extra_id_0>", 0.0)], extra_ids=2)
    shape = {"d_model": 32, "d_kv": 8, "d_ff": 48, "num_layers": 2, "num_heads": 3}
    config = T5Config(
        vocab_size=len(tokenizer) + 3,
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        decoder_start_token_id=0,
        **shape,
    )
    return saved(tmp_path_factory, "tiny_t5", tokenizer, untied, config)


@pytest.fixture(scope="session")
def tiny_gpt2(tmp_path_factory):
    """Its tokenizer has a piece for each byte and no merges."""
    from tokenizers.pre_tokenizers import ByteLevel
    from transformers import GPT2Config, GPT2LMHeadModel, GPT2Tokenizer

    pieces = [*sorted(ByteLevel.alphabet()), "<|endoftext|>"]
    tokenizer = GPT2Tokenizer(vocab={piece: index for index, piece in enumerate(pieces)}, merges=[])
    shape = {"n_embd": 32, "n_layer": 2, "n_head": 2, "initializer_range": 0.2}
    config = GPT2Config(vocab_size=len(pieces), bos_token_id=256, eos_token_id=256, **shape)
    return saved(tmp_path_factory, "tiny_gpt2", tokenizer, GPT2LMHeadModel, config)


@pytest.fixture(scope="session")
def tiny_bart(tmp_path_factory):
    """Its tokenizer has a piece for each byte, and puts a special token at both ends of a text."""
    from tokenizers.pre_tokenizers import ByteLevel
    from transformers import BartConfig, BartForConditionalGeneration, RobertaTokenizer

    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
    tokenizer = RobertaTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}, merges=[])
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 48}
    shape = {f"{part}_{name}": size for part in ("encoder", "decoder") for name, size in sizes.items()}
    config = BartConfig(vocab_size=len(pieces), d_model=32, init_std=0.2, **shape)
    return saved(tmp_path_factory, "tiny_bart", tokenizer, BartForConditionalGeneration, config)


# Made-up corpora with a pattern that a tiny model learns in seconds, and models trained on them.
ANIMALS = ("dog", "cat", "girl", "boy", "bird", "man")
ACTIONS = ("runs", "sings", "swims")


@pytest.fixture(scope="session")
def toy_pairs(tmp_path_factory):
    """A folder with 54 labelled pairs in each of train.csv, dev.csv and test.csv, which share no row."""
    patterns = {
        "train": """the {0} {1},an animal {1},entailment,a {0} is a kind of animal
            the {0} {1},the {0} is tired,neutral,the {0} may not be tired
            the {0} {1},the {0} sleeps,contradiction,the {0} cannot sing while it sleeps""",
        "dev": """a {0} {1},an animal {1},entailment,the {0} is a kind of animal
            a {0} {1},the {0} is tired,neutral,a {0} may not be tired
            a {0} {1},the {0} sleeps,contradiction,a {0} cannot sing while it sleeps""",
        "test": """the {0} {1},the animal {1},entailment,a {0} is a kind of an animal
            the {0} {1},a {0} is tired,neutral,it may not be the tired {0}
            the {0} {1},a {0} sleeps,contradiction,it cannot sing while the {0} sleeps""",
    }
    folder = tmp_path_factory.mktemp("toy_pairs")
    for split, rows in patterns.items():
        lines = [
            row.strip().format(*words) for words in product(ANIMALS, ACTIONS) for row in rows.splitlines()
        ]
        (folder / f"{split}.csv").write_text(
            "\n".join(["premise,hypothesis,label,explanation", *lines]) + "\n"
        )
    return folder


@pytest.fixture(scope="session")
def toy_marked(tmp_path_factory, toy_pairs):
    """The training pairs, and a file with the ground of each."""
    from explicans.corpora.marked_grounds import key
    from explicans.corpora.pairs import read_labelled

    grounds = {"entailment": "X 1-1>1-1", "neutral": "X >3-3", "contradiction": "X 2-2>2-2"}
    table, marks = toy_pairs / "train.csv", tmp_path_factory.mktemp("toy_marked") / "toy.grounds"
    marks.write_text("".join(f"{key(one)} {grounds[one.label]}\n" for one in read_labelled([table]).pairs))
    return [table, marks]


@pytest.fixture(scope="session")
def toy_propbank(tmp_path_factory):
    """A folder whose train.jsonl, dev.jsonl and test.jsonl open their sentences with different articles."""

    def line(text, pos, *frames):
        tagged = [
            {"predicate": tags.split().index("B-V"), "tags": tags.split(), "roleset": "do.02"}
            for tags in frames
        ]
        return json.dumps({"tokens": text.split(), "pos": pos.split(), "frames": tagged}) + "\n"

    folder = tmp_path_factory.mktemp("toy_propbank")
    for split, definite, indefinite in (("train", "the", "a"), ("dev", "a", "the"), ("test", "an", "an")):
        lines = []
        for who, does in zip(ANIMALS, ACTIONS * 2, strict=True):
            lines += [
                line(f"{definite} {who} {does}", "DT NN VBZ", "B-ARG0 I-ARG0 B-V"),
                line(f"{definite} {who}", "DT NN"),
                line(
                    f"{indefinite} {who} is a kind of animal",
                    "DT NN VBZ DT NN IN NN",
                    "B-ARG1 I-ARG1 B-V B-ARG2 I-ARG2 I-ARG2 I-ARG2",
                ),
                line(
                    f"{definite} {who} {does} because ice melts",
                    "DT NN VBZ IN NN VBZ",
                    "B-ARG0 I-ARG0 B-V B-ARGM-CAU I-ARGM-CAU I-ARGM-CAU",
                    "O O O O B-ARG1 B-V",
                ),
            ]
        (folder / f"{split}.jsonl").write_text("".join(lines))
    return folder


@pytest.fixture(scope="session")
def toy_claims(tmp_path_factory):
    """Twelve labelled claims. One is supported if its source has its words, and else its last is wrong."""
    lines = []
    for who, does in zip(ANIMALS, ACTIONS * 2, strict=True):
        source, marked = f"The sun melts ice. The {who} {does} outside.", [[[19, 33 + len(who + does)]]]
        wrong = [[5 + len(who), 11 + len(who)]]
        lines += [
            {"source": source, "claim": f"The {who} {does}.", "label": "supported", "evidence": marked},
            {"source": source, "claim": f"The {who} sleeps.", "label": "unverified", "wrong": wrong},
        ]
    path = tmp_path_factory.mktemp("toy_claims") / "claims.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


@pytest.fixture(scope="session")
def toy_recipes(tmp_path_factory, tiny_t5, tiny_bert, tiny_nli, tiny_deberta):
    """TOML files by name. "words" is the explainer with no backbone."""
    training = "training = {steps = 60, batch_size = 18, learning_rate = 1e-2, warmup_steps = 4}"
    explainer = "kind = 'explainer'\nsearch.max_tokens = 16\n"
    recipes = {
        "explainer": f"""{explainer}
            writer = {{name = '{tiny_t5}', rank = 8, dropout = 0}}
            classifier.name = '{tiny_nli}'
            latent = {{width = 4, mixture = true}}
            kl.free_bits = 0.5
            rows = {{balance = true, refuse_vacuous = true}}""",
        "words": f"""{explainer}
            transformer = {{width = 32, heads = 2, layers = 1, inner = 32, min_count = 1, dropout = 0}}
            latent = {{width = 4, mixture = true}}
            kl.free_bits = 0.5""",
        "attention": f"""{explainer}
            recurrent = {{words = 8, encoder = 8, decoder = 8, attention = 4, min_count = 1}}
            latent.width = 0
            logic.first_word = true""",
        "judge-bilstm": "kind = 'judge'\nrecurrent = {words = 8, encoder = 8, hidden = 8, min_count = 1}",
        "judge": f"kind = 'judge'\nencoder = {{name = '{tiny_bert}', rank = 4}}",
        "grounder": f"""kind = 'grounder'
            classifier.name = '{tiny_nli}'
            scorer = {{layers = [1], size = 8, dropout = 0}}""",
        "detector": f"""kind = 'detector'
            classifier.name = '{tiny_deberta}'
            embedder.name = '{tiny_bert}'
            adapters = {{rank = 4, lowest = 0}}
            mixture = {{written = false, faults = 0.5}}""",
        "screen": f"kind = 'screen'\nencoder = {{name = '{tiny_bert}', rank = 2}}",
        "checker": f"kind = 'checker'\nclassifier.name = '{tiny_deberta}'\nembedder.name = '{tiny_bert}'",
        "tagger": f"""kind = 'tagger'
            encoder = {{name = '{tiny_bert}', rank = 4}}
            head = {{width = 24, hidden = 16, layers = 1, dropout = 0}}""",
    }
    folder = tmp_path_factory.mktemp("toy_recipes")
    for name, text in recipes.items():
        (folder / f"{name}.toml").write_text(f"{text}\n{training}\n")
    return {name: folder / f"{name}.toml" for name in recipes}


@pytest.fixture(scope="session")
def trained(tmp_path_factory, toy_recipes, toy_pairs, toy_propbank, toy_marked, toy_claims):
    """`trained("judge", "training.steps=2")` is a model folder, trained only once. Copy it to change it."""
    from explicans import ExplicansWarning
    from explicans.models.model import DataOptions
    from explicans.models.train import load_recipe, train

    @cache
    def folder(name, *settings):
        output = tmp_path_factory.mktemp(f"trained_{name}")
        data = {"tagger": [toy_propbank], "grounder": toy_marked}
        data |= {kind: [toy_claims] for kind in ("checker", "detector", "screen")}
        sources = DataOptions(data.get(name, [toy_pairs]), device="cpu")
        if name == "checker":
            settings = (f"heads.detector='{folder('detector')}'", *settings)
        with warnings.catch_warnings(action="ignore", category=ExplicansWarning):
            train(load_recipe(toy_recipes[name], settings), sources, output)
        return output

    return folder


@pytest.fixture(scope="session")
def toy_treebank(tmp_path_factory):
    blocks = [
        f"1\tthe\tthe\tDET\tDT\t_\t2\tdet\t_\t_\n2\t{noun}\t{noun}\tNOUN\tNN\t_\t3\tnsubj\t_\t_\n"
        f"3\t{verb}s\t{verb}\tVERB\tVBZ\t_\t0\troot\t_\t_\n4\toutside\toutside\tADV\tRB\t_\t3\tadvmod\t_\t_\n\n"
        for noun in ("dog", "cat", "boy", "girl")
        for verb in ("run", "sing", "sleep")
    ]
    path = tmp_path_factory.mktemp("treebank") / "toy.conllu"
    path.write_text("".join(blocks))
    return path


@pytest.fixture(scope="session")
def toy_sentences(tmp_path_factory):
    """Twelve sentences with their roles, as `words & ROLES` lines."""
    lines = []
    for who, does in zip(ANIMALS, ACTIONS * 2, strict=True):
        lines += [
            f"the {who} {does} outside & ARG0 ARG0 V ARGM-LOC",
            f"a {who} is a kind of animal & ARG1 ARG1 V ARG2 ARG2 ARG2 ARG2",
        ]
    path = tmp_path_factory.mktemp("toy_sentences") / "sentences.txt"
    path.write_text("\n".join(lines) + "\n")
    return path


@pytest.fixture(scope="session")
def toy_vae(tmp_path_factory, trained, toy_sentences, tiny_bert, tiny_gpt2):
    """`toy_vae("slots")` is a folder of that recipe, shrunk and trained once on `toy_sentences`."""
    from explicans import ExplicansWarning
    from explicans.models.model import DataOptions
    from explicans.models.train import load_recipe, train

    @cache
    def folder(name, *settings):
        sizes = [f"compact={{name='{tiny_bert}', width=32, heads=2, layers=1, inner=32, dropout=0}}"]
        data = toy_sentences
        if name.startswith("optimus"):  # the tiny GPT-2 spells every word out, so it gets the first four
            data = tmp_path_factory.mktemp("few_sentences") / "sentences.txt"
            data.write_text("".join(toy_sentences.read_text().splitlines(keepends=True)[:4]))
            sizes = [
                f"encoder={{name='{tiny_bert}', dropout=0}}",
                f"decoder={{name='{tiny_gpt2}', dropout=0}}",
            ]
        sizes += ["latent.width=128", "slots.components=2"] if name == "slots" else ["latent.width=8"]
        sizes += ["latent.width=16", "semantic={own=6, between=1, around=1, faint=1, dictionary=false}"] * (
            name == "semantic"
        )
        steps, rate = 40 if name == "slots" else 160, 3e-3 if name.startswith("optimus") else 6e-3
        sizes += [
            f"training={{steps={steps}, batch_size=12, learning_rate={rate}, warmup_steps=20}}",
            "noise={splice=0, swap=0}",
            "kl={beta=0.01, free_bits=0, shape='constant'}",
            "search.max_tokens=48",
            f"tagger='{trained('tagger')}'",
        ]
        output = tmp_path_factory.mktemp(f"vae_{name}")
        with warnings.catch_warnings(action="ignore", category=ExplicansWarning):
            train(load_recipe(name, [*sizes, *settings]), DataOptions([data], device="cpu"), output)
        return output

    return folder


@pytest.fixture(scope="session")
def toy_steps(tmp_path_factory):
    """A folder of substitutions. "A bird swims outside" and "a dog runs outside" are in test.csv alone."""
    lines = {"train": [], "dev": [], "test": []}
    for who, does in product(ANIMALS, ACTIONS):
        split = "test" if (who, does) in (("bird", "swims"), ("dog", "runs")) else "train"
        lines[split].append(f"a {who} is a kind of animal,the animal {does} outside,a {who} {does} outside")
        lines["dev"].append(
            f"the {who} is a kind of animal,an animal {does} outside,the {who} {does} outside"
        )
    folder = tmp_path_factory.mktemp("toy_steps")
    for split, own in lines.items():
        (folder / f"{split}.csv").write_text("\n".join(["premise_1,premise_2,conclusion", *own]) + "\n")
    return folder


@pytest.fixture(scope="session")
def toy_verifier(tmp_path_factory, toy_steps, tiny_deberta):
    """`toy_verifier()` is a folder of that recipe, shrunk and trained once on `toy_steps`."""
    from explicans.models.model import DataOptions
    from explicans.models.train import load_recipe, train

    @cache
    def folder(name="verifier"):
        settings = [f"encoder={{name='{tiny_deberta}', rank=2}}", "frozen_layers=1"]
        settings += ["cases={spoiled=8, mismatched=0, logical=0, written=0}"]
        settings += ["training={steps=30, batch_size=16, learning_rate=1e-2, warmup_steps=4}"]
        settings += ["training.cpu_bfloat16=false"]
        output = tmp_path_factory.mktemp(name)
        train(load_recipe(name, settings), DataOptions([toy_steps], device="cpu"), output)
        return output

    return folder


@pytest.fixture(scope="session")
def toy_concluder(tmp_path_factory, trained, toy_vae, toy_verifier, toy_steps, tiny_bert, tiny_t5):
    """`toy_concluder("text")` is a folder of that recipe, shrunk and trained once on `toy_steps`."""
    from explicans.models.model import DataOptions
    from explicans.models.train import load_recipe, train
    from explicans.training.folder import BUNDLED

    @cache
    def folder(name):
        output = tmp_path_factory.mktemp(f"concluder_{name}")
        if name == "latent":  # it has no weights, so only its verifier is shrunk
            manifest = json.loads(
                (shutil.copytree(BUNDLED / name, output / name) / "manifest.json").read_text()
            )
            manifest["recipe"]["verifier"] = str(toy_verifier())
            (output / name / "manifest.json").write_text(json.dumps(manifest))
            return output / name
        settings = [
            "training={steps=80, batch_size=16, learning_rate=1e-2, warmup_steps=4}",
            f"verifier='{toy_verifier()}'",
            "noise.rename=0",
        ]
        if name == "text":
            settings += [f"writer={{name='{tiny_t5}', rank=8, dropout=0}}", "search.max_tokens=16"]
        elif name == "semantic-attention":
            settings += ["attention={width=16, heads=2, layers=1, inner=16}", f"vae='{toy_vae('slots')}'"]
        else:
            settings += ["mlp={hidden=32, dropout=0}", f"vae='{toy_vae('slots')}'"]
        train(load_recipe(name, settings), DataOptions([toy_steps], device="cpu"), output)
        return output

    return folder


@pytest.fixture(scope="session")
def toy_trees(tmp_path_factory):
    """A folder laid out as EntailmentBank's. Each tree has three leaves, and in task 2 two distractors."""
    folder, facts = tmp_path_factory.mktemp("toy_trees"), {}
    for split, does in zip(("train", "dev", "test"), ACTIONS, strict=True):
        for prefix, count in (("", 3), ("task2_", 5)):
            with (folder / f"{prefix}{split}.jsonl").open("w") as file:
                for who, kind in product(ANIMALS, ("animal", "person")):
                    own = [f"a {who} is a kind of {kind}", f"the {kind} is awake", f"an awake {kind} {does}"]
                    own += ["the sun melts ice", "plants need water"]
                    facts |= dict.fromkeys(own)
                    context = " ".join(f"sent{at}: {text}" for at, text in enumerate(own[:count], 1))
                    proof = f"sent2 & sent3 -> int1: the {kind} {does}; int1 & sent1 -> hypothesis; "
                    tree = {"context": context, "hypothesis": f"a {who} {does}", "proof": proof}
                    print(json.dumps(tree), file=file)
    (folder / "worldtree_corpus_sentences_extended.json").write_text(json.dumps(dict(enumerate(facts))))
    return folder


@pytest.fixture(scope="session")
def toy_prover(tmp_path_factory, toy_trees, tiny_bert):
    """`toy_prover("prover")` is a folder of that recipe, shrunk and trained once on `toy_trees`."""
    from explicans.models.model import DataOptions
    from explicans.models.train import load_recipe, train

    @cache
    def folder(name):
        settings = [f"embedder.name='{tiny_bert}'", "scorers={width=12, members=1, dropout=0}"]
        settings += ["training={steps=50, batch_size=24, learning_rate=2e-2, warmup_steps=4}"]
        output = tmp_path_factory.mktemp(name)
        train(load_recipe(name, settings), DataOptions([toy_trees], device="cpu"), output)
        return output

    return folder
